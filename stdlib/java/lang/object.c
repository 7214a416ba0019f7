// The natives of Object, and those of System that work on any object.
#include "runtime/class/known.h"
#include "runtime/class/native.h"
#include "runtime/heap/heap.h"
#include "runtime/stack/throw.h"
#include "runtime/thread/monitor.h"

#define OBJECT "java/lang/Object"

static Object *get_class(Object *object) { return class_mirror(object_class(object)); }
NATIVE(OBJECT, "getClass", "()Ljava/lang/Class;", get_class, NATIVE_LEAF | NATIVE_PURE);

NATIVE(OBJECT, "hashCode", "()I", object_identity_hash, NATIVE_LEAF | NATIVE_PURE);

static Object *clone_object(Object *object) {
  const Class *class = object_class(object);
  if (!class_is_array(class) && !class_interface_slots(class, CLASS("java/lang/Cloneable"))) {
    SCOPED_ARENA(arena);
    throw_new("java/lang/CloneNotSupportedException", "%s", class_external_name(&arena, class));
  }
  return heap_clone(object);
}
NATIVE(OBJECT, "clone", "()Ljava/lang/Object;", clone_object, NATIVE_PURE);

static void notify_one(Object *object) { monitor_notify(object, false); }
static void notify_all(Object *object) { monitor_notify(object, true); }
NATIVE(OBJECT, "notify", "()V", notify_one, NATIVE_PURE);
NATIVE(OBJECT, "notifyAll", "()V", notify_all, NATIVE_PURE);
NATIVE(OBJECT, "wait0", "(J)V", monitor_wait, 0);

static jint identity_hash_code(Object *object) { return object ? object_identity_hash(object) : 0; }
NATIVE("java/lang/System", "identityHashCode", "(Ljava/lang/Object;)I", identity_hash_code, NATIVE_LEAF | NATIVE_PURE);

NATIVE("java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", array_copy, NATIVE_PURE);
