// The loaders of the image have no class path objects, and most programs never need one: the VM finds their
// classes itself. Every use of such an object asks hasClassPath first, which is where it is made.
#include "runtime/class/native.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/vm/image.h"

#define LOADER "jdk/internal/loader/BuiltinClassLoader"

// The loader is in the image, so it does not move.
static bool open_class_path(Object *loader, const char *property, bool is_boot) {
  Object *key = string_new(property);
  Object *paths =
      call_java(METHOD("jdk/internal/misc/VM", "getSavedProperty", "(Ljava/lang/String;)Ljava/lang/String;"), key).l;
  if (!paths) return false;
  Object *class_path =
      new_object(METHOD("jdk/internal/loader/URLClassPath", "<init>", "(Ljava/lang/String;Z)V"), paths, is_boot);
  Ref *slot = &FIELD_AT(Ref, loader, FIELD(LOADER, "ucp")), none = 0;
  __atomic_compare_exchange_n(slot, &none, ref_encode(class_path), false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  *card_of(slot) = CARD_DIRTY;
  return true;
}

static jboolean has_class_path(Object *loader) {
  if (get_ref(loader, FIELD(LOADER, "ucp"))) return true;
  if (!vm_image) return false;
  if (ref_encode(loader) == vm_roots.loaders[LOADER_APP]) return open_class_path(loader, "java.class.path", false);
  return ref_encode(loader) != vm_roots.loaders[LOADER_PLATFORM] &&
         open_class_path(loader, "jdk.boot.class.path.append", true);
}

NATIVE(LOADER, "hasClassPath", "()Z", has_class_path, NATIVE_REPLACES);
