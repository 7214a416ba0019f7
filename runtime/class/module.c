// - Each loader has an open-addressed Object[] of packages, at most half full. A package is an Object[] too.
// - Modules refer to each other by id, in int[] sets, so that an export keeps no loader alive.
// - Writers hold `lock`. Readers do not: a table, package or set is complete before it is stored.
#include "runtime/class/module.h"

#include "runtime/class/internal.h"
#include "runtime/class/names.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"

enum { PACKAGE_NAME, PACKAGE_MODULE, PACKAGE_EXPORTS, PACKAGE_PARTS }; // The name is a byte[] of the internal one.
enum { EVERYONE = -1, ALL_UNNAMED = -2, SMALLEST_TABLE = 8 };

static VmLock lock;

static Ref *table_slot(Object *class_loader) {
  if (!class_loader) return &vm_roots.boot_packages;
  return &FIELD_AT(Ref, class_loader, FIELD("java/lang/ClassLoader", "vm_packages"));
}

static RefArray *table_of(const Loader *loader) {
  return (RefArray *)ref_decode(__atomic_load_n(table_slot(loader_object(loader)), __ATOMIC_ACQUIRE));
}

static void publish_ref(Ref *slot, const void *value) {
  __atomic_thread_fence(__ATOMIC_RELEASE);
  if (slot == &vm_roots.boot_packages)
    *slot = ref_encode(value);
  else
    ref_store(slot, value);
}

// Returns the package, or null. `slot` gets its place, or the free one where it belongs.
static RefArray *probe(RefArray *table, const void *name, size_t length, Ref **slot) {
  uint32_t hash = 0;
  for (size_t i = 0; i < length; i++) hash = hash * 31 + ((const uint8_t *)name)[i];
  for (uint32_t at = image_string_hash((jint)hash);; at++) {
    *slot = &table->elements[at & (uint32_t)(table->length - 1)];
    RefArray *package = (RefArray *)ref_decode(__atomic_load_n(*slot, __ATOMIC_ACQUIRE));
    if (!package) return NULL;
    const ByteArray *key = array_get(package, PACKAGE_NAME);
    if ((size_t)key->length == length && memcmp(key->elements, name, length) == 0) return package;
  }
}

static RefArray *find_package(RefArray *table, const char *name, size_t length) {
  Ref *slot;
  return table ? probe(table, name, length, &slot) : NULL;
}

Object *package_module(const Loader *loader, const char *class_name) {
  RefArray *package = find_package(table_of(loader), class_name, package_length(class_name));
  return package ? array_get(package, PACKAGE_MODULE) : NULL;
}

static Object *recorded_module(const Class *class) {
  return class->mirror ? get_ref(class_mirror(class), FIELD("java/lang/Class", "module")) : NULL;
}

static bool is_in_java_base(ArchiveEntry entry) {
  const char *module = archive_module(entry);
  return module && same_text(module, "java.base");
}

static bool boot_layer_exists(void) { return vm_roots.loaders[LOADER_APP]; }

Object *class_module(const Class *class) {
  class = class_base_element(class);
  Object *module = recorded_module(class);
  if (!module) module = package_module(class->loader, class->name);
  if (module) return module;
  if (loader_kind(class->loader) != LOADER_BOOT)
    return get_ref(loader_object(class->loader), FIELD("java/lang/ClassLoader", "unnamedModule"));
  if (class->primitive || (class->origin != ARCHIVE_NONE && is_in_java_base(class->origin)))
    return package_module(class->loader, "java/lang/Object");
  return boot_layer_exists() ? ref_decode(vm_roots.boot_unnamed_module) : NULL;
}

bool modules_show_class(BuiltinLoader which, ArchiveEntry entry, const char *name) {
  if (!boot_layer_exists()) return which == LOADER_BOOT;
  if (archive_module(entry)) return is_in_java_base(entry) || package_module(loader_builtin(which), name);
  for (BuiltinLoader ancestor = LOADER_BOOT; ancestor < which; ancestor++)
    if (package_module(loader_builtin(ancestor), name)) return false;
  return true;
}

static jint id_of(const Object *module) { return FIELD_AT(jint, module, FIELD("java/lang/Module", "vm_id")); }

static bool set_has(const IntArray *set, jint id) {
  for (jint i = 0; set && i < set->length; i++)
    if (set->elements[i] == id) return true;
  return false;
}

static bool set_admits(const IntArray *set, const Object *module) {
  return set_has(set, EVERYONE) || set_has(set, id_of(module)) || (!module_name(module) && set_has(set, ALL_UNNAMED));
}

bool module_reads(const Object *from, const Object *to) {
  return from == to || !module_name(from) || to == class_module(CLASS("java/lang/Object")) ||
         set_admits(get_ref(from, FIELD("java/lang/Module", "vm_reads")), to);
}

bool module_exports(const Class *class, const Object *to) {
  const Object *module = class_module(class);
  if (module == to || !module_name(module) || FIELD_AT(jboolean, module, FIELD("java/lang/Module", "vm_open")))
    return true;
  RefArray *package = find_package(table_of(class->loader), class->name, package_length(class->name));
  return package && set_admits(array_get(package, PACKAGE_EXPORTS), to);
}

static jint assign_id(Object *module) {
  if (!module) return ALL_UNNAMED;
  if (id_of(module)) return id_of(module);
  ROOT(module);
  if (!vm_roots.module_count) vm_roots.module_count = ref_encode(heap_new_array(CLASS("[I"), 1));
  jint id = ++((IntArray *)ref_decode(vm_roots.module_count))->elements[0];
  return FIELD_AT(jint, module, FIELD("java/lang/Module", "vm_id")) = id;
}

static void add_to_set(void *holder, size_t offset, jint id) {
  ROOT(holder);
  const IntArray *old = get_ref(holder, offset);
  if (set_has(old, id) || set_has(old, EVERYONE)) return;
  jint count = old ? old->length : 0;
  IntArray *set = heap_new_array(CLASS("[I"), count + 1);
  old = get_ref(holder, offset);
  if (old) memcpy(set->elements, old->elements, (size_t)count * sizeof(jint));
  set->elements[count] = id;
  publish_ref(&FIELD_AT(Ref, holder, offset), set);
}

void module_add_reads(Object *from, Object *to) {
  ROOT(from);
  ROOT(to);
  SCOPED_LOCK(&lock);
  jint id = assign_id(to);
  add_to_set(from, FIELD("java/lang/Module", "vm_reads"), id);
}

static Object *module_loader(const Object *module) { return get_ref(module, FIELD("java/lang/Module", "loader")); }

static RefArray *table_of_module(const Object *module) {
  return (RefArray *)ref_decode(*table_slot(module_loader(module)));
}

static const char *internal_name(Arena *arena, const Object *package) {
  return slashed_name(arena, string_to_utf8(arena, package));
}

static void add_export(Object *from, Object *package_name, Object *to, bool to_all) {
  SCOPED_ARENA(arena);
  const char *name = internal_name(&arena, package_name);
  ROOT(from);
  ROOT(to);
  SCOPED_LOCK(&lock);
  jint id = to_all ? EVERYONE : assign_id(to);
  RefArray *package = find_package(table_of_module(from), name, strlen(name));
  if (!package || array_get(package, PACKAGE_MODULE) != from)
    throw_new("java/lang/IllegalArgumentException", "Package %s not found in %s", dotted_name(&arena, name),
              module_describe(&arena, from));
  add_to_set(package, offsetof(RefArray, elements[PACKAGE_EXPORTS]), id);
}

void module_add_exports(Object *from, Object *package, Object *to) { add_export(from, package, to, false); }
void module_add_exports_to_all(Object *from, Object *package) { add_export(from, package, NULL, true); }

static void insert_package(RefArray *table, RefArray *package) {
  const ByteArray *name = array_get(package, PACKAGE_NAME);
  Ref *slot;
  probe(table, name->elements, (size_t)name->length, &slot);
  publish_ref(slot, package);
}

static void reserve_packages(Object *module, jint added) {
  ROOT(module);
  RefArray *old = table_of_module(module);
  jint count = added, capacity = SMALLEST_TABLE;
  for (jint i = 0; old && i < old->length; i++) count += old->elements[i] != 0;
  while (capacity < 2 * count) capacity *= 2;
  if (old && old->length >= capacity) return;
  RefArray *table = heap_new_array(CLASS("[Ljava/lang/Object;"), capacity);
  old = table_of_module(module);
  for (jint i = 0; old && i < old->length; i++)
    if (old->elements[i]) insert_package(table, array_get(old, i));
  publish_ref(table_slot(module_loader(module)), table);
}

static void add_package(Object *module, const char *name) {
  ROOT(module);
  ByteArray *key = heap_new_array(CLASS("[B"), (jint)strlen(name));
  ROOT(key);
  memcpy(key->elements, name, (size_t)key->length);
  RefArray *package = heap_new_array(CLASS("[Ljava/lang/Object;"), PACKAGE_PARTS);
  array_set(package, PACKAGE_NAME, key);
  array_set(package, PACKAGE_MODULE, module);
  insert_package(table_of_module(module), package);
}

static void check_package_is_free(Arena *arena, Object *module, const char *name) {
  const Loader *loader = loader_of(module_loader(module));
  RefArray *taken = find_package(table_of_module(module), name, strlen(name));
  if (!taken && (loader_is_builtin(loader) || !loader_class_in_package(loader, name))) return;
  const char *holder = "the unnamed module";
  if (taken)
    holder = arena_format(arena, "another module, %s,",
                          string_to_utf8(arena, module_name(array_get(taken, PACKAGE_MODULE))));
  throw_new("java/lang/IllegalStateException", "Package %s for %s is already in %s defined to the class loader",
            dotted_name(arena, name), module_describe(arena, module), holder);
}

static void give_module_to_early_class(Class *class, void *) {
  if (!recorded_module(class)) set_ref(class_mirror(class), FIELD("java/lang/Class", "module"), class_module(class));
}

void module_define(Object *module, bool is_open, RefArray *packages) {
  ROOT(module);
  SCOPED_ARENA(arena);
  jint count = packages ? packages->length : 0;
  const char **names = ARENA_NEW(&arena, const char *, count);
  for (jint i = 0; i < count; i++) names[i] = internal_name(&arena, array_get(packages, i));
  SCOPED_LOCK(&lock);
  for (jint i = 0; i < count; i++) check_package_is_free(&arena, module, names[i]);
  FIELD_AT(jboolean, module, FIELD("java/lang/Module", "vm_open")) = is_open;
  reserve_packages(module, count);
  for (jint i = 0; i < count; i++) add_package(module, names[i]);
  if (!boot_layer_exists()) classes_each(give_module_to_early_class, NULL);
}
