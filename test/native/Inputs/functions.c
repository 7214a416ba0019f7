// The natives of functions.java.
#include <jni.h>
#include <stdlib.h>
#include <string.h>

#define NATIVE(type, name, ...) \
  JNIEXPORT type Java_Functions_##name(JNIEnv *env, jclass class __VA_OPT__(, ) __VA_ARGS__)
#define JNI(name, ...) (*env)->name(env __VA_OPT__(, ) __VA_ARGS__)

static void say(JNIEnv *env, const char *format, ...) {
  char text[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  jthrowable thrown = JNI(ExceptionOccurred);
  JNI(ExceptionClear);
  jclass class = JNI(FindClass, "Functions");
  JNI(CallStaticVoidMethod, class, JNI(GetStaticMethodID, class, "say", "(Ljava/lang/String;Ljava/lang/Object;)V"),
      JNI(NewStringUTF, text), thrown);
}

static void collect(JNIEnv *env) {
  jclass system = JNI(FindClass, "java/lang/System");
  JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
}

NATIVE(jstring, many, jboolean z, jbyte b, jchar c, jshort s, jint i, jlong j, jfloat f, jdouble d, jstring text,
       jobject nothing, jdouble d2, jdouble d3, jdouble d4, jdouble d5, jdouble d6, jdouble d7, jfloat last,
       jbyte end) {
  collect(env);
  say(env, "%d %d %d %d %d %ld %g %g %d %g %g %d", z, b, c, s, i, j, f, d, !nothing, d2 + d3 + d4 + d5 + d6 + d7, last,
      end);
  return text;
}

// The bits above a narrow result are undefined.
NATIVE(jlong, asBoolean, jlong bits) { return bits; }
NATIVE(jlong, asByte, jlong bits) { return bits; }
NATIVE(jlong, asChar, jlong bits) { return bits; }
NATIVE(jfloat, half, jfloat value) { return value / 2; }

NATIVE(jint, overloaded__I, jint value) { return 1; }
NATIVE(jint, overloaded___3_3Ljava_lang_String_2J, jobject strings, jlong value) { return 2; }
NATIVE(jint, under_1score_00024_000e9) { return 3; }
NATIVE(jint, 00024Inner_nested) { return 4; }

NATIVE(jboolean, holdsLock) {
  jclass thread = JNI(FindClass, "java/lang/Thread");
  return JNI(CallStaticBooleanMethod, thread, JNI(GetStaticMethodID, thread, "holdsLock", "(Ljava/lang/Object;)Z"),
             class);
}

#define EACH_TYPE(X)           \
  X(Boolean, jboolean, z, "Z") \
  X(Byte, jbyte, b, "B")       \
  X(Char, jchar, c, "C")       \
  X(Short, jshort, s, "S")     \
  X(Int, jint, i, "I")         \
  X(Long, jlong, j, "J")       \
  X(Float, jfloat, f, "F")     \
  X(Double, jdouble, d, "D")

#define WITH_LIST(Type, type, member, letter)                                              \
  static type call_##member(JNIEnv *env, jobject object, jclass base, jmethodID id, ...) { \
    va_list list;                                                                          \
    va_start(list, id);                                                                    \
    type result = !object ? JNI(CallStatic##Type##MethodV, base, id, list)                 \
                  : base  ? JNI(CallNonvirtual##Type##MethodV, object, base, id, list)     \
                          : JNI(Call##Type##MethodV, object, id, list);                    \
    va_end(list);                                                                          \
    return result;                                                                         \
  }
EACH_TYPE(WITH_LIST)

// Passes each instance field through the nine kinds of call, to the static field, and through an array.
NATIVE(void, everyType, jobject object, jclass base){
#define EXERCISE(Type, type, member, letter)                                                                 \
  {                                                                                                          \
    jfieldID field = JNI(GetFieldID, JNI(GetObjectClass, object), #member, letter);                          \
    jmethodID next = JNI(GetMethodID, base, "next", "(" letter ")" letter);                                  \
    jmethodID same = JNI(GetStaticMethodID, base, "same", "(" letter ")" letter);                            \
    type value = JNI(Get##Type##Field, object, field);                                                       \
    jvalue argument;                                                                                         \
    memset(&argument, 0x5A, sizeof argument);                                                                \
    argument.member = value;                                                                                 \
    type results[] = {JNI(Call##Type##Method, object, next, value),                                          \
                      JNI(Call##Type##MethodA, object, next, &argument),                                     \
                      call_##member(env, object, NULL, next, value),                                         \
                      JNI(CallNonvirtual##Type##Method, object, base, next, value),                          \
                      JNI(CallNonvirtual##Type##MethodA, object, base, next, &argument),                     \
                      call_##member(env, object, base, next, value),                                         \
                      JNI(CallStatic##Type##Method, base, same, value),                                      \
                      JNI(CallStatic##Type##MethodA, base, same, &argument),                                 \
                      call_##member(env, NULL, base, same, value)};                                          \
    jfieldID shared = JNI(GetStaticFieldID, base, "static_" #member, letter);                                \
    JNI(SetStatic##Type##Field, base, shared, results[0]);                                                   \
    JNI(Set##Type##Field, object, field, JNI(GetStatic##Type##Field, base, shared));                         \
    jarray array = JNI(New##Type##Array, 12);                                                                \
    JNI(Set##Type##ArrayRegion, array, 1, 9, results);                                                       \
    type *elements = JNI(Get##Type##ArrayElements, array, NULL);                                             \
    elements[10] = elements[1];                                                                              \
    JNI(Release##Type##ArrayElements, array, elements, JNI_COMMIT);                                          \
    elements[11] = elements[1];                                                                              \
    JNI(Release##Type##ArrayElements, array, elements, JNI_ABORT);                                           \
    elements = JNI(Get##Type##ArrayElements, array, NULL);                                                   \
    JNI(Get##Type##ArrayRegion, array, 9, 1, elements);                                                      \
    JNI(Release##Type##ArrayElements, array, elements, 0);                                                   \
    JNI(CallStaticVoidMethod, class, JNI(GetStaticMethodID, class, "show", "(Ljava/lang/Object;)V"), array); \
  }
    EACH_TYPE(EXERCISE)}

NATIVE(jobjectArray, objects, jclass base) {
  jobjectArray made = JNI(NewObjectArray, 7, JNI(FindClass, "Ljava/lang/Object;"), JNI(NewStringUTF, "initial"));
  jclass string = JNI(FindClass, "java/lang/String");
  jmethodID repeat = JNI(GetMethodID, string, "repeat", "(I)Ljava/lang/String;");
  jobject twice = JNI(CallObjectMethod, JNI(GetObjectArrayElement, made, 6), repeat, 2);
  JNI(SetObjectArrayElement, made, 0,
      JNI(NewObjectA, string, JNI(GetMethodID, string, "<init>", "(Ljava/lang/String;)V"), &(jvalue){.l = twice}));
  JNI(SetObjectArrayElement, made, 1, JNI(AllocObject, base));
  jobject constructed = JNI(NewObject, base, JNI(GetMethodID, base, "<init>", "()V"));
  JNI(SetObjectField, constructed, JNI(GetFieldID, base, "l", "Ljava/lang/Object;"), twice);
  JNI(SetObjectArrayElement, made, 2, constructed);
  jclass sequence = JNI(FindClass, "java/lang/CharSequence");
  jmethodID part = JNI(GetMethodID, sequence, "subSequence", "(II)Ljava/lang/CharSequence;");
  JNI(SetObjectArrayElement, made, 3, JNI(CallObjectMethod, twice, part, 5, 9));
  JNI(SetObjectArrayElement, made, 4, JNI(GetModule, string));
  jfieldID order = JNI(GetStaticFieldID, string, "CASE_INSENSITIVE_ORDER", "Ljava/util/Comparator;");
  JNI(SetObjectArrayElement, made, 5, JNI(GetObjectClass, JNI(GetStaticObjectField, string, order)));
  say(env, "types %d %d %d %d %d %d %x", JNI(IsAssignableFrom, string, sequence),
      JNI(IsAssignableFrom, sequence, string), JNI(IsInstanceOf, NULL, string), JNI(IsInstanceOf, made, string),
      !JNI(GetSuperclass, sequence),
      JNI(IsSameObject, JNI(GetSuperclass, JNI(FindClass, "[[I")), JNI(GetSuperclass, string)), JNI(GetVersion));
  return made;
}

NATIVE(jobject, sameMethod, jobject method) {
  return JNI(ToReflectedMethod, class, JNI(FromReflectedMethod, method), false);
}
NATIVE(jobject, sameField, jobject field) { return JNI(ToReflectedField, class, JNI(FromReflectedField, field), true); }
NATIVE(jboolean, isVirtual, jobject thread) { return JNI(IsVirtualThread, thread); }

NATIVE(jclass, define, jobject loader, jbyteArray bytes) {
  jbyte *data = JNI(GetByteArrayElements, bytes, NULL);
  jclass defined = JNI(DefineClass, NULL, loader, data, JNI(GetArrayLength, bytes));
  JNI(ReleaseByteArrayElements, bytes, data, JNI_ABORT);
  return defined;
}

NATIVE(jstring, strings, jstring string) {
  jsize length = JNI(GetStringLength, string);
  const char *text = JNI(GetStringUTFChars, string, NULL);
  char part[16];
  memset(part, '?', sizeof part);
  JNI(GetStringUTFRegion, string, 1, length - 1, part);
  say(env, "%d %d %ld %s %s", length, JNI(GetStringUTFLength, string), JNI(GetStringUTFLengthAsLong, string), text,
      part);
  JNI(ReleaseStringUTFChars, string, text);
  jchar copy[16];
  JNI(GetStringRegion, string, 0, length, copy);
  const jchar *chars = JNI(GetStringChars, string, NULL), *critical = JNI(GetStringCritical, string, NULL);
  copy[length] = chars[0];
  copy[length + 1] = critical[length - 1];
  JNI(ReleaseStringCritical, string, critical);
  JNI(ReleaseStringChars, string, chars);
  return JNI(NewString, copy, length + 2);
}

NATIVE(jobject, buffers, jobject direct, jobject plain) {
  char *address = JNI(GetDirectBufferAddress, direct);
  say(env, "buffers %ld %ld %d", JNI(GetDirectBufferCapacity, direct), JNI(GetDirectBufferCapacity, plain),
      !JNI(GetDirectBufferAddress, plain));
  address[2] = 42;
  return JNI(NewDirectByteBuffer, address + 2, 3);
}

NATIVE(void, references, jobject argument) {
  jobject local = JNI(NewStringUTF, "kept"), dropped = JNI(NewStringUTF, "dropped");
  jobject global = JNI(NewGlobalRef, local), weak = JNI(NewWeakGlobalRef, local),
          dying = JNI(NewWeakGlobalRef, dropped);
  say(env, "kinds %d %d %d %d %d", JNI(GetObjectRefType, local), JNI(GetObjectRefType, argument),
      JNI(GetObjectRefType, global), JNI(GetObjectRefType, weak), JNI(GetObjectRefType, NULL));
  JNI(DeleteLocalRef, local);
  JNI(DeleteLocalRef, dropped);
  JNI(DeleteLocalRef, argument);
  JNI(PushLocalFrame, 4);
  jweak framed = JNI(NewWeakGlobalRef, JNI(NewIntArray, 1));
  jobject survivor = JNI(PopLocalFrame, JNI(NewIntArray, 7));
  collect(env);
  say(env, "after a collection %d %d %d %d %d", JNI(IsSameObject, weak, global), JNI(IsSameObject, dying, NULL),
      !JNI(NewLocalRef, dying), JNI(IsSameObject, framed, NULL), JNI(GetArrayLength, survivor));
  JNI(DeleteGlobalRef, global);
  collect(env);
  say(env, "without the global one %d, capacity %d %d", JNI(IsSameObject, weak, NULL), JNI(EnsureLocalCapacity, 1000),
      JNI(EnsureLocalCapacity, -1));
  JNI(DeleteWeakGlobalRef, weak);

  // Slots are reused in a random order, and no live one is.
  enum { COUNT = 300 };
  jobject arrays[COUNT] = {0};
  unsigned seed = 1;
  for (int round = 0; round < 10 * COUNT; round++) {
    int i = rand_r(&seed) % COUNT;
    JNI(DeleteLocalRef, arrays[i]);
    arrays[i] = JNI(NewByteArray, i);
  }
  int wrong = 0;
  for (int i = 0; i < COUNT; i++) wrong += arrays[i] && JNI(GetArrayLength, arrays[i]) != i;
  say(env, "wrong references %d", wrong);
  JNI(PushLocalFrame, 4); // The return pops it.
}

static jint registered(JNIEnv *env, jclass class) { return 2; }
NATIVE(jint, replaceable) { return 1; }
NATIVE(jint, register, jboolean on) {
  return on ? JNI(RegisterNatives, class, &(JNINativeMethod){"replaceable", "()I", registered}, 1)
            : JNI(UnregisterNatives, class);
}

NATIVE(void, errors, jclass base) {
  jclass string = JNI(FindClass, "java/lang/String"), number = JNI(FindClass, "java/lang/Number");
  jobject text = JNI(NewStringUTF, "text"), ints = JNI(NewIntArray, 3);
  jobject rows = JNI(NewObjectArray, 2, JNI(FindClass, "[[Ljava/lang/String;"), NULL);
  jint buffer[4];
#define FAILS(...) (JNI(__VA_ARGS__), say(env, "%s", #__VA_ARGS__))
  FAILS(FindClass, "no/Such");
  FAILS(FindClass, "java.lang.String");
  FAILS(FindClass, "Functions$Broken");
  FAILS(GetMethodID, string, "length", "()J");
  FAILS(GetMethodID, string, "valueOf", "(I)Ljava/lang/String;");
  FAILS(GetStaticMethodID, string, "length", "()I");
  FAILS(GetFieldID, base, "i", "J");
  FAILS(GetFieldID, base, "static_i", "I");
  FAILS(GetStaticFieldID, base, "i", "I");
  FAILS(AllocObject, number);
  FAILS(NewObject, number, JNI(GetMethodID, number, "<init>", "()V"));
  FAILS(CallIntMethod, NULL, JNI(GetMethodID, string, "length", "()I"));
  FAILS(CallCharMethod, text, JNI(GetMethodID, string, "charAt", "(I)C"), 9);
  FAILS(NewIntArray, -1);
  FAILS(NewObjectArray, -2, string, NULL);
  FAILS(GetIntArrayRegion, ints, 2, 2, buffer);
  FAILS(SetIntArrayRegion, ints, 0, -1, buffer);
  FAILS(GetIntArrayRegion, ints, 3, 0, buffer);
  FAILS(GetObjectArrayElement, rows, 2);
  FAILS(SetObjectArrayElement, rows, 1, text);
  FAILS(GetStringRegion, text, 2, 3, (jchar *)buffer);
  FAILS(GetStringUTFRegion, text, -1, 1, (char *)buffer);
  FAILS(MonitorExit, text);
  FAILS(MonitorEnter, NULL);
  FAILS(NewDirectByteBuffer, buffer, 1L << 40);
  FAILS(GetModule, NULL);
  FAILS(ThrowNew, JNI(FindClass, "java/io/IOException"), NULL);
  FAILS(ThrowNew, JNI(FindClass, "java/util/EmptyStackException"), "message");
  FAILS(RegisterNatives, class, &(JNINativeMethod){"absent", "([I)V", registered}, 1);
  FAILS(RegisterNatives, class, &(JNINativeMethod){"show", "(Ljava/lang/Object;)V", registered}, 1);
}

NATIVE(jobject, raise, jthrowable exception) {
  if (exception)
    JNI(Throw, exception);
  else
    JNI(ThrowNew, JNI(FindClass, "java/io/IOException"), "from C");
  return JNI(ExceptionCheck) ? NULL : class;
}

// Keeps a reference in each of its frames, between the Java ones.
NATIVE(jint, descend, jint depth) {
  jobject mine = JNI(NewIntArray, depth & 7);
  jint below = JNI(CallStaticIntMethod, class, JNI(GetStaticMethodID, class, "descendInJava", "(I)I"), depth);
  return JNI(ExceptionCheck) ? 0 : below + JNI(GetArrayLength, mine);
}

NATIVE(jint, lock, jobject object) { return JNI(MonitorEnter, object); }
NATIVE(jint, unlock, jobject object) { return JNI(MonitorExit, object); }
