// Finds classes by name, asks loaders for them, and records what each loader has given.
#include "runtime/class/dropped.h"
#include "runtime/class/internal.h"
#include "runtime/class/module.h"
#include "runtime/class/names.h"
#include "runtime/class/origin.h"
#include "runtime/class/resolve.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/thread/monitor.h"

enum { MOST_DIMENSIONS = 255 };

// A class that has been made but not published is destroyed when the scope ends.
static void discard(Class **unpublished) {
  if (*unpublished) class_destroy(*unpublished);
}

// Publishes an array or primitive class, unless another thread has filled the slot first.
static Class *publish_in_slot(Class *class, Class **slot) {
  DEFER(discard, &class);
  Object *mirror = mirror_create(class);
  ROOT(mirror);
  if (class->flags & CLASS_UNLOADABLE) class_keep(class_element(class), mirror);
  HOLD_METADATA_LOCK();
  if (*slot) return *slot;
  registry_add(class, mirror);
  __atomic_store_n(slot, class, __ATOMIC_RELEASE);
  class = NULL;
  return *slot;
}

Class *class_primitive(char kind) {
  static Class *classes['Z' - 'B' + 1];
  Class **slot = &classes[kind - 'B'];
  Class *class = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
  if (class) return class;
  class = image_find_class(loader_builtin(LOADER_BOOT), primitive_name(kind), IMAGE_PRIMITIVE);
  if (!class) return publish_in_slot(class_create_primitive(kind, primitive_name(kind)), slot);
  __atomic_store_n(slot, class, __ATOMIC_RELEASE);
  return class;
}

Class *class_array_of(Class *element) {
  Class *array = __atomic_load_n(&element->array, __ATOMIC_ACQUIRE);
  return LIKELY(array) ? array : publish_in_slot(class_create_array(element), &element->array);
}

static Class *table_get(const Loader *loader, const char *name) {
  Class *class = image_find_class(loader, name, IMAGE_NAMED);
  if (class) return class;
  HOLD_METADATA_LOCK();
  return map_get(&loader->classes, name);
}

Class *class_find_generated(Loader *loader, const char *name) {
  Class *class = image_find_class(loader, name, IMAGE_GENERATED);
  if (class) return class;
  HOLD_METADATA_LOCK();
  return map_get(&loader->generated, name);
}

Class *class_find_loaded(Loader *loader, const char *name) {
  if (!loader_is_builtin(loader)) return table_get(loader, name);
  for (const Loader *ancestor = builtin_loaders; ancestor <= loader; ancestor++) {
    Class *class = table_get(ancestor, name);
    if (class) return class;
  }
  return NULL;
}

_Noreturn static void throw_constraint_violation(const Loader *loader, const char *name) {
  SCOPED_ARENA(arena);
  throw_new("java/lang/LinkageError",
            "loader constraint violation: loader %s wants to load class %s. A different class with the same name was "
            "previously loaded by another loader.",
            loader_describe(&arena, loader), dotted_name(&arena, name));
}

// Returns the class that now has this name: another one if that came first, or null if a constraint forbids it.
static Class *publish(Class *class, Object *mirror) {
  HOLD_METADATA_LOCK();
  Loader *loader = class->loader;
  if (class->flags & CLASS_GENERATED) {
    Class *earlier = class_find_generated(loader, class->name);
    if (earlier) return earlier;
    map_put(&loader->generated, class->name, class);
  } else if (!(class->flags & CLASS_HIDDEN)) {
    Class *earlier = table_get(loader, class->name);
    if (earlier) return earlier;
    if (!constraints_admit(loader, class)) return NULL;
    map_put(&loader->classes, class->name, class);
  }
  registry_add(class, mirror);
  return class;
}

_Noreturn static void throw_duplicate(const Class *earlier, const Loader *loader) {
  SCOPED_ARENA(arena);
  const char *name = class_external_name(&arena, earlier);
  const Object *object = loader_object(loader);
  const char *parent = "";
  if (!loader_is_builtin(loader))
    parent =
        arena_format(&arena, ", parent loader %s",
                     loader_describe(&arena, loader_of(get_ref(object, FIELD("java/lang/ClassLoader", "parent")))));
  throw_new("java/lang/LinkageError", "loader %s attempted duplicate %s definition for %s. (%s is in %s%s)",
            loader_describe(&arena, loader), class_kind_name(earlier), name, name,
            class_describe_place(&arena, earlier), parent);
}

static bool has_same_bytes(const Class *held, const Class *defined) {
  SCOPED_ARENA(arena);
  Bytes bytes = archive_read(&arena, held->origin);
  return bytes.size == defined->defined_size && memcmp(bytes.data, defined->defined_bytes, bytes.size) == 0;
}

// The program may define a class that the image holds, if it has not loaded that. With the same bytes it gets the
// image's, which is returned. Otherwise that one makes way.
static Class *claim_from_image(const Class *class) {
  Class *held = class->flags & CLASS_HIDDEN ? NULL : image_find_class(class->loader, class->name, IMAGE_NAMED);
  if (!held || !(held->flags & CLASS_UNSEEN)) return NULL;
  if (has_same_bytes(held, class)) return class_see(held) ? held : NULL;
  const Class *user = image_evict(held);
  if (!user) return NULL;
  SCOPED_ARENA(arena);
  throw_new("java/lang/LinkageError",
            "cannot define another class %s: this executable has bound %s to the one on the class path",
            class_external_name(&arena, held), class_external_name(&arena, user));
}

// Threads may race to load a class from the archive or to generate one. They all get the first one's.
static Class *define(const ClassDefinition *definition, ArchiveEntry origin) {
  Object *held[] = {definition->protection_domain, definition->class_data, loader_object(definition->loader)};
  ROOT_ARRAY(held, COUNT_OF(held));
  Class *class = class_create(definition, origin);
  DEFER(discard, &class);
  Class *claimed = origin == ARCHIVE_NONE ? claim_from_image(class) : NULL;
  Object *mirror = claimed ? class_mirror(claimed) : mirror_create(class);
  ROOT(mirror);
  if (origin == ARCHIVE_NONE) {
    set_ref(mirror, FIELD("java/lang/Class", "protectionDomain"), held[0]);
    set_ref(mirror, FIELD("java/lang/Class", "classData"), held[1]);
  }
  if (claimed) return claimed;
  if (!definition->weak && !loader_is_builtin(class->loader)) loader_keep(class->loader, mirror);

  Class *published = publish(class, mirror);
  if (!published) throw_constraint_violation(class->loader, class->name);
  if (published == class)
    class = NULL;
  else if (origin == ARCHIVE_NONE && !(definition->flags & CLASS_GENERATED))
    throw_duplicate(published, class->loader);
  if (definition->host && definition->host->flags & CLASS_UNLOADABLE)
    class_keep(published, class_mirror(definition->host));
  return published;
}

Class *class_define(const ClassDefinition *definition) { return define(definition, ARCHIVE_NONE); }

static Class *load_from_archive(BuiltinLoader which, const char *name) {
  ArchiveEntry entry = archive_find_class(which, name);
  if (entry == ARCHIVE_NONE || !modules_show_class(which, entry, name)) return NULL;
  if (class_is_withheld(name)) return NULL;
  if (class_path_is_checked && which == LOADER_APP && !package_module(loader_builtin(which), name))
    class_path_check(name);
  if (archive_has_dropped(entry)) throw_dropped(name);
  return define(&(ClassDefinition){.loader = loader_builtin(which), .name = name}, entry);
}

Class *class_find_own(BuiltinLoader which, const char *name) {
  Class *class = table_get(loader_builtin(which), name);
  return class && class_see(class) ? class : load_from_archive(which, name);
}

static Class *find_builtin(BuiltinLoader last, const char *name) {
  for (BuiltinLoader which = LOADER_BOOT; which <= last; which++) {
    Class *class = load_from_archive(which, name);
    if (class) return class;
  }
  // The platform loader reaches every module of the boot layer.
  return last == LOADER_PLATFORM && package_module(loader_builtin(LOADER_APP), name) ? class_find_own(LOADER_APP, name)
                                                                                     : NULL;
}

typedef struct {
  Loader *loader;
  const char *name;
  Object *mirror;
} Request;

static void unlock_loader(Loader *loader) {
  if (loader) monitor_exit(loader->object);
}

static void call_load_class(void *context) {
  Request *request = context;
  Loader *loader = request->loader;
  bool is_parallel = get_ref(loader->object, FIELD("java/lang/ClassLoader", "parallelLockMap"));
  if (!is_parallel) monitor_enter(loader->object);
  DEFER(unlock_loader, is_parallel ? NULL : loader);
  Class *meanwhile = table_get(loader, request->name);
  if (meanwhile) {
    request->mirror = class_mirror(meanwhile);
    return;
  }
  SCOPED_ARENA(arena);
  Object *name = string_new(dotted_name(&arena, request->name));
  const Known *load_class = METHOD("java/lang/ClassLoader", "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;");
  request->mirror = call_java(load_class, loader->object, name).l;
}

// Makes the loader an initiating loader of the class. Its first answer for a name stands.
static Class *record_answer(Loader *loader, Class *class) {
  Class *recorded = table_get(loader, class->name);
  if (recorded) return recorded;
  if (class->flags & CLASS_UNLOADABLE) loader_keep(loader, class_mirror(class));
  metadata_lock();
  recorded = table_get(loader, class->name);
  if (!recorded && constraints_admit(loader, class)) map_put(&loader->classes, class->name, recorded = class);
  metadata_unlock();
  if (!recorded) throw_constraint_violation(loader, class->name);
  return recorded;
}

static Class *ask_loader(Loader *loader, const char *name, Object **not_found) {
  Object *class_loader = loader->object;
  ROOT(class_loader);
  Request request = {loader, name, NULL};
  ROOT(request.mirror);
  Object *thrown = try_call(call_load_class, &request);
  if (thrown && !object_is_instance(thrown, CLASS("java/lang/ClassNotFoundException"))) throw_object(thrown);
  *not_found = thrown;
  Class *class = request.mirror ? mirror_class(request.mirror) : NULL;
  if (!class || class->primitive || class->flags & CLASS_HIDDEN || !same_text(class->name, name)) return NULL;
  return record_answer(loader, class);
}

static Class *find(Loader *loader, const char *name, Object **not_found);

// The class that an array's name ends in. Null for a primitive type, and for the malformed names of Class.forName.
static const char *element_name(Arena *arena, const char *name) {
  const char *type = name + strspn(name, "[");
  size_t length = strlen(type);
  if (length <= 2 || *type != 'L' || type[1] == '[' || strchr(type, ';') != type + length - 1) return NULL;
  return arena_copy(arena, type + 1, length - 2);
}

static Class *find_array(Loader *loader, const char *name, Object **not_found) {
  size_t dimensions = strspn(name, "[");
  if (dimensions > MOST_DIMENSIONS) return NULL;
  SCOPED_ARENA(arena);
  const char *type = name + dimensions, *element = element_name(&arena, name);
  Class *class = element ? find(loader, element, not_found) : NULL;
  if (*type != 'V' && primitive_name(*type) && !type[1]) class = class_primitive(*type);
  while (class && dimensions--) class = class_array_of(class);
  return class;
}

// `not_found` gets the ClassNotFoundException that the loader threw, if any. Nothing collects after that.
static Class *find(Loader *loader, const char *name, Object **not_found) {
  if (name[0] == '[') return find_array(loader, name, not_found);
  Class *class = class_find_loaded(loader, name);
  if (class && class_see(class)) return class;
  if ((uintptr_t)__builtin_frame_address(0) < current_thread->stack_limit) throw_stack_overflow();
  return loader_is_builtin(loader) ? find_builtin(loader_kind(loader), name) : ask_loader(loader, name, not_found);
}

Class *class_find(Loader *loader, const char *name) {
  Object *not_found = NULL;
  return find(loader, name, &not_found);
}

static const char *class_not_found_hint(Arena *arena, const char *name) {
  const char *module = archive_omitted_module(name);
  if (!module) return "";
  return arena_format(arena, " (module %s is not in this executable; build it with --add-modules %s)", module, module);
}

// The platform and application loaders would have been asked for an array's element, by its name with dots.
static Object *new_not_found(const Loader *loader, const char *name) {
  SCOPED_ARENA(arena);
  const char *shown = name, *element = name[0] == '[' ? element_name(&arena, name) : name;
  if (element && loader_kind(loader) != LOADER_BOOT) shown = dotted_name(&arena, element);
  Object *message = string_new(arena_format(&arena, "%s%s", shown, class_not_found_hint(&arena, name)));
  return new_object(METHOD("java/lang/ClassNotFoundException", "<init>", "(Ljava/lang/String;)V"), message);
}

Class *class_for_name(Loader *loader, const char *name) {
  Object *not_found = NULL;
  Class *class = find(loader, name, &not_found);
  if (!class) throw_object(not_found ? not_found : new_not_found(loader, name));
  return class;
}

Class *class_load(Loader *loader, const char *name) {
  Object *not_found = NULL;
  Class *class = find(loader, name, &not_found);
  if (LIKELY(class)) return class;
  if (loader_kind(loader) == LOADER_APP || loader_kind(loader) == LOADER_PLATFORM)
    not_found = new_not_found(loader, name);
  SCOPED_ARENA(arena);
  const char *hint = class_not_found_hint(&arena, name);
  if (not_found) throw_with_cause("java/lang/NoClassDefFoundError", not_found, "%s%s", name, hint);
  throw_new("java/lang/NoClassDefFoundError", "%s%s", name, hint);
}

Class *class_load_type(Loader *loader, const char *type) {
  if (descriptor_kind(type) != 'L') return class_primitive(*type);
  SCOPED_ARENA(arena);
  size_t length = (size_t)(descriptor_skip(type) - type);
  return class_load(loader, *type == 'L' ? arena_copy(&arena, type + 1, length - 2) : arena_copy(&arena, type, length));
}

void classes_bootstrap(void) {
  for (const char *kind = "ZBCSIJFDV"; *kind; kind++) class_primitive(*kind);
  size_t count;
  Known *all = known_all(&count);
  for (size_t i = 0; i < count; i++) known_try_resolve(&all[i]);
  mirrors_start();
}
