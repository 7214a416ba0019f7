// The JNI function table. Each function is named jni_ and its name there, and has the type that <jni.h> gives it.
#pragma once

#include "runtime/jni/environment.h"

// clang-format off
#define JNI_SINGLE_FUNCTIONS(F)                                                                                        \
  /* classes.c */                                                                                                      \
  F(DefineClass) F(FindClass) F(GetSuperclass) F(IsAssignableFrom) F(GetModule) F(AllocObject) F(GetObjectClass)       \
  F(IsInstanceOf) F(IsVirtualThread)                                                                                   \
  /* members.c */                                                                                                      \
  F(GetMethodID) F(GetStaticMethodID) F(GetFieldID) F(GetStaticFieldID) F(FromReflectedMethod) F(FromReflectedField)   \
  F(ToReflectedMethod) F(ToReflectedField)                                                                             \
  /* calls.c */                                                                                                        \
  F(NewObject) F(NewObjectV) F(NewObjectA)                                                                             \
  /* exceptions.c */                                                                                                   \
  F(Throw) F(ThrowNew) F(ExceptionOccurred) F(ExceptionCheck) F(ExceptionDescribe) F(ExceptionClear) F(FatalError)     \
  /* references.c */                                                                                                   \
  F(PushLocalFrame) F(PopLocalFrame) F(EnsureLocalCapacity) F(NewLocalRef) F(DeleteLocalRef) F(NewGlobalRef)           \
  F(DeleteGlobalRef) F(NewWeakGlobalRef) F(DeleteWeakGlobalRef) F(IsSameObject) F(GetObjectRefType)                    \
  /* strings.c */                                                                                                      \
  F(NewString) F(NewStringUTF) F(GetStringLength) F(GetStringUTFLength) F(GetStringUTFLengthAsLong) F(GetStringChars)  \
  F(ReleaseStringChars) F(GetStringUTFChars) F(ReleaseStringUTFChars) F(GetStringRegion) F(GetStringUTFRegion)         \
  F(GetStringCritical) F(ReleaseStringCritical)                                                                        \
  /* arrays.c */                                                                                                       \
  F(GetArrayLength) F(NewObjectArray) F(GetObjectArrayElement) F(SetObjectArrayElement) F(GetPrimitiveArrayCritical)   \
  F(ReleasePrimitiveArrayCritical) F(NewDirectByteBuffer) F(GetDirectBufferAddress) F(GetDirectBufferCapacity)         \
  /* native_methods.c */                                                                                               \
  F(RegisterNatives) F(UnregisterNatives)                                                                              \
  /* threads.c */                                                                                                      \
  F(GetVersion) F(GetJavaVM) F(MonitorEnter) F(MonitorExit)

#define JNI_CALL_FORMS(name) JNI_FUNCTION(name) JNI_FUNCTION(name##V) JNI_FUNCTION(name##A)
#define JNI_CALL_FUNCTIONS(Type, ...)                                                                                  \
  JNI_CALL_FORMS(Call##Type##Method) JNI_CALL_FORMS(CallNonvirtual##Type##Method)                                      \
  JNI_CALL_FORMS(CallStatic##Type##Method)
#define JNI_FIELD_FUNCTIONS(Type, ...)                                                                                 \
  JNI_FUNCTION(Get##Type##Field) JNI_FUNCTION(Set##Type##Field) JNI_FUNCTION(GetStatic##Type##Field)                   \
  JNI_FUNCTION(SetStatic##Type##Field)
#define JNI_ARRAY_FUNCTIONS(Type, ...)                                                                                 \
  JNI_FUNCTION(New##Type##Array) JNI_FUNCTION(Get##Type##ArrayElements) JNI_FUNCTION(Release##Type##ArrayElements)     \
  JNI_FUNCTION(Get##Type##ArrayRegion) JNI_FUNCTION(Set##Type##ArrayRegion)

// Expands JNI_FUNCTION(name) for each.
#define JNI_ALL_FUNCTIONS                                                                                              \
  JNI_SINGLE_FUNCTIONS(JNI_FUNCTION) JNI_VALUES(JNI_CALL_FUNCTIONS) JNI_CALL_FUNCTIONS(Void)                           \
  JNI_VALUES(JNI_FIELD_FUNCTIONS) JNI_PRIMITIVES(JNI_ARRAY_FUNCTIONS)
// clang-format on

#define JNI_FUNCTION(name) typeof(*jni_functions.name) jni_##name;
JNI_ALL_FUNCTIONS
#undef JNI_FUNCTION
