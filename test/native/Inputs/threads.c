// The natives of threads.java.
#include <jni.h>
#include <pthread.h>
#include <semaphore.h>

#define NATIVE(type, name, ...) JNIEXPORT type Java_Threads_##name(JNIEnv *env, jclass class __VA_OPT__(, ) __VA_ARGS__)
#define JNI(name, ...) (*env)->name(env __VA_OPT__(, ) __VA_ARGS__)

static JavaVM *vm;

JNIEXPORT jint JNI_OnLoad(JavaVM *given, void *) {
  jsize count;
  return JNI_GetCreatedJavaVMs(&vm, 1, &count) == JNI_OK && count == 1 && vm == given ? JNI_VERSION_1_8 : 0;
}

typedef struct {
  pthread_t id;
  jobject task, group;
  bool daemon;
  int failures;
} Worker;

// Attaches several times. Each time it leaves a monitor held, and whatever the task throws pending.
static void *work(void *context) {
  Worker *worker = context;
  for (int round = 0; round < 3; round++) {
    JNIEnv *env, *again;
    worker->failures += (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6) != JNI_EDETACHED;
    JavaVMAttachArgs arguments = {JNI_VERSION_1_2, "from C", worker->group};
    worker->failures += (worker->daemon ? (*vm)->AttachCurrentThreadAsDaemon : (*vm)->AttachCurrentThread)(
                            vm, (void **)&env, worker->group ? &arguments : NULL) != JNI_OK;
    worker->failures += (*vm)->AttachCurrentThread(vm, (void **)&again, NULL) != JNI_OK || again != env;
    worker->failures += !JNI(FindClass, "Threads");
    jobject local = JNI(NewLocalRef, worker->task);
    jmethodID run = JNI(GetMethodID, JNI(FindClass, "java/lang/Runnable"), "run", "()V");
    JNI(CallVoidMethod, local, run);
    if (!JNI(ExceptionCheck)) worker->failures += JNI(MonitorEnter, local) != JNI_OK;
    worker->failures += (*vm)->DetachCurrentThread(vm) != JNI_OK;
  }
  return NULL;
}

NATIVE(jint, runOnForeignThreads, jint count, jobject task, jobject group, jboolean daemon) {
  Worker workers[count];
  for (int i = 0; i < count; i++) {
    workers[i] = (Worker){.task = JNI(NewGlobalRef, task), .group = JNI(NewGlobalRef, group), .daemon = daemon};
    pthread_create(&workers[i].id, NULL, work, &workers[i]);
  }
  int failures = 0;
  for (int i = 0; i < count; i++) {
    pthread_join(workers[i].id, NULL);
    failures += workers[i].failures;
    JNI(DeleteGlobalRef, workers[i].task);
    JNI(DeleteGlobalRef, workers[i].group);
  }
  return failures;
}

NATIVE(jint, detach) { return (*vm)->DetachCurrentThread(vm); }
NATIVE(jint, getEnv, jint version) { return (*vm)->GetEnv(vm, (void **)&env, version); }

NATIVE(void, addCritically, jintArray to, jintArray from) {
  jsize length = JNI(GetArrayLength, to);
  volatile jint *target = JNI(GetPrimitiveArrayCritical, to, NULL),
                *source = JNI(GetPrimitiveArrayCritical, from, NULL);
  for (jsize i = 0; i < length; i++) target[i] += source[i];
  JNI(ReleasePrimitiveArrayCritical, from, (void *)source, JNI_ABORT);
  JNI(ReleasePrimitiveArrayCritical, to, (void *)target, 0);
}

static sem_t gate;
__attribute__((constructor)) static void make_gate(void) { sem_init(&gate, 0, 0); }

NATIVE(jobject, waitInC, jobject object) {
  while (sem_wait(&gate)) continue;
  return object;
}
NATIVE(void, wake) { sem_post(&gate); }
