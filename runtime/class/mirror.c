// The java.lang.Class object of each class, and the objects that it keeps alive for the class.
#include "runtime/class/internal.h"
#include "runtime/class/module.h"
#include "runtime/class/resolve.h"
#include "runtime/heap/heap.h"

enum { MODIFIER_BITS = 0x7FFF & ~ACC_SUPER, INNER_CLASS_ENTRY_SIZE = 8, FIRST_KEPT_CAPACITY = 5 };

static bool has_started;

// A nested class has the modifiers of its declaration.
static uint16_t declared_modifiers(Class *class) {
  const ClassFile *file = class_members(class)->file;
  Bytes inner = classfile_attribute(file, file->attributes, "InnerClasses");
  for (size_t at = 2; at + INNER_CLASS_ENTRY_SIZE <= inner.size; at += INNER_CLASS_ENTRY_SIZE) {
    uint16_t index = read_u16(inner.data + at);
    if (constant_tag(file, index) != CONSTANT_CLASS || !same_text(constant_text(file, index), file->name)) continue;
    uint16_t access = read_u16(inner.data + at + 6);
    return access & ACC_INTERFACE ? access | ACC_ABSTRACT : access;
  }
  return class->access;
}

static jchar modifiers_of(Class *class) {
  if (class->primitive) return class->access;
  if (!class_is_array(class)) return declared_modifiers(class) & MODIFIER_BITS;
  jchar of_element = FIELD_AT(jchar, class_mirror(class_element(class)), FIELD("java/lang/Class", "modifiers"));
  return (of_element & (ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE)) | ACC_ABSTRACT | ACC_FINAL;
}

Object *mirror_create(Class *class) {
  if (!has_started && !vm_image) return NULL;
  Class *class_class = CLASS("java/lang/Class");
  const Metadata *metadata = class_metadata(class);
  Mirror *mirror = heap_new_mirror(class_class, metadata->mirror_size ?: class_class->instance_size);
  mirror->static_ref_count = metadata->static_ref_count;
  FIELD_AT(jchar, mirror, FIELD("java/lang/Class", "modifiers")) = modifiers_of(class);
  FIELD_AT(jboolean, mirror, FIELD("java/lang/Class", "primitive")) = class->primitive != 0;
  set_ref(mirror, FIELD("java/lang/Class", "classLoader"), loader_object(class->loader));
  set_ref(mirror, FIELD("java/lang/Class", "module"), class_module(class));
  if (class_is_array(class))
    set_ref(mirror, FIELD("java/lang/Class", "componentType"), class_mirror(class_element(class)));
  return &mirror->header;
}

void mirror_attach(Class *class, Object *mirror) {
  ((Mirror *)mirror)->reflected = low_address(class);
  class->mirror = ref_encode(mirror);
}

static void create_missing_mirror(Class *class, void *) {
  if (!class->mirror) mirror_attach(class, mirror_create(class));
}

void mirrors_start(void) {
  has_started = true;
  classes_each(create_missing_mirror, NULL);
}

// Returns the object's index, or -1 if there is no room for it. `spare` is a larger array to move to, or null.
static jint try_to_keep(Mirror *mirror, Object *object, RefArray *spare) {
  HOLD_METADATA_LOCK();
  RefArray *kept = (RefArray *)ref_decode(mirror->constants);
  jint *count = &FIELD_AT(jint, mirror, FIELD("java/lang/Class", "vm_kept_count"));
  if (!kept) *count = 0; // An image mirror comes without what it kept at build time.
  if (!kept || *count == kept->length) {
    if (!spare || spare->length <= *count) return -1;
    for (jint i = 0; i < *count; i++) array_set(spare, i, array_get(kept, i));
    __atomic_thread_fence(__ATOMIC_RELEASE);
    ref_store(&mirror->constants, kept = spare);
  }
  array_set(kept, *count, object);
  return (*count)++;
}

uint32_t class_keep(Class *class, Object *object) {
  ROOT(object);
  for (RefArray *spare = NULL;;) {
    Mirror *mirror = (Mirror *)class_mirror(class);
    jint index = try_to_keep(mirror, object, spare);
    if (index >= 0) return (uint32_t)index;
    jint capacity = mirror->constants ? 2 * array_length(ref_decode(mirror->constants)) + 1 : FIRST_KEPT_CAPACITY;
    spare = heap_new_array(CLASS("[Ljava/lang/Object;"), capacity);
  }
}

Object *class_kept(const Class *class, uint32_t index) {
  Mirror *mirror = (Mirror *)class_mirror(class);
  return array_get((RefArray *)ref_decode(__atomic_load_n(&mirror->constants, __ATOMIC_ACQUIRE)), (jint)index);
}
