// Makes Class structs: from class files (JVMS 5.3.5), and for arrays and primitive types.
#include "runtime/arch/arch.h"
#include "runtime/class/internal.h"
#include "runtime/class/names.h"
#include "runtime/class/native.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/heap/heap.h"
#include "runtime/vm/options.h"

// Unloadable classes ask for a full collection each time that they have doubled, starting from this many bytes.
enum { FIRST_UNLOADING_THRESHOLD = 32 << 20 };

static size_t charged_bytes;
static size_t unloading_threshold = FIRST_UNLOADING_THRESHOLD;

static bool exceeds_limit(size_t size) {
  return vm_options.maximum_metaspace &&
         __atomic_load_n(&charged_bytes, __ATOMIC_RELAXED) + size > vm_options.maximum_metaspace;
}

_Noreturn static void throw_metaspace_full(void) { throw_new("java/lang/OutOfMemoryError", "Metaspace"); }

// Only classes that can be unloaded count: the others are bounded by the archive, and reporting needs some of them.
static void charge(Metadata *metadata, size_t size) {
  if (exceeds_limit(size) ||
      __atomic_load_n(&charged_bytes, __ATOMIC_RELAXED) > __atomic_load_n(&unloading_threshold, __ATOMIC_RELAXED)) {
    heap_collect();
    size_t doubled = 2 * __atomic_load_n(&charged_bytes, __ATOMIC_RELAXED);
    __atomic_store_n(&unloading_threshold, doubled > FIRST_UNLOADING_THRESHOLD ? doubled : FIRST_UNLOADING_THRESHOLD,
                     __ATOMIC_RELAXED);
    if (exceeds_limit(size)) throw_metaspace_full();
  }
  metadata->charge = size;
  __atomic_fetch_add(&charged_bytes, size, __ATOMIC_RELAXED);
}

// Frees what a class or a draft of one owns. It reads no other class, since those may have gone first.
static void release_parts(Class *class) {
  Metadata *metadata = (Metadata *)class->members;
  if (!metadata) return;
  __atomic_fetch_sub(&charged_bytes, metadata->charge, __ATOMIC_RELAXED);
  if (metadata->owns_itable) metaspace_free(low_pointer(class->itable.entries));
  metadata_free(metadata);
}

void class_destroy(Class *class) {
  release_parts(class);
  metaspace_free(class);
}

static void fill_display(Metadata *metadata, Class *class) {
  const Class *super = class->super;
  if (super) memcpy(class->display, super->display, sizeof class->display);
  if (class->primitive || class_is_interface(class) || class->layout == LAYOUT_PRIMITIVE_ARRAY) return;
  if (class_is_array(class) && class_element(class) != super) {
    class->display[1] = low_address(super->array);
    return;
  }
  class->depth = super ? super->depth + 1 : 0;
  if (class->depth < DISPLAY_SIZE) {
    class->display[class->depth] = low_address(class);
    return;
  }
  LowAddress *display = ARENA_NEW(&metadata->arena, LowAddress, class->depth + 1);
  memcpy(display, super->deep_display ? super->deep_display : super->display, class->depth * sizeof *display);
  display[class->depth] = low_address(class);
  class->deep_display = display;
}

static void change_owner(ClassMembers *members, const Class *draft, Class *class) {
  for (uint32_t i = 0; i < members->field_count; i++) members->fields[i].owner = class;
  for (uint32_t i = 0; i < members->method_count; i++) members->methods[i].owner = class;
  for (uint32_t i = 0; i < members->slot_count; i++)
    if (members->vtable[i]->owner == draft) members->vtable[i]->owner = class;
}

// Moves a draft, whose members are derived, to metaspace: only now is its size known. The draft is left empty.
static Class *finish(Class *draft) {
  Metadata *metadata = (Metadata *)draft->members;
  uint32_t length = class_is_interface(draft) ? 0 : metadata->members.slot_count;
  if (length > UINT16_MAX || (draft->super && draft->super->depth == UINT16_MAX))
    throw_new("java/lang/LinkageError", "class %s inherits too much for this VM", draft->name);
  Class *class = metaspace_allocate(sizeof(Class) + length * sizeof(LowAddress));
  if (!class) throw_metaspace_full();
  *class = *draft;
  draft->members = NULL;
  change_owner(class->members, draft, class);
  class->vtable_length = length;
  for (uint32_t slot = 0; slot < length; slot++) {
    LowAddress code = metadata->members.vtable[slot]->machine_code;
    class->vtable[slot] = code ? code : interpreter_stub(slot);
  }
  fill_display(metadata, class);
  if (itable_build(metadata, class)) return class;
  class_destroy(class);
  throw_metaspace_full();
}

static bool does_nothing(const Method *method) { return method->code && method->code->length == 1; }

static void note_special_methods(Class *class) {
  if (class->super) class->flags |= class->super->flags & CLASS_HAS_FINALIZER;
  for (uint32_t i = 0; i < class->members->method_count; i++) {
    const Method *method = &class->members->methods[i];
    bool is_static = method->access & ACC_STATIC;
    if (class_is_interface(class) && !is_static && !(method->access & ACC_ABSTRACT)) class->flags |= CLASS_HAS_DEFAULTS;
    if (same_text(method->name, "<clinit>") && same_text(method->descriptor, "()V")) {
      class->flags |= CLASS_HAS_INITIALIZER;
      class->initializer_index = method->index;
    } else if (same_text(method->name, "finalize") && same_text(method->descriptor, "()V") &&
               method_is_virtual(method) && !class_is_interface(class)) {
      class->flags = does_nothing(method) ? class->flags & ~CLASS_HAS_FINALIZER : class->flags | CLASS_HAS_FINALIZER;
    } else if (is_static && method->access & ACC_PUBLIC && same_text(method->name, "main") &&
               same_text(method->descriptor, "([Ljava/lang/String;)V")) {
      class->flags |= CLASS_HAS_MAIN;
      class->main_index = method->index;
    }
  }
}

// The classes whose supertypes this thread is loading, innermost first.
typedef struct Underway {
  const struct Underway *outer;
  const Class *class;
} Underway;

static _Thread_local const Underway *underway;

static void leave(const Underway *innermost) { underway = innermost->outer; }

static Class *load_supertype(const Class *class, const char *name) {
  if (same_text(name, class->name)) throw_new("java/lang/ClassCircularityError", "%s", name);
  return class_load(class->loader, name);
}

static void load_supertypes(Class *class, Metadata *metadata) {
  for (const Underway *other = underway; other; other = other->outer)
    if (other->class->loader == class->loader && same_text(other->class->name, class->name))
      throw_new("java/lang/ClassCircularityError", "%s", class->name);
  Underway self = {underway, class};
  underway = &self;
  DEFER(leave, &self);

  const ClassFile *file = metadata->members.file;
  class->interface_count = file->interface_count;
  class->interfaces = ARENA_NEW(&metadata->arena, Class *, file->interface_count);
  for (uint32_t i = 0; i < file->interface_count; i++)
    class->interfaces[i] = load_supertype(class, file->interface_names[i]);
  if (file->super_name) class->super = load_supertype(class, file->super_name);
}

static const ClassFile *parse(Arena *arena, Bytes bytes, const ClassDefinition *definition, bool trusted) {
  const char *name = definition->name;
  if (!bytes.data) throw_new("java/lang/NoClassDefFoundError", "%s (its entry in the jar is damaged)", name);
  ClassError error;
  const ClassFile *file = classfile_parse_named(arena, bytes, name, trusted, &error);
  if (!file) throw_new(error.type, "%s", error.message);
  if (file->access & ACC_MODULE)
    throw_new("java/lang/NoClassDefFoundError", "%s is not a class because access_flag ACC_MODULE is set", file->name);
  if (name && !(definition->flags & CLASS_HIDDEN) && !same_text(name, file->name))
    throw_new("java/lang/NoClassDefFoundError", "%s (wrong name: %s)", name, file->name);
  return file;
}

static const char *name_for(Arena *arena, const ClassDefinition *definition, const ClassFile *file) {
  static uint32_t hidden_count;
  if (!(definition->flags & CLASS_HIDDEN)) return file->name;
  const char *name = definition->name ? definition->name : file->name;
  if (definition->flags & CLASS_GENERATED) return arena_text(arena, name);
  // Classes of the image have numbers of their own.
  uint64_t number = (uint64_t)(vm_image != NULL) << 32 | __atomic_add_fetch(&hidden_count, 1, __ATOMIC_RELAXED);
  return arena_format(arena, "%s+0x%016llx", name, (unsigned long long)number);
}

static uint16_t initial_flags(const ClassDefinition *definition, ArchiveEntry origin) {
  uint16_t flags = definition->flags;
  if (definition->trusted || flags & CLASS_GENERATED || definition->loader == loader_builtin(LOADER_BOOT))
    flags |= CLASS_TRUSTED;
  if (origin != ARCHIVE_NONE && archive_module(origin))
    flags |= CLASS_TRUSTED | (native_next_of_class(definition->name, NULL) ? CLASS_HAS_BINDINGS : 0);
  if (origin != ARCHIVE_NONE && class_loads_ahead(definition->loader, definition->name)) flags |= CLASS_UNSEEN;
  if (definition->weak || !loader_is_builtin(definition->loader)) flags |= CLASS_UNLOADABLE;
  return flags;
}

static void check_package_is_permitted(const Class *class) {
  if (class->flags & CLASS_TRUSTED || loader_kind(class->loader) <= LOADER_PLATFORM) return;
  if (strncmp(class->name, "java/", strlen("java/")) != 0) return;
  SCOPED_ARENA(arena);
  throw_new("java/lang/SecurityException", "Class loader (instance of): %s tried to load prohibited package name: %s",
            loader_describe(&arena, class->loader), class_package_name(&arena, class));
}

Class *class_create(const ClassDefinition *definition, ArchiveEntry origin) {
  Class draft = {.loader = definition->loader, .host = definition->host, .origin = origin};
  draft.flags = initial_flags(definition, origin);
  DEFER(release_parts, &draft);
  SCOPED_ARENA(arena);
  Bytes bytes = definition->bytes;
  if (origin == ARCHIVE_NONE) {
    bytes.data = draft.defined_bytes = arena_copy(&arena, bytes.data, bytes.size);
    draft.defined_size = (uint32_t)bytes.size;
  } else {
    bytes = archive_read(&arena, origin);
  }
  const ClassFile *file = parse(&arena, bytes, definition, draft.flags & CLASS_TRUSTED);
  draft.name = name_for(&arena, definition, file);
  draft.access = file->access;
  Metadata *metadata = metadata_new(&arena, file);
  draft.members = &metadata->members;

  check_package_is_permitted(&draft);
  load_supertypes(&draft, metadata);
  if (!(draft.flags & CLASS_TRUSTED)) check_supertypes(&draft);
  if (draft.flags & CLASS_UNLOADABLE)
    charge(metadata,
           sizeof(Class) + bytes.size + file->method_count * sizeof(Method) + file->constant_count * sizeof(Constant));
  metadata_derive(metadata, &draft);
  layout_describe_instances(metadata, &draft);
  note_special_methods(&draft);
  return finish(&draft);
}

// For a class without a class file.
static Class *finish_without_file(Class *draft, Arena *arena) {
  DEFER(release_parts, draft);
  Metadata *metadata = metadata_new(arena, NULL);
  draft->members = &metadata->members;
  draft->state = CLASS_INITIALIZED;
  draft->access |= ACC_FINAL | ACC_ABSTRACT;
  metadata_derive(metadata, draft);
  return finish(draft);
}

Class *class_create_array(Class *element) {
  Class *object = CLASS("java/lang/Object");
  Class *interfaces[] = {CLASS("java/lang/Cloneable"), CLASS("java/io/Serializable")};
  if (!element->primitive && element != object) class_array_of(object); // For the display.
  Arena arena = {0};
  unsigned shift = kind_shift(element->primitive ? element->primitive : 'L');
  Class draft = {
      .layout = element->primitive ? LAYOUT_PRIMITIVE_ARRAY : LAYOUT_REF_ARRAY,
      .element_shift = (uint8_t)shift,
      .instance_size = array_base_offset(shift),
      .element = low_address(element),
      .access = element->access & ACC_PUBLIC,
      .flags = element->flags & CLASS_UNLOADABLE,
      .interface_count = COUNT_OF(interfaces),
      .name = class_array_name(&arena, element),
      .super = object,
      .interfaces = arena_copy(&arena, interfaces, sizeof interfaces),
      .loader = element->loader,
  };
  return finish_without_file(&draft, &arena);
}

Class *class_create_primitive(char kind, const char *name) {
  Arena arena = {0};
  Class draft = {.primitive = kind, .access = ACC_PUBLIC, .name = name, .loader = loader_builtin(LOADER_BOOT)};
  return finish_without_file(&draft, &arena);
}
