// Native libraries. The JDK's own are built in: their natives are bound by name, so loading one does nothing.
#include "runtime/base/machine.h"
#include "runtime/diagnose/crash_report.h"
#include "runtime/heap/strings.h"
#include "runtime/jni/foreign.h"
#include "runtime/stack/walk.h"
#include "stdlib/posix/calls.h"
#include "stdlib/posix/text.h"
#include "stdlib/posix/virtual.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <jni.h>
#include <sys/mman.h>
#include <unistd.h>

#define LIBRARIES "jdk/internal/loader/NativeLibraries"
#define LIBRARY LIBRARIES "$NativeLibraryImpl"
#define RAW_LIBRARIES "jdk/internal/loader/RawNativeLibraries"
#define RAW_LIBRARY RAW_LIBRARIES "$RawNativeLibraryImpl"
#define LINK_ERROR "java/lang/UnsatisfiedLinkError"

// The library behind Linker.defaultLookup.
#define SYSTEM_LIBRARY "syslookup"

static const char *const builtin_libraries[] = {
    "java",           "net", "nio",  "zip", "jimage",         "extnet",      "prefs", "management",
    "management_ext", "awt", "jaas", "rmi", "fallbackLinker", SYSTEM_LIBRARY};

// The handles of built-in libraries. The first exports no symbol, and the second those of the C library.
enum { BUILTIN_HANDLE = -1, SYSTEM_HANDLE = -2 };

static bool count_own_frames(const JavaFrame *frame, void *count) {
  return frame->owner == CLASS(LIBRARIES) && ++*(int *)count;
}

// And not by path: a program may have a file of its own with the name of one of the JDK's.
static bool is_searching_by_name(void) {
  enum { FRAMES_WITH_PATH = 2 }; // The native's, and that of loadLibrary(Class, File).
  int count = 0;
  stack_walk(current_thread, count_own_frames, &count);
  return count > FRAMES_WITH_PATH;
}

static Object *find_builtin(Object *file_name) {
  SCOPED_ARENA(arena);
  const char *text = string_to_utf8(&arena, file_name);
  for (size_t i = 0; i < COUNT_OF(builtin_libraries); i++)
    if (strcmp(text, arena_format(&arena, "lib%s.so", builtin_libraries[i])) == 0 && is_searching_by_name())
      return string_new(builtin_libraries[i]);
  return NULL;
}
NATIVE(LIBRARIES, "findBuiltinLib", "(" STRING_TYPE ")" STRING_TYPE, find_builtin, NATIVE_PURE);

static void require_dynamic_linker(const char *wanted) {
  if (binary_is_static()) throw_new(LINK_ERROR, "%s: a program built with --static cannot load native code", wanted);
}

// The dynamic linker needs a real file. Its descriptor stays open, so that no other library gets the same name.
static const char *real_path(Arena *arena, const char *path) {
  Location location;
  if (!virtual_locate(&location, AT_FDCWD, path) || !location.entry) return path;
  Bytes contents = archive_read(arena, location.entry);
  int file = (int)check_call(memfd_create("library", MFD_CLOEXEC), LINK_ERROR);
  if (write(file, contents.data, contents.size) != (ssize_t)contents.size) {
    close(file);
    throw_new(LINK_ERROR, "%s: cannot be copied into memory", path);
  }
  return arena_format(arena, "/proc/self/fd/%d", file);
}

static void *open_library(const char *path) {
  require_dynamic_linker(path);
  SCOPED_ARENA(arena);
  const char *file = real_path(&arena, path);
  crash_reports_start();
  return FOREIGN(dlopen(file, RTLD_LAZY));
}

static void close_library(void *handle) { (void)FOREIGN(dlclose(handle)); }
static void *find_symbol(void *handle, const char *name) { return BLOCKING(dlsym(handle, name)); }

typedef struct {
  void *handle;
  const char *path;
  jint version;
} Loading;

static void run_on_load(void *context) {
  Loading *loading = context;
  void *on_load = find_symbol(loading->handle, "JNI_OnLoad");
  loading->version = on_load ? jni_call_on_load(on_load) : JNI_VERSION_1_1;
  if (!jni_supports_version(loading->version))
    throw_new(LINK_ERROR, "unsupported JNI version 0x%08X required by %s", loading->version, loading->path);
}

static jboolean load(Object *library, Object *name, jboolean is_builtin, jboolean must_load) {
  ROOT(library);
  SCOPED_ARENA(arena);
  if (is_builtin) {
    bool is_system = strcmp(string_to_utf8(&arena, name), SYSTEM_LIBRARY) == 0;
    FIELD_AT(jlong, library, FIELD(LIBRARY, "handle")) = is_system ? SYSTEM_HANDLE : BUILTIN_HANDLE;
    return true;
  }
  Loading loading = {.path = platform_text(&arena, name)};
  loading.handle = open_library(loading.path);
  if (!loading.handle && must_load) throw_new(LINK_ERROR, "%s: %s", loading.path, dlerror());
  if (!loading.handle) return false;
  Object *failure = try_call(run_on_load, &loading);
  if (failure) {
    ROOT(failure);
    close_library(loading.handle);
    throw_object(failure);
  }
  FIELD_AT(jint, library, FIELD(LIBRARY, "jniVersion")) = loading.version;
  FIELD_AT(jlong, library, FIELD(LIBRARY, "handle")) = as_address(loading.handle);
  return true;
}
NATIVE(LIBRARIES, "load", "(L" LIBRARY ";" STRING_TYPE "ZZ)Z", load, 0);

static void unload(Object *, jboolean is_builtin, jlong handle) {
  if (is_builtin) return;
  void *on_unload = find_symbol(as_pointer(handle), "JNI_OnUnload");
  if (on_unload) try_call(jni_call_on_unload, on_unload);
  close_library(as_pointer(handle));
}
NATIVE(LIBRARIES, "unload", "(" STRING_TYPE "ZJ)V", unload, 0);

static jboolean load_raw(Object *library, Object *name) {
  ROOT(library);
  SCOPED_ARENA(arena);
  void *handle = open_library(platform_text(&arena, name));
  FIELD_AT(jlong, library, FIELD(RAW_LIBRARY, "handle")) = as_address(handle);
  return handle != NULL;
}
NATIVE(RAW_LIBRARIES, "load0", "(L" RAW_LIBRARY ";" STRING_TYPE ")Z", load_raw, 0);

static void unload_raw(Object *, jlong handle) { close_library(as_pointer(handle)); }
NATIVE(RAW_LIBRARIES, "unload0", "(" STRING_TYPE "J)V", unload_raw, 0);

// libm brings libc with it. Where the executable has its own copy of one of their variables, that is the one in use.
static void *find_system_symbol(const char *name) {
  require_dynamic_linker(name);
  crash_reports_start();
  void *libraries = BLOCKING(dlopen(LIBM_SO, RTLD_LAZY | RTLD_NODELETE));
  void *symbol = libraries ? find_symbol(libraries, name) : NULL;
  return symbol ? find_symbol(RTLD_DEFAULT, name) ?: symbol : NULL;
}

static jlong find_entry(jlong handle, Object *name) {
  if (handle == BUILTIN_HANDLE) return 0;
  SCOPED_ARENA(arena);
  const char *text = string_to_utf8(&arena, name);
  return as_address(handle == SYSTEM_HANDLE ? find_system_symbol(text) : find_symbol(as_pointer(handle), text));
}
NATIVE("jdk/internal/loader/NativeLibrary", "findEntry0", "(J" STRING_TYPE ")J", find_entry, 0);
