// Native libraries. The JDK's own are built in: their natives are bound by name, so loading one does nothing.
#include "runtime/class/known.h"
#include "runtime/class/native.h"
#include "runtime/heap/strings.h"
#include "runtime/stack/throw.h"
#include "stdlib/posix/text.h"

#include <dlfcn.h>
#include <string.h>

#define LIBRARIES "jdk/internal/loader/NativeLibraries"
#define LIBRARY LIBRARIES "$NativeLibraryImpl"
#define RAW_LIBRARIES "jdk/internal/loader/RawNativeLibraries"
#define RAW_LIBRARY RAW_LIBRARIES "$RawNativeLibraryImpl"

static const char *const builtin_libraries[] = {"java",   "net",   "nio",        "zip",           "jimage",
                                                "extnet", "prefs", "management", "management_ext"};

// The handle of a built-in library, which exports no symbol.
enum { BUILTIN_HANDLE = -1 };

static Object *find_builtin(Object *file_name) {
  SCOPED_ARENA(arena);
  const char *text = string_to_utf8(&arena, file_name);
  for (size_t i = 0; i < COUNT_OF(builtin_libraries); i++)
    if (strcmp(text, arena_format(&arena, "lib%s.so", builtin_libraries[i])) == 0)
      return string_new(builtin_libraries[i]);
  return NULL;
}
NATIVE(LIBRARIES, "findBuiltinLib", "(Ljava/lang/String;)Ljava/lang/String;", find_builtin, NATIVE_PURE);

static jboolean load(Object *library, Object *name, jboolean is_builtin, jboolean must_load) {
  if (is_builtin) {
    FIELD_AT(jlong, library, FIELD(LIBRARY, "handle")) = BUILTIN_HANDLE;
    return true;
  }
  if (!must_load) return false;
  SCOPED_ARENA(arena);
  throw_new("java/lang/UnsatisfiedLinkError", "%s: JNI libraries are not supported", string_to_utf8(&arena, name));
}
NATIVE(LIBRARIES, "load", "(L" LIBRARY ";Ljava/lang/String;ZZ)Z", load, 0);
NATIVE(LIBRARIES, "unload", "(Ljava/lang/String;ZJ)V", native_nothing, NATIVE_LEAF);

static jboolean load_raw(Object *library, Object *name) {
  ROOT(library);
  SCOPED_ARENA(arena);
  const char *path = platform_text(&arena, name);
  void *handle = BLOCKING(dlopen(path, RTLD_LAZY));
  FIELD_AT(jlong, library, FIELD(RAW_LIBRARY, "handle")) = (jlong)handle;
  return handle != NULL;
}
NATIVE(RAW_LIBRARIES, "load0", "(L" RAW_LIBRARY ";Ljava/lang/String;)Z", load_raw, 0);

static void unload_raw(Object *, jlong handle) { (void)BLOCKING(dlclose((void *)handle)); }
NATIVE(RAW_LIBRARIES, "unload0", "(Ljava/lang/String;J)V", unload_raw, 0);

static jlong find_entry(jlong handle, Object *name) {
  if (handle == BUILTIN_HANDLE) return 0;
  SCOPED_ARENA(arena);
  const char *symbol = string_to_utf8(&arena, name);
  return (jlong)BLOCKING(dlsym((void *)handle, symbol));
}
NATIVE("jdk/internal/loader/NativeLibrary", "findEntry0", "(JLjava/lang/String;)J", find_entry, 0);
