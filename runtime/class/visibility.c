// Makes the image's classes of the class path look as if they were loaded when Java says.
//
// Such a class starts as CLASS_UNSEEN, and is seen when the VM finds it by name, initialises it or derives its members.
// Compiled code does none of that for a class that is initialised in the image, or whose mirror it takes. So before
// the program is told what is loaded, each class that the code of a loaded class uses in such a way is presumed loaded.
// Flags change under the metadata lock.
#include "runtime/class/internal.h"
#include "runtime/class/module.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/opcodes.h"

#include <stdlib.h>

static const Map *withheld; // Null outside the compiler.
static bool presumptions_are_current;

void classes_load_ahead(const Map *names) { withheld = names; }

bool class_is_withheld(const char *name) { return withheld && map_get(withheld, name); }

bool class_loads_ahead(const Loader *loader, const char *name) {
  return withheld && loader_kind(loader) == LOADER_APP && !package_module(loader, name);
}

static uint16_t flags_of(const Class *class) { return __atomic_load_n(&class->flags, __ATOMIC_RELAXED); }
static void set_flags(Class *class, uint16_t flags) { __atomic_store_n(&class->flags, flags, __ATOMIC_RELAXED); }

bool class_see_slow(Class *class) {
  if (!vm_image) return true;
  HOLD_METADATA_LOCK();
  if (class->flags & CLASS_EVICTED) return false;
  set_flags(class, class->flags & ~CLASS_UNSEEN);
  presumptions_are_current = false;
  if (class->super) class_see(class->super);
  for (uint32_t i = 0; i < class->interface_count; i++) class_see(class->interfaces[i]);
  return true;
}

typedef enum : uint8_t {
  USE_OF_TYPE,   // It only checks for the class or passes its instances on.
  USE_OF_MEMBER, // It may initialise the class.
  USE_ALWAYS,    // It extends the class or takes its mirror.
} UseKind;

typedef struct {
  Class *user, *used;
  UseKind kind;
} Use;

typedef VECTOR(Use) UseList;

typedef struct {
  Class *class;
  const ClassFile *file;
  UseList *uses;
  Arena arena;
} Scan;

static void add_use(Scan *scan, const char *name, UseKind kind) {
  Class *used = image_find_class(scan->class->loader, name, IMAGE_NAMED);
  if (used && flags_of(used) & CLASS_UNSEEN) VECTOR_PUSH(scan->uses, (Use){scan->class, used, kind});
}

static void scan_descriptor(Scan *scan, const char *descriptor, UseKind kind) {
  for (const char *type = descriptor; (type = strchr(type, 'L')); type = descriptor_skip(type))
    add_use(scan, arena_copy(&scan->arena, type + 1, (size_t)(descriptor_skip(type) - type) - 2), kind);
}

static void scan_class_constant(Scan *scan, uint16_t index, UseKind kind) {
  if (constant_tag(scan->file, index) != CONSTANT_CLASS) return;
  const char *name = constant_text(scan->file, index);
  if (name[0] == '[')
    scan_descriptor(scan, name, kind);
  else
    add_use(scan, name, kind);
}

// Class constants that only attributes such as InnerClasses list are no uses.
static void scan_code(Scan *scan, const Code *code) {
  for (uint32_t i = 0; i < code->handler_count; i++)
    scan_class_constant(scan, code->handlers[i].catch_type, USE_OF_TYPE);
  for (uint32_t bci = 0; bci < code->length;) {
    Instruction instruction = instruction_at(code, bci);
    switch (instruction.opcode) {
    case OP_LDC:
    case OP_ANEWARRAY:
    case OP_MULTIANEWARRAY: scan_class_constant(scan, instruction.index, USE_ALWAYS); break;
    case OP_NEW:
    case OP_CHECKCAST:
    case OP_INSTANCEOF: scan_class_constant(scan, instruction.index, USE_OF_TYPE); break;
    default: break;
    }
    bci = instruction.next;
  }
}

static void scan_constants(Scan *scan) {
  const ClassFile *file = scan->file;
  for (uint16_t i = 1; i < file->constant_count; i++) {
    const Constant *constant = &file->constants[i];
    if (constant->tag >= CONSTANT_FIELD && constant->tag <= CONSTANT_INTERFACE_METHOD)
      scan_class_constant(scan, constant->first, USE_OF_MEMBER);
    if (constant->tag == CONSTANT_NAME_AND_TYPE)
      scan_descriptor(scan, constant_utf8(file, constant->second), USE_OF_TYPE);
    if (constant->tag == CONSTANT_METHOD_TYPE) scan_descriptor(scan, constant_text(file, i), USE_OF_TYPE);
  }
  for (const BootstrapMethod *bootstrap = file->bootstraps; bootstrap < file->bootstraps + file->bootstrap_count;
       bootstrap++)
    for (uint32_t i = 0; i < bootstrap->argument_count; i++)
      scan_class_constant(scan, bootstrap->arguments[i], USE_ALWAYS);
}

// Lists the unseen classes that the image may have bound this one to. A class that is not linked has no machine code.
static void list_uses(UseList *uses, Class *class) {
  Scan scan = {.class = class, .uses = uses};
  add_use(&scan, class->super->name, USE_ALWAYS);
  for (uint32_t i = 0; i < class->interface_count; i++) add_use(&scan, class->interfaces[i]->name, USE_ALWAYS);
  if (__atomic_load_n(&class->state, __ATOMIC_RELAXED) == CLASS_LOADED) return;
  const ClassFile *file = scan.file = class_parse_again(&scan.arena, class);
  scan_constants(&scan);
  for (uint32_t i = 0; i < file->field_count; i++) scan_descriptor(&scan, file->fields[i].descriptor, USE_OF_TYPE);
  for (const MemberInfo *method = file->methods; method < file->methods + file->method_count; method++) {
    scan_descriptor(&scan, method->descriptor, USE_OF_TYPE);
    if (method->code) scan_code(&scan, method->code);
  }
  arena_free(&scan.arena);
}

// Null where that slot of the image's table holds no class of the application.
static Class *application_class_at(uint32_t slot) {
  Class *class = low_pointer(vm_image->classes[slot]);
  if (!class || loader_kind(class->loader) != LOADER_APP || class->origin == ARCHIVE_NONE) return NULL;
  return class->flags & (CLASS_TRUSTED | CLASS_EVICTED) ? NULL : class;
}

static void follow_once(UseList *uses, Class *class) {
  if (class->flags & CLASS_FOLLOWED) return;
  set_flags(class, class->flags | CLASS_FOLLOWED);
  list_uses(uses, class);
}

static void update_presumptions(void) {
  UseList uses = {0};
  for (uint32_t slot = 0; slot <= vm_image->class_mask; slot++) {
    Class *class = application_class_at(slot);
    if (class && !(class->flags & CLASS_UNSEEN)) follow_once(&uses, class);
  }
  while (uses.count) {
    Use use = uses.items[--uses.count];
    bool is_initialized = __atomic_load_n(&use.used->state, __ATOMIC_RELAXED) == CLASS_INITIALIZED;
    if (use.kind == USE_ALWAYS || (use.kind == USE_OF_MEMBER && is_initialized)) follow_once(&uses, use.used);
  }
  free(uses.items);
  presumptions_are_current = true;
}

bool class_counts_as_loaded(const Class *class) {
  if (!vm_image || !(flags_of(class) & CLASS_UNSEEN)) return true;
  HOLD_METADATA_LOCK();
  if (!presumptions_are_current && !(class->flags & CLASS_FOLLOWED)) update_presumptions();
  return class->flags & CLASS_FOLLOWED;
}

// Whatever uses a class must leave the image with it. Returns a seen class among those, and then nothing leaves.
static Class *evict_with_users(Class *class, const UseList *uses, Map *leaving) {
  map_put(leaving, class->name, class);
  for (uint32_t count = 0; count != leaving->count;) {
    count = leaving->count;
    VECTOR_EACH (use, uses) {
      if (!map_get(leaving, use->used->name)) continue;
      if (!(use->user->flags & CLASS_UNSEEN)) return use->user;
      map_put(leaving, use->user->name, use->user);
    }
  }
  for (uint32_t i = 0; i < leaving->capacity; i++) {
    Class *evicted = leaving->entries[i].value;
    if (evicted) set_flags(evicted, evicted->flags | CLASS_EVICTED);
  }
  return NULL;
}

// A class that no seen class leads to cannot have been used.
Class *image_evict(Class *class) {
  HOLD_METADATA_LOCK();
  if (!(class->flags & CLASS_UNSEEN)) return NULL;
  UseList uses = {0};
  for (uint32_t slot = 0; slot <= vm_image->class_mask; slot++)
    if (application_class_at(slot)) list_uses(&uses, application_class_at(slot));
  Map leaving = {0};
  Class *user = evict_with_users(class, &uses, &leaving);
  map_free(&leaving);
  free(uses.items);
  return user;
}
