// The JNI functions for the pending exception.
#include "runtime/class/names.h"
#include "runtime/class/resolve.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/jni/functions.h"
#include "runtime/stack/throw.h"

jint jni_Throw(JNIEnv *, jthrowable exception) {
  JNI_ENTRY();
  jni_thread()->pending = jni_required(jni_object(exception), "exception");
  return JNI_OK;
}

// As in HotSpot, this succeeds even if what becomes pending is the failure to make the exception.
jint jni_ThrowNew(JNIEnv *, jclass reference, const char *message) {
  JNI_ENTRY_OR_RETURN(JNI_OK);
  Class *class = jni_class(reference);
  Object *exception = jni_reflection.allocate_instance(class);
  ROOT(exception);
  const char *descriptor = message ? "(Ljava/lang/String;)V" : "()V";
  Method *constructor = class_declared_method(class, "<init>", descriptor);
  if (!constructor) {
    SCOPED_ARENA(arena);
    throw_new("java/lang/NoSuchMethodError", "%s: method '%s' not found", class_external_name(&arena, class),
              signature_describe(&arena, NULL, "<init>", descriptor));
  }
  Object *text = string_new(message);
  call_method(constructor, (Value[]){{.l = exception}, {.l = text}});
  jni_thread()->pending = exception;
  return JNI_OK;
}

jthrowable jni_ExceptionOccurred(JNIEnv *env) {
  if (!jni_ExceptionCheck(env)) return NULL;
  JNI_ENTRY();
  return jni_local(jni_thread()->pending);
}

// A collection may change the pointer meanwhile, but not whether it is null.
jboolean jni_ExceptionCheck(JNIEnv *env) {
  return __atomic_load_n(&((JniThread *)env)->pending, __ATOMIC_RELAXED) != NULL;
}

void jni_ExceptionClear(JNIEnv *) {
  JNI_ENTRY();
  jni_thread()->pending = NULL;
}

static void print_exception(void *exception) {
  SCOPED_ARENA(arena);
  const Object *name = get_ref(current_thread->java_thread, FIELD("java/lang/Thread", "name"));
  fprintf(stderr, "Exception in thread \"%s\" ", string_to_utf8(&arena, name));
  call_java(METHOD("java/lang/Throwable", "printStackTrace", "()V"), exception);
}

void jni_ExceptionDescribe(JNIEnv *) {
  JNI_ENTRY();
  Object *exception = jni_thread()->pending;
  jni_thread()->pending = NULL;
  if (exception) try_call(print_exception, exception);
}

void jni_FatalError(JNIEnv *, const char *message) {
  JNI_ENTRY();
  foreign_fatal("%s", message);
}
