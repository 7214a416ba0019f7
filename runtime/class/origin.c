#include "runtime/class/origin.h"

#include "runtime/class/internal.h"
#include "runtime/class/names.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"

#define BUILTIN "jdk/internal/loader/BuiltinClassLoader"
#define RESOURCE "jdk/internal/loader/Resource"
#define CODE_SOURCE "java/security/CodeSource"

bool class_path_is_checked;

Object *class_path_resource(const Loader *loader, const char *name) {
  if (!call_java(METHOD(BUILTIN, "hasClassPath", "()Z"), loader_object(loader)).i) return NULL;
  SCOPED_ARENA(arena);
  Object *path = string_new(arena_format(&arena, "%s.class", name));
  Object *class_path = get_ref(loader_object(loader), FIELD(BUILTIN, "ucp"));
  return call_java(METHOD("jdk/internal/loader/URLClassPath", "getResource", "(Ljava/lang/String;)L" RESOURCE ";"),
                   class_path, path)
      .l;
}

Object *code_source_new(Object *url, Object *signers) {
  return new_object(METHOD(CODE_SOURCE, "<init>", "(Ljava/net/URL;[Ljava/security/CodeSigner;)V"), url, signers);
}

static Object *url_of(Object *resource) {
  return call_java(METHOD(RESOURCE, "getCodeSourceURL", "()Ljava/net/URL;"), resource).l;
}

Object *resource_code_source(Object *resource) {
  ROOT(resource);
  call_java(METHOD(RESOURCE, "getBytes", "()[B"), resource);
  Object *signers = call_java(METHOD(RESOURCE, "getCodeSigners", "()[Ljava/security/CodeSigner;"), resource).l;
  ROOT(signers);
  return code_source_new(url_of(resource), signers);
}

static void check_seal(Object *resource, const char *package) {
  ROOT(resource);
  Object *url = url_of(resource), *manifest = NULL;
  ROOT(url);
  ROOT(manifest);
  manifest = call_java(METHOD(RESOURCE, "getManifest", "()Ljava/util/jar/Manifest;"), resource).l;
  Object *name = string_new(package);
  call_java(METHOD(BUILTIN, "defineOrCheckPackage",
                   "(Ljava/lang/String;Ljava/util/jar/Manifest;Ljava/net/URL;)Ljava/lang/Package;"),
            loader_object(loader_builtin(LOADER_APP)), name, manifest, url);
}

static void check_signers(Object *resource, const char *class_name) {
  Object *source = resource_code_source(resource);
  ROOT(source);
  Object *name = string_new(class_name);
  call_java(METHOD("java/lang/ClassLoader", "checkCerts", "(Ljava/lang/String;L" CODE_SOURCE ";)V"),
            loader_object(loader_builtin(LOADER_APP)), name, source);
}

static void check_alone(const char *name) {
  Object *resource = class_path_resource(loader_builtin(LOADER_APP), name);
  if (!resource) return;
  ROOT(resource);
  SCOPED_ARENA(arena);
  const char *dotted = dotted_name(&arena, name);
  if (package_length(name)) check_seal(resource, arena_copy(&arena, dotted, package_length(name)));
  check_signers(resource, dotted);
}

// Classes of the image have recorded nothing, so one of the same package goes first.
void class_path_check(const char *name) {
  SCOPED_ARENA(arena);
  const char *package = arena_copy(&arena, name, package_length(name));
  const Class *earlier = vm_image ? loader_class_in_package(loader_builtin(LOADER_APP), package) : NULL;
  if (earlier && earlier->origin != ARCHIVE_NONE) check_alone(earlier->name);
  check_alone(name);
}
