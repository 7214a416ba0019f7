// The packages of the built-in loaders, and where their classes come from.
// These loaders define classes without running Java code, so what Java would have recorded then (the Package with its
// manifest's attributes, the ProtectionDomain, the signers) is made when it is first asked for.
#include "runtime/base/map.h"
#include "runtime/class/loader.h"
#include "runtime/class/module.h"
#include "runtime/class/names.h"
#include "runtime/class/origin.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/vm/image.h"
#include "stdlib/posix/calls.h"

#define BOOT_LOADER "jdk/internal/loader/BootLoader"
#define BUILTIN "jdk/internal/loader/BuiltinClassLoader"
#define RESOURCE "jdk/internal/loader/Resource"
#define LOADER "java/lang/ClassLoader"
#define CODE_SOURCE "java/security/CodeSource"
#define PACKAGE_TYPE "Ljava/lang/Package;"
#define URL_TYPE "Ljava/net/URL;"

// One class of each named package, by the package's internal name.
typedef struct {
  Arena arena;
  Map classes;
} PackageList;

static void free_package_list(PackageList *list) {
  map_free(&list->classes);
  arena_free(&list->arena);
}

static void list_package(Class *class, void *context) {
  PackageList *list = context;
  if (class_counts_as_loaded(class))
    map_put(&list->classes, arena_copy(&list->arena, class->name, package_length(class->name)), class);
}

// The boot loader shows no package that has only classes made at run time, such as proxies.
static void list_boot_package(Class *class, void *list) {
  if (class->origin != ARCHIVE_NONE) list_package(class, list);
}

static RefArray *boot_package_names(void) {
  PackageList list = {0};
  DEFER(free_package_list, &list);
  loader_each_class(loader_builtin(LOADER_BOOT), list_boot_package, &list);
  RefArray *names = heap_new_array(CLASS("[Ljava/lang/String;"), (jint)list.classes.count);
  ROOT(names);
  jint count = 0;
  for (uint32_t i = 0; i < list.classes.capacity; i++) {
    Object *name = string_new(list.classes.entries[i].key);
    if (name) array_set(names, count++, name);
  }
  return names;
}

typedef struct {
  const char *package;
  ArchiveEntry origin; // Of any class in it.
} OriginSearch;

static void find_origin(Class *class, void *context) {
  OriginSearch *search = context;
  if (search->origin) return;
  size_t length = package_length(class->name);
  if (strncmp(class->name, search->package, length) == 0 && !search->package[length]) search->origin = class->origin;
}

static Object *boot_package_location(Object *name) {
  SCOPED_ARENA(arena);
  OriginSearch search = {string_to_utf8(&arena, name), ARCHIVE_NONE};
  loader_each_class(loader_builtin(LOADER_BOOT), find_origin, &search);
  const char *module = archive_module(search.origin);
  return string_new(module ? arena_format(&arena, "jrt:/%s", module) : archive_code_source(search.origin));
}

static void set_boot_unnamed_module(Object *module) { vm_roots.boot_unnamed_module = ref_encode(module); }

NATIVE(BOOT_LOADER, "getSystemPackageNames", "()[" STRING_TYPE, boot_package_names, 0);
NATIVE(BOOT_LOADER, "getSystemPackageLocation", "(" STRING_TYPE ")" STRING_TYPE, boot_package_location, 0);
NATIVE(BOOT_LOADER, "setBootLoaderUnnamedModule0", "(Ljava/lang/Module;)V", set_boot_unnamed_module, NATIVE_LEAF);

static bool defines_from_archive(const Loader *loader) {
  return loader_kind(loader) == LOADER_PLATFORM || loader_kind(loader) == LOADER_APP;
}

static bool is_from_class_path(const Class *class) {
  return class->origin != ARCHIVE_NONE && defines_from_archive(class->loader) && !module_name(class_module(class));
}

static Object *package_map(const Object *loader) { return get_ref(loader, FIELD(LOADER, "packages")); }

// A Package, a NamedPackage that may become one, or null.
static Object *recorded_package(const Object *loader, Object *name) {
  return call_java(METHOD("java/util/Map", "get", "(Ljava/lang/Object;)Ljava/lang/Object;"), package_map(loader), name)
      .l;
}

static void define_from_manifest(void *context) {
  const Class *class = context;
  Object *resource = class_path_resource(class->loader, class->name), *url = NULL, *manifest = NULL;
  if (!resource) return;
  ROOT(resource);
  ROOT(url);
  ROOT(manifest);
  url = call_java(METHOD(RESOURCE, "getCodeSourceURL", "()" URL_TYPE), resource).l;
  manifest = call_java(METHOD(RESOURCE, "getManifest", "()Ljava/util/jar/Manifest;"), resource).l;
  SCOPED_ARENA(arena);
  Object *name = string_new(class_package_name(&arena, class));
  call_java(METHOD(BUILTIN, "definePackage", "(" STRING_TYPE "Ljava/util/jar/Manifest;" URL_TYPE ")" PACKAGE_TYPE),
            loader_object(class->loader), name, manifest, url);
}

static Object *plain_package(Object *loader, Object *name, Object *module) {
  return call_java(METHOD(LOADER, "definePackage", "(" STRING_TYPE "Ljava/lang/Module;)" PACKAGE_TYPE), loader, name,
                   module)
      .l;
}

static Object *package_of_class(Object *loader, Object *mirror) {
  const Class *class = mirror_class(mirror);
  if (class->primitive || class_is_array(class)) return NULL;
  ROOT(loader);
  ROOT(mirror);
  Object *name = call_java(METHOD("java/lang/Class", "getPackageName", "()" STRING_TYPE), mirror).l;
  ROOT(name);
  if (is_from_class_path(class) && string_length(name) && !recorded_package(loader, name)) {
    Object *thrown = try_call(define_from_manifest, (void *)class);
    // That exception means that another thread came first.
    if (thrown && !object_is_instance(thrown, CLASS("java/lang/IllegalArgumentException"))) throw_object(thrown);
  }
  return plain_package(loader, name, class_module(class));
}

static Object *defined_package(Object *loader, Object *name) {
  if (!name) throw_new("java/lang/NullPointerException", "name cannot be null");
  ROOT(loader);
  ROOT(name);
  Object *package = recorded_package(loader, name);
  if (package) return plain_package(loader, name, get_ref(package, FIELD("java/lang/NamedPackage", "module")));
  if (!defines_from_archive(loader_of(loader))) return NULL;
  SCOPED_ARENA(arena);
  const char *text = string_to_utf8(&arena, name);
  const Class *class =
      strchr(text, '/') ? NULL : loader_class_in_package(loader_of(loader), slashed_name(&arena, text));
  return class ? package_of_class(loader, class_mirror(class)) : NULL;
}

static void define_packages_of_loaded_classes(const Loader *loader) {
  PackageList list = {0};
  DEFER(free_package_list, &list);
  loader_each_class(loader, list_package, &list);
  for (uint32_t i = 0; i < list.classes.capacity; i++)
    if (list.classes.entries[i].value)
      package_of_class(loader_object(loader), class_mirror(list.classes.entries[i].value));
}

static Object *package_stream(Object *loader) {
  ROOT(loader);
  if (defines_from_archive(loader_of(loader))) define_packages_of_loaded_classes(loader_of(loader));
  Object *names = call_java(METHOD("java/util/Map", "keySet", "()Ljava/util/Set;"), package_map(loader)).l;
  RefArray *items = (RefArray *)call_java(METHOD("java/util/Collection", "toArray", "()[Ljava/lang/Object;"), names).l;
  ROOT(items);
  for (jint i = 0; i < items->length; i++) {
    Object *package = defined_package(loader, array_get(items, i));
    array_set(items, i, package);
  }
  return call_java(METHOD("java/util/Arrays", "stream", "([Ljava/lang/Object;)Ljava/util/stream/Stream;"), items).l;
}

NATIVE(LOADER, "definePackage", "(Ljava/lang/Class;)" PACKAGE_TYPE, package_of_class, NATIVE_REPLACES);
NATIVE(LOADER, "getDefinedPackage", "(" STRING_TYPE ")" PACKAGE_TYPE, defined_package, NATIVE_REPLACES);
NATIVE(LOADER, "packages", "()Ljava/util/stream/Stream;", package_stream, NATIVE_REPLACES);

static Object *module_code_source(const Class *class) {
  SCOPED_ARENA(arena);
  Object *name = string_new(class_external_name(&arena, class));
  Object *module = call_java(METHOD(BUILTIN, "findLoadedModule", "(" STRING_TYPE ")L" BUILTIN "$LoadedModule;"),
                             loader_object(class->loader), name)
                       .l;
  return code_source_new(call_java(METHOD(BUILTIN "$LoadedModule", "codeSourceURL", "()" URL_TYPE), module).l, NULL);
}

static Object *class_path_code_source(const Class *class) {
  Object *resource = class_path_resource(class->loader, class->name);
  return resource ? resource_code_source(resource) : code_source_new(NULL, NULL);
}

// Threads that race here get the same domain from the loader.
static void record_origin(const Class *class) {
  if (class->origin == ARCHIVE_NONE || !defines_from_archive(class->loader)) return;
  if (get_ref(class_mirror(class), FIELD("java/lang/Class", "protectionDomain"))) return;
  Object *source = is_from_class_path(class) ? class_path_code_source(class) : module_code_source(class);
  ROOT(source);
  Object *signers = call_java(METHOD(CODE_SOURCE, "getCertificates", "()[Ljava/security/cert/Certificate;"), source).l;
  if (signers) set_ref(class_mirror(class), FIELD("java/lang/Class", "signers"), signers);
  Object *domain = call_java(METHOD("java/security/SecureClassLoader", "getProtectionDomain",
                                    "(L" CODE_SOURCE ";)Ljava/security/ProtectionDomain;"),
                             loader_object(class->loader), source)
                       .l;
  __atomic_thread_fence(__ATOMIC_RELEASE);
  set_ref(class_mirror(class), FIELD("java/lang/Class", "protectionDomain"), domain);
}

static Object *protection_domain(Object *mirror) {
  ROOT(mirror);
  const Class *class = mirror_class(mirror);
  if (class->flags & CLASS_GENERATED && class->host) return protection_domain(class_mirror(class->host));
  record_origin(class);
  Object *domain = get_ref(class_mirror(class), FIELD("java/lang/Class", "protectionDomain"));
  if (domain) return domain;
  class_initialize(CLASS("java/lang/Class$Holder"));
  return get_ref(class_mirror(CLASS("java/lang/Class$Holder")), FIELD("java/lang/Class$Holder", "allPermDomain"));
}

static Object *signers_of(Object *mirror) {
  ROOT(mirror);
  record_origin(mirror_class(mirror));
  Object *signers = get_ref(mirror, FIELD("java/lang/Class", "signers"));
  return signers ? heap_clone(signers) : NULL;
}

NATIVE("java/lang/Class", "getProtectionDomain", "()Ljava/security/ProtectionDomain;", protection_domain,
       NATIVE_REPLACES);
NATIVE("java/lang/Class", "getSigners", "()[Ljava/lang/Object;", signers_of, NATIVE_REPLACES);
