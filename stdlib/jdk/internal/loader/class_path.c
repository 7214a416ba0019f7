// The application loader of the image has no class path object, and most programs never need one: the VM finds their
// classes itself. Every use of that object asks hasClassPath first, which is where it is made.
#include "runtime/class/native.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/vm/image.h"

#define LOADER "jdk/internal/loader/BuiltinClassLoader"

// The loader is in the image, so it does not move.
static void open_class_path(Object *loader) {
  Object *key = string_new("java.class.path");
  Object *paths =
      call_java(METHOD("jdk/internal/misc/VM", "getSavedProperty", "(Ljava/lang/String;)Ljava/lang/String;"), key).l;
  Object *class_path =
      new_object(METHOD("jdk/internal/loader/URLClassPath", "<init>", "(Ljava/lang/String;Z)V"), paths, false);
  Ref *slot = &FIELD_AT(Ref, loader, FIELD(LOADER, "ucp")), none = 0;
  __atomic_compare_exchange_n(slot, &none, ref_encode(class_path), false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  *card_of(slot) = CARD_DIRTY;
}

static jboolean has_class_path(Object *loader) {
  if (get_ref(loader, FIELD(LOADER, "ucp"))) return true;
  if (!vm_image || ref_encode(loader) != vm_roots.loaders[LOADER_APP]) return false;
  open_class_path(loader);
  return true;
}

NATIVE(LOADER, "hasClassPath", "()Z", has_class_path, NATIVE_REPLACES);
