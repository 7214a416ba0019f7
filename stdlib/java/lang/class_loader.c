// The natives that find and define classes.
#include "runtime/class/loader.h"
#include "runtime/class/names.h"
#include "runtime/class/resolve.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/vm/options.h"
#include "stdlib/posix/calls.h"

#include <string.h>

#define OWNER "java/lang/ClassLoader"
#define BUILTIN "jdk/internal/loader/BuiltinClassLoader"
#define CLASS_TYPE "Ljava/lang/Class;"
#define DOMAIN_TYPE "Ljava/security/ProtectionDomain;"

// The flags of defineClass0.
enum { DEFINE_NESTMATE = 1, DEFINE_HIDDEN = 2, DEFINE_STRONG = 4, DEFINE_WITH_ANNOTATIONS = 8 };

static const char *internal_name(Arena *arena, const Object *name) {
  return name ? slashed_name(arena, string_to_utf8(arena, name)) : NULL;
}

static Object *mirror_or_null(const Class *class) { return class ? class_mirror(class) : NULL; }

// Loading the supertypes may move the array, so this copies it.
static Bytes copy_range(Arena *arena, const ByteArray *bytes, jint offset, jint length) {
  REQUIRE_NON_NULL(bytes);
  if (length < 0) throw_new("java/lang/ArrayIndexOutOfBoundsException", NULL);
  if (offset < 0 || offset > bytes->length - length)
    throw_new("java/lang/ArrayIndexOutOfBoundsException", "Array region %d..%lld out of bounds for length %d", offset,
              (long long)offset + length, bytes->length);
  return (Bytes){arena_copy(arena, bytes->elements + offset, (size_t)length), (size_t)length};
}

static Object *define_named(Object *loader, const Object *name, Bytes bytes, Object *domain) {
  SCOPED_ARENA(arena);
  return class_mirror(class_define(&(ClassDefinition){
      .loader = loader_of(loader), .name = internal_name(&arena, name), .bytes = bytes, .protection_domain = domain}));
}

static Object *define_from_array(Object *loader, Object *name, ByteArray *bytes, jint offset, jint length,
                                 Object *domain, Object *) {
  SCOPED_ARENA(arena);
  return define_named(loader, name, copy_range(&arena, bytes, offset, length), domain);
}

static Object *define_from_direct_buffer(Object *loader, Object *name, Object *buffer, jint offset, jint length,
                                         Object *domain, Object *) {
  ROOT(buffer); // Its memory is freed when it dies.
  const uint8_t *address = FIELD_AT(const uint8_t *, buffer, FIELD("java/nio/Buffer", "address"));
  return define_named(loader, name, (Bytes){address + offset, (size_t)length}, domain);
}

static Object *define_for_lookup(Object *loader, Object *lookup, Object *name, ByteArray *bytes, jint offset,
                                 jint length, Object *domain, jboolean initialize, jint flags, Object *class_data) {
  SCOPED_ARENA(arena);
  ClassDefinition definition = {
      .loader = loader_of(loader),
      .name = internal_name(&arena, name),
      .bytes = copy_range(&arena, bytes, offset, length),
      .flags = flags & DEFINE_HIDDEN ? CLASS_HIDDEN : 0,
      .trusted = flags & DEFINE_WITH_ANNOTATIONS,
      .weak = (flags & (DEFINE_HIDDEN | DEFINE_STRONG)) == DEFINE_HIDDEN,
      .protection_domain = domain,
      .class_data = class_data,
  };
  ROOT(lookup);
  ROOT(definition.protection_domain);
  ROOT(definition.class_data);
  if (flags & DEFINE_NESTMATE) definition.host = class_nest_host(mirror_class(lookup));
  Class *class = class_define(&definition);
  if (initialize)
    class_initialize(class);
  else
    class_link(class);
  return class_mirror(class);
}

static Object *find_bootstrap_class(Object *name) {
  SCOPED_ARENA(arena);
  return name ? mirror_or_null(class_find_own(LOADER_BOOT, internal_name(&arena, name))) : NULL;
}

static Object *find_loaded_class(Object *loader, Object *name) {
  SCOPED_ARENA(arena);
  const Class *class = name ? class_find_loaded(loader_of(loader), internal_name(&arena, name)) : NULL;
  return class && class_counts_as_loaded(class) ? class_mirror(class) : NULL;
}

// The boot loader's Java object never gets here.
static Object *find_on_class_path(Object *loader, Object *name) {
  SCOPED_ARENA(arena);
  const char *text = string_to_utf8(&arena, name);
  if (strchr(text, '/') || text[0] == '[') return NULL;
  return mirror_or_null(class_find_own(loader_kind(loader_of(loader)), slashed_name(&arena, text)));
}

static Object *find_in_module(Object *loader, Object *, Object *name) { return find_on_class_path(loader, name); }

static Object *for_name(Object *name, jboolean initialize, Object *loader, Object *) {
  REQUIRE_NON_NULL(name);
  ROOT(loader);
  SCOPED_ARENA(arena);
  const char *text = string_to_utf8(&arena, name);
  if (strchr(text, '/')) throw_new("java/lang/ClassNotFoundException", "%s", text);
  Class *class = class_for_name(loader_of(loader), slashed_name(&arena, text));
  if (initialize) class_initialize(class);
  return class_mirror(class);
}

// Delegates as the Java method does, without its lock for each name, and can say when a module was left out.
static Object *load_builtin(Object *loader, Object *name, jboolean) {
  REQUIRE_NON_NULL(name);
  if (string_length(name) == 0 || string_char_at(name, 0) != '[') return for_name(name, false, loader, NULL);
  SCOPED_ARENA(arena);
  throw_new("java/lang/ClassNotFoundException", "%s", string_to_utf8(&arena, name));
}

// Whether an -ea or -da option names a package, by ending in "...". Otherwise it names a class, or nothing.
static bool names_package(const char *option) {
  return strlen(option) > strlen("...") && strcmp(option + strlen(option) - strlen("..."), "...") == 0;
}

static void set_directives(Object *directives, bool of_packages, size_t names_offset, size_t enabled_offset) {
  ROOT(directives);
  jint count = 0;
  VECTOR_EACH (option, &vm_options.assertions) count += strchr(*option, ':') && names_package(*option) == of_packages;
  void *array = heap_new_array(CLASS("[Ljava/lang/String;"), count);
  set_ref(directives, names_offset, array);
  array = heap_new_array(CLASS("[Z"), count);
  set_ref(directives, enabled_offset, array);
  SCOPED_ARENA(arena);
  count = 0;
  VECTOR_EACH (option, &vm_options.assertions) {
    const char *colon = strchr(*option, ':');
    if (!colon || names_package(*option) != of_packages) continue;
    Object *name = string_new(arena_copy(&arena, colon + 1, strlen(colon + 1) - (of_packages ? strlen("...") : 0)));
    array_set(get_ref(directives, names_offset), count, name);
    ((ByteArray *)get_ref(directives, enabled_offset))->elements[count++] = (*option)[1] == 'e';
  }
}

#define DIRECTIVES "java/lang/AssertionStatusDirectives"

static Object *retrieve_directives(void) {
  Object *directives = new_object(METHOD(DIRECTIVES, "<init>", "()V"));
  ROOT(directives);
  set_directives(directives, false, FIELD(DIRECTIVES, "classes"), FIELD(DIRECTIVES, "classEnabled"));
  set_directives(directives, true, FIELD(DIRECTIVES, "packages"), FIELD(DIRECTIVES, "packageEnabled"));
  VECTOR_EACH (option, &vm_options.assertions) {
    bool is_for_system = strcmp(*option + 2, "sa") == 0 || strstr(*option, "system");
    if (!strchr(*option, ':') && !is_for_system)
      FIELD_AT(jboolean, directives, FIELD(DIRECTIVES, "deflt")) = (*option)[1] == 'e';
  }
  return directives;
}

NATIVE_NOTHING(OWNER, "registerNatives");
NATIVE(OWNER, "defineClass0",
       "(L" OWNER ";" CLASS_TYPE STRING_TYPE "[BII" DOMAIN_TYPE "ZILjava/lang/Object;)" CLASS_TYPE, define_for_lookup,
       0);
NATIVE(OWNER, "defineClass1", "(L" OWNER ";" STRING_TYPE "[BII" DOMAIN_TYPE STRING_TYPE ")" CLASS_TYPE,
       define_from_array, 0);
NATIVE(OWNER, "defineClass2",
       "(L" OWNER ";" STRING_TYPE "Ljava/nio/ByteBuffer;II" DOMAIN_TYPE STRING_TYPE ")" CLASS_TYPE,
       define_from_direct_buffer, 0);
NATIVE(OWNER, "findBootstrapClass", "(" STRING_TYPE ")" CLASS_TYPE, find_bootstrap_class, NATIVE_PURE);
NATIVE(OWNER, "findLoadedClass0", "(" STRING_TYPE ")" CLASS_TYPE, find_loaded_class, 0);
NATIVE(OWNER, "retrieveDirectives", "()L" DIRECTIVES ";", retrieve_directives, 0);
NATIVE(BUILTIN, "loadClass", "(" STRING_TYPE "Z)" CLASS_TYPE, load_builtin, NATIVE_REPLACES);
NATIVE(BUILTIN, "findClassOnClassPathOrNull", "(" STRING_TYPE ")" CLASS_TYPE, find_on_class_path, NATIVE_REPLACES);
NATIVE(BUILTIN, "findClassInModuleOrNull", "(L" BUILTIN "$LoadedModule;" STRING_TYPE ")" CLASS_TYPE, find_in_module,
       NATIVE_REPLACES);
NATIVE("java/lang/Class", "forName0", "(" STRING_TYPE "ZL" OWNER ";" CLASS_TYPE ")" CLASS_TYPE, for_name, 0);
