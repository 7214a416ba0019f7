// What serialization needs to know about a class and reflection does not show.
#include "runtime/class/class.h"
#include "runtime/class/native.h"

// The JDK looks the initialiser up through JNI, which runs it.
static jboolean has_static_initializer(Object *mirror) {
  Class *class = mirror_class(mirror);
  class_initialize(class);
  return (class->flags & CLASS_HAS_INITIALIZER) != 0;
}

NATIVE_NOTHING("java/io/ObjectStreamClass", "initNative");
NATIVE("java/io/ObjectStreamClass", "hasStaticInitializer", "(Ljava/lang/Class;)Z", has_static_initializer, 0);
