// The JNI functions for classes and for objects of any class.
#include "runtime/class/loader.h"
#include "runtime/class/module.h"
#include "runtime/interp/call.h"
#include "runtime/jni/functions.h"
#include "runtime/stack/throw.h"
#include "runtime/stack/walk.h"

#include <string.h>

#define LIBRARIES "jdk/internal/loader/NativeLibraries"

jclass jni_DefineClass(JNIEnv *, const char *name, jobject loader, const jbyte *bytes, jsize size) {
  JNI_ENTRY_OR_RETURN(NULL);
  ClassDefinition definition = {.loader = loader_of(jni_object(loader)),
                                .name = name,
                                .bytes = {(const uint8_t *)bytes, bytes && size > 0 ? (size_t)size : 0}};
  return jni_local(class_mirror(class_define(&definition)));
}

static bool take_owner(const JavaFrame *frame, void *owner) {
  *(Class **)owner = frame->owner;
  return false;
}

// That of the running native method, or of the class that is loading the library. Without either, the system loader.
static Loader *context_loader(void) {
  Class *caller = NULL;
  stack_walk(current_thread, take_owner, &caller);
  if (caller == CLASS(LIBRARIES)) {
    Object *loading = call_java(METHOD(LIBRARIES, "getFromClass", "()Ljava/lang/Class;")).l;
    caller = loading ? mirror_class(loading) : NULL;
  }
  if (caller) return caller->loader;
  return loader_of(call_java(METHOD("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;")).l);
}

// Like HotSpot, this also takes a class's descriptor in place of its name.
jclass jni_FindClass(JNIEnv *, const char *name) {
  JNI_ENTRY_OR_RETURN(NULL);
  if (!name) throw_new("java/lang/NoClassDefFoundError", "No class name given");
  bool is_descriptor = name[0] == 'L' && strchr(name, ';') == name + strlen(name) - 1;
  Class *class = is_descriptor ? class_load_type(context_loader(), name) : class_load(context_loader(), name);
  jclass result = jni_local(class_mirror(class));
  class_initialize(class_base_element(class));
  return result;
}

jclass jni_GetSuperclass(JNIEnv *, jclass reference) {
  JNI_ENTRY();
  const Class *class = jni_class(reference);
  return class->super && !class_is_interface(class) ? jni_local(class_mirror(class->super)) : NULL;
}

jboolean jni_IsAssignableFrom(JNIEnv *, jclass from, jclass to) {
  JNI_ENTRY();
  return class_is_subtype(jni_class(from), jni_class(to));
}

jobject jni_GetModule(JNIEnv *, jclass class) {
  JNI_ENTRY_OR_RETURN(NULL);
  Object *mirror = jni_object(class);
  if (!mirror) throw_new("java/lang/NullPointerException", "class is null");
  if (object_class(mirror) != CLASS("java/lang/Class"))
    throw_new("java/lang/IllegalArgumentException", "Invalid class");
  return jni_local(class_module(mirror_class(mirror)));
}

jobject jni_AllocObject(JNIEnv *, jclass class) {
  JNI_ENTRY_OR_RETURN(NULL);
  return jni_local(jni_reflection.allocate_instance(jni_class(class)));
}

jclass jni_GetObjectClass(JNIEnv *, jobject object) {
  JNI_ENTRY();
  return jni_local(class_mirror(object_class(jni_required(jni_object(object), "object"))));
}

jboolean jni_IsInstanceOf(JNIEnv *, jobject reference, jclass class) {
  JNI_ENTRY();
  const Object *object = jni_object(reference);
  return !object || object_is_instance(object, jni_class(class));
}

jboolean jni_IsVirtualThread(JNIEnv *, jobject thread) {
  JNI_ENTRY();
  return object_is_instance(jni_object(thread), CLASS("java/lang/BaseVirtualThread"));
}
