#include "runtime/class/known.h"

#include "runtime/class/internal.h"

extern Known known_start[] __asm__("__start_jaotc_known"), known_stop[] __asm__("__stop_jaotc_known");

Known *known_all(size_t *count) {
  *count = (size_t)(known_stop - known_start);
  return known_start;
}

static KnownAnswer answer_from_image(const Known *known) {
  uint32_t hash = hash_text(hash_text(hash_text(HASH_SEED, known->class_name), known->name), known->descriptor);
  for (uint32_t at = hash;; at++) {
    const ImageKnown *entry = &vm_image->known[at & vm_image->known_mask];
    if (!entry->answer.class || entry->hash == hash) return entry->answer;
  }
}

static KnownAnswer answer_from_class(const Known *known) {
  Class *class = class_find(loader_builtin(LOADER_BOOT), known->class_name);
  if (!class || known->kind == KNOWN_CLASS) return (KnownAnswer){.class = low_address(class)};
  if (known->kind == KNOWN_FIELD) {
    const Field *field = class_declared_field(class, known->name, NULL);
    if (!field) return (KnownAnswer){0};
    return (KnownAnswer){
        .class = low_address(class), .offset = field->offset, .index = field->index, .access = field->access};
  }
  const Method *method = class_declared_method(class, known->name, known->descriptor);
  if (!method) return (KnownAnswer){0};
  return (KnownAnswer){low_address(class), 0, method->machine_code, method->slot, method->index, method->access};
}

bool known_try_resolve(Known *known) {
  KnownAnswer answer = vm_image ? answer_from_image(known) : (KnownAnswer){0};
  if (!answer.class) answer = answer_from_class(known);
  if (!answer.class) return false;
  // Threads that race here store the same values.
  known->answer.offset = answer.offset;
  known->answer.machine_code = answer.machine_code;
  known->answer.slot = answer.slot;
  known->answer.index = answer.index;
  known->answer.access = answer.access;
  __atomic_store_n(&known->answer.class, answer.class, __ATOMIC_RELEASE);
  return true;
}

void known_resolve(Known *known) {
  if (!known_try_resolve(known)) fatal("the JDK has no %s %s%s", known->class_name, known->name, known->descriptor);
}

Known known_static_method(Class *class, uint16_t index, const char *name, const char *descriptor) {
  KnownAnswer answer = {.class = low_address(class), .slot = NO_SLOT, .index = index, .access = ACC_STATIC};
  if (class->machine_code) answer.machine_code = class->machine_code[index];
  return (Known){class->name, name, descriptor, KNOWN_METHOD, answer};
}
