// What the library asks about the VM and its process.
#include "runtime/class/known.h"
#include "runtime/class/loader.h"
#include "runtime/class/native.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/stack/records.h"
#include "runtime/stack/walk.h"
#include "runtime/vm/options.h"

#include <unistd.h>

#define VM "jdk/internal/misc/VM"

NATIVE_NOTHING(VM, "initialize");

// The JDK's method also asks for the heap's limit, which takes reading the control groups' files. DirectMemory waits
// with that until there is a direct buffer.
static void save_properties(Object *properties) {
  set_ref(class_mirror(CLASS(VM)), FIELD(VM, "savedProps"), properties);
}
NATIVE(VM, "saveProperties", "(Ljava/util/Map;)V", save_properties, NATIVE_REPLACES | NATIVE_LEAF);
REPLACE(VM, "maxDirectMemory", "()J", "jdk/internal/misc/DirectMemory");
REPLACE(VM, "isDirectMemoryPageAligned", "()Z", "jdk/internal/misc/DirectMemory");

static jlong user_id(void) { return getuid(); }
static jlong effective_user_id(void) { return geteuid(); }
static jlong group_id(void) { return getgid(); }
static jlong effective_group_id(void) { return getegid(); }
NATIVE(VM, "getuid", "()J", user_id, NATIVE_LEAF);
NATIVE(VM, "geteuid", "()J", effective_user_id, NATIVE_LEAF);
NATIVE(VM, "getgid", "()J", group_id, NATIVE_LEAF);
NATIVE(VM, "getegid", "()J", effective_group_id, NATIVE_LEAF);

static bool find_user_loader(const JavaFrame *frame, void *found) {
  BuiltinLoader kind = loader_kind(frame->owner->loader);
  if (kind == LOADER_BOOT || kind == LOADER_PLATFORM) return true;
  *(Object **)found = loader_object(frame->owner->loader);
  return false;
}

static Object *latest_user_loader(void) {
  Object *loader = NULL;
  stack_walk(current_thread, find_user_loader, (void *)&loader);
  return loader;
}
NATIVE(VM, "latestUserDefinedLoader0", "()Ljava/lang/ClassLoader;", latest_user_loader, 0);

static RefArray *runtime_arguments(void) {
  RefArray *arguments = heap_new_array(CLASS("[Ljava/lang/String;"), (jint)vm_options.arguments.count);
  ROOT(arguments);
  for (jint i = 0; i < arguments->length; i++) {
    Object *argument = string_new(vm_options.arguments.items[i]);
    array_set(arguments, i, argument);
  }
  return arguments;
}
NATIVE(VM, "getRuntimeArguments", "()[Ljava/lang/String;", runtime_arguments, 0);

static jboolean is_preview_enabled(void) { return vm_options.enable_preview; }
NATIVE("jdk/internal/misc/PreviewFeatures", "isPreviewEnabled", "()Z", is_preview_enabled, NATIVE_LEAF);

// Foreign calls can only go through the library's fallback linker: the specialised ones need generated machine code.
static jboolean has_specialised_linker(void) { return false; }
NATIVE("jdk/internal/vm/ForeignLinkerSupport", "isSupported0", "()Z", has_specialised_linker,
       NATIVE_LEAF | NATIVE_PURE);
