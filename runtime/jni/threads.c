// The invocation interface, which attaches foreign threads, and the JNI functions for monitors.
#include "runtime/thread/threads.h"

#include "runtime/jni/functions.h"
#include "runtime/stack/throw.h"
#include "runtime/thread/monitor.h"

#include <pthread.h>

bool jni_supports_version(jint version) {
  static const jint versions[] = {JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                                  JNI_VERSION_1_8, JNI_VERSION_9,   JNI_VERSION_10,  JNI_VERSION_19,
                                  JNI_VERSION_20,  JNI_VERSION_21,  JNI_VERSION_24};
  for (size_t i = 0; i < COUNT_OF(versions); i++)
    if (versions[i] == version) return true;
  return false;
}

jint jni_GetVersion(JNIEnv *) { return JNI_VERSION_24; }

jint jni_GetJavaVM(JNIEnv *, JavaVM **vm) {
  *vm = &jni_vm;
  return JNI_OK;
}

jint jni_MonitorEnter(JNIEnv *, jobject reference) {
  JNI_ENTRY_OR_RETURN(JNI_ERR);
  if (!jni_object(reference)) throw_new("java/lang/NullPointerException", NULL);
  monitor_enter_unstructured(jni_object(reference));
  VECTOR_PUSH(&jni_thread()->monitors, jni_object(reference));
  return JNI_OK;
}

// Only a monitor that MonitorEnter took can be left: compiled code counts on holding its own.
jint jni_MonitorExit(JNIEnv *, jobject reference) {
  JNI_ENTRY_OR_RETURN(JNI_ERR);
  Object *object = jni_object(reference);
  if (!object) throw_new("java/lang/NullPointerException", NULL);
  JniThread *jni = jni_thread();
  VECTOR_EACH (held, &jni->monitors) {
    if (*held != object) continue;
    *held = jni->monitors.items[--jni->monitors.count];
    monitor_exit(object);
    return JNI_OK;
  }
  throw_not_monitor_owner();
}

static jint get_env(JavaVM *, void **env, jint version) {
  *env = current_thread && jni_supports_version(version) ? &jni_thread()->functions : NULL;
  if (!current_thread) return JNI_EDETACHED;
  return *env ? JNI_OK : JNI_EVERSION;
}

static void create_thread_object(void *context) {
  const JavaVMAttachArgs *arguments = context;
  thread_create_attached_object(jni_object(arguments->group), arguments->name);
}

static bool has_thread_object(const JavaVMAttachArgs *arguments) {
  FOREIGN_ENTRY();
  return !try_call(create_thread_object, (void *)arguments);
}

static bool attach_new(const JavaVMAttachArgs *arguments, bool daemon) {
  thread_attach(daemon);
  if (has_thread_object(arguments && jni_supports_version(arguments->version) ? arguments : &(JavaVMAttachArgs){0}))
    return true;
  thread_detach();
  return false;
}

static jint attach(void **env, void *arguments, bool daemon) {
  *env = current_thread || attach_new(arguments, daemon) ? &jni_thread()->functions : NULL;
  return *env ? JNI_OK : JNI_ERR;
}

static jint attach_user(JavaVM *, void **env, void *arguments) { return attach(env, arguments, false); }
static jint attach_daemon(JavaVM *, void **env, void *arguments) { return attach(env, arguments, true); }

static void end_thread_object(void) {
  FOREIGN_ENTRY();
  Object *uncaught = jni_thread()->pending;
  jni_thread()->pending = NULL;
  thread_end_object(uncaught);
}

static jint detach(JavaVM *) {
  if (!current_thread) return JNI_OK;
  bool is_called_from_java = current_thread->last_frame != NULL;
  if (is_called_from_java) return JNI_ERR;
  end_thread_object();
  thread_detach();
  return JNI_OK;
}

// The launcher owns the VM, and ends it.
static jint refuse_to_destroy(JavaVM *) { return JNI_ERR; }

JavaVM jni_vm = &(const struct JNIInvokeInterface_){.DestroyJavaVM = refuse_to_destroy,
                                                    .AttachCurrentThread = attach_user,
                                                    .DetachCurrentThread = detach,
                                                    .GetEnv = get_env,
                                                    .AttachCurrentThreadAsDaemon = attach_daemon};

static pthread_key_t detach_key;

static void detach_at_exit(void *) { detach(&jni_vm); }
static void create_detach_key(void) { pthread_key_create(&detach_key, detach_at_exit); }

bool foreign_attach_until_exit(void) {
  if (LIKELY(current_thread)) return true;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, create_detach_key);
  pthread_setspecific(detach_key, &jni_vm);
  return attach_new(NULL, true);
}

// Binaries export these three.

jint JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count) {
  if (count) *count = 1;
  if (capacity > 0) *vms = &jni_vm;
  return JNI_OK;
}

jint JNI_CreateJavaVM(JavaVM **, void **, void *) { return JNI_EEXIST; }

jint JNI_GetDefaultJavaVMInitArgs(void *args) {
  jint version = ((const JavaVMInitArgs *)args)->version;
  return jni_supports_version(version) && version != JNI_VERSION_1_1 ? JNI_OK : JNI_ERR;
}
