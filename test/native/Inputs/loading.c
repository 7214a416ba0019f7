// The library of loading.java. With an ANSWER of 0 it wants a JNI version that does not exist, and below that it
// throws.
#include <jni.h>

#define JNI(name, ...) (*env)->name(env __VA_OPT__(, ) __VA_ARGS__)

static jint answer(JNIEnv *env, jclass class) { return ANSWER; }

// Finds Plugin through the loader of the class that loads the library.
JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *) {
  JNIEnv *env;
  (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
  if (ANSWER == 0) return 0x12345;
  if (ANSWER < 0)
    JNI(ThrowNew, JNI(FindClass, "java/lang/IllegalStateException"), "refused");
  else if (ANSWER < 3)
    JNI(RegisterNatives, JNI(FindClass, "Plugin"), &(JNINativeMethod){"answer", "()I", answer}, 1);
  return JNI_VERSION_21;
}

JNIEXPORT void JNI_OnUnload(JavaVM *vm, void *) {
  JNIEnv *env;
  (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
  jclass main = JNI(FindClass, "Loading");
  JNI(SetStaticIntField, main, JNI(GetStaticFieldID, main, "unloaded", "I"), ANSWER);
}

JNIEXPORT void Java_Loading_misuse(JNIEnv *env, jclass class) {
  JNI(ThrowNew, JNI(FindClass, "java/io/IOException"), "described");
  JNI(ExceptionDescribe);
  JNI(GetArrayLength, NULL);
}
