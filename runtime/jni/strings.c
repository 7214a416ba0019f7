// The JNI functions for strings. Foreign code always gets a copy, with a zero after it.
#include "runtime/heap/strings.h"
#include "runtime/jni/functions.h"
#include "runtime/stack/throw.h"

#include <stdlib.h>

static const Object *required_string(jstring string) { return jni_required(jni_object(string), "string"); }

jstring jni_NewString(JNIEnv *, const jchar *chars, jsize length) {
  JNI_ENTRY_OR_RETURN(NULL);
  if (length < 0) throw_new("java/lang/NegativeArraySizeException", "%d", length);
  return jni_local(string_from_chars(chars, length));
}

jstring jni_NewStringUTF(JNIEnv *, const char *text) {
  JNI_ENTRY_OR_RETURN(NULL);
  return jni_local(string_new(text));
}

jsize jni_GetStringLength(JNIEnv *, jstring string) {
  JNI_ENTRY();
  return string_length(required_string(string));
}

jlong jni_GetStringUTFLengthAsLong(JNIEnv *, jstring reference) {
  JNI_ENTRY();
  return (jlong)string_utf8_size(required_string(reference));
}

jsize jni_GetStringUTFLength(JNIEnv *env, jstring string) {
  jlong size = jni_GetStringUTFLengthAsLong(env, string);
  return size < INT32_MAX ? (jsize)size : INT32_MAX - 1;
}

const jchar *jni_GetStringChars(JNIEnv *, jstring reference, jboolean *is_copy) {
  JNI_ENTRY();
  const Object *string = required_string(reference);
  jint length = string_length(string);
  jchar *chars = malloc(((size_t)length + 1) * sizeof *chars);
  if (!chars) return NULL;
  string_copy_chars(string, 0, length, chars);
  chars[length] = 0;
  if (is_copy) *is_copy = true;
  return chars;
}

const char *jni_GetStringUTFChars(JNIEnv *, jstring reference, jboolean *is_copy) {
  JNI_ENTRY();
  const Object *string = required_string(reference);
  char *text = malloc(string_utf8_size(string) + 1);
  if (!text) return NULL;
  string_copy_utf8(string, 0, string_length(string), text);
  if (is_copy) *is_copy = true;
  return text;
}

const jchar *jni_GetStringCritical(JNIEnv *env, jstring string, jboolean *is_copy) {
  return jni_GetStringChars(env, string, is_copy);
}

void jni_ReleaseStringChars(JNIEnv *, jstring, const jchar *chars) { free((void *)chars); }
void jni_ReleaseStringUTFChars(JNIEnv *, jstring, const char *text) { free((void *)text); }
void jni_ReleaseStringCritical(JNIEnv *, jstring, const jchar *chars) { free((void *)chars); }

static const Object *string_with_region(jstring reference, jsize start, jsize length) {
  const Object *string = required_string(reference);
  if (start < 0 || length < 0 || start > string_length(string) - length)
    throw_new("java/lang/StringIndexOutOfBoundsException", NULL);
  return string;
}

void jni_GetStringRegion(JNIEnv *, jstring string, jsize start, jsize length, jchar *chars) {
  JNI_ENTRY_OR_RETURN();
  string_copy_chars(string_with_region(string, start, length), start, length, chars);
}

void jni_GetStringUTFRegion(JNIEnv *, jstring reference, jsize start, jsize length, char *text) {
  JNI_ENTRY_OR_RETURN();
  const Object *string = string_with_region(reference, start, length);
  if (text) string_copy_utf8(string, start, length, text);
}
