// The JNI functions for arrays and direct buffers.
#include "runtime/class/loader.h"
#include "runtime/class/names.h"
#include "runtime/heap/heap.h"
#include "runtime/interp/call.h"
#include "runtime/jni/functions.h"
#include "runtime/stack/throw.h"

#include <stdlib.h>
#include <string.h>

#define OUT_OF_BOUNDS "java/lang/ArrayIndexOutOfBoundsException"

static void *required_array(jarray array) { return jni_required(jni_object(array), "array"); }

jsize jni_GetArrayLength(JNIEnv *, jarray array) {
  JNI_ENTRY();
  return array_length(required_array(array));
}

jobjectArray jni_NewObjectArray(JNIEnv *, jsize length, jclass element, jobject initial) {
  JNI_ENTRY_OR_RETURN(NULL);
  class_initialize(class_base_element(jni_class(element)));
  RefArray *array = heap_new_array(class_array_of(jni_class(element)), length);
  const Object *value = jni_object(initial);
  for (jint i = 0; value && i < length; i++) array_set(array, i, value);
  return jni_local(array);
}

static RefArray *array_with_index(jobjectArray reference, jsize index) {
  RefArray *array = required_array(reference);
  if (index < 0 || index >= array->length) throw_index_out_of_bounds(index, array->length);
  return array;
}

jobject jni_GetObjectArrayElement(JNIEnv *, jobjectArray array, jsize index) {
  JNI_ENTRY_OR_RETURN(NULL);
  return jni_local(array_get(array_with_index(array, index), index));
}

static _Noreturn void throw_mismatch(const Class *stored, const Class *array_class, jsize index) {
  SCOPED_ARENA(arena);
  const char *type = type_external_name(&arena, array_class->name), *brackets = strchr(type, '[');
  throw_new("java/lang/ArrayStoreException", "type mismatch: can not store %s to %.*s[%d]%s",
            class_external_name(&arena, stored), (int)(brackets - type), type, index, brackets + strlen("[]"));
}

void jni_SetObjectArrayElement(JNIEnv *, jobjectArray reference, jsize index, jobject element) {
  JNI_ENTRY_OR_RETURN();
  RefArray *array = array_with_index(reference, index);
  const Object *value = jni_object(element);
  if (value && !object_is_instance(value, class_element(object_class(array))))
    throw_mismatch(object_class(value), object_class(array), index);
  array_set(array, index, value);
}

static char *element_address(void *array, jsize index) {
  unsigned shift = object_class(array)->element_shift;
  return (char *)array + array_base_offset(shift) + ((size_t)index << shift);
}

static size_t size_of_elements(const void *array, jsize count) {
  return (size_t)count << object_class(array)->element_shift;
}

static jarray new_primitive_array(char kind, jsize length) {
  JNI_ENTRY_OR_RETURN(NULL);
  return jni_local(heap_new_array(class_array_of(class_primitive(kind)), length));
}

static void *copy_elements(jarray reference, jboolean *is_copy) {
  JNI_ENTRY();
  void *array = required_array(reference);
  size_t size = size_of_elements(array, array_length(array));
  void *copy = malloc(size ? size : 1);
  if (!copy) return NULL;
  if (is_copy) *is_copy = size != 0;
  return memcpy(copy, element_address(array, 0), size);
}

static void release_elements(jarray reference, void *copy, jint mode) {
  if (mode != JNI_ABORT) {
    JNI_ENTRY();
    void *array = required_array(reference);
    memcpy(element_address(array, 0), copy, size_of_elements(array, array_length(array)));
  }
  if (mode != JNI_COMMIT) free(copy);
}

static void copy_region(jarray reference, jsize start, jsize length, void *buffer, bool into_array) {
  JNI_ENTRY_OR_RETURN();
  void *array = required_array(reference);
  if (length < 0) throw_new(OUT_OF_BOUNDS, "Length %d is negative", length);
  if (start < 0 || start > array_length(array) - length)
    throw_new(OUT_OF_BOUNDS, "Array region %d..%lld out of bounds for length %d", start, (long long)start + length,
              array_length(array));
  char *region = element_address(array, start);
  if (length) memmove(into_array ? region : buffer, into_array ? buffer : region, size_of_elements(array, length));
}

#define ARRAY_FUNCTIONS(Type, type, kind, member)                                                          \
  jarray jni_New##Type##Array(JNIEnv *, jsize length) { return new_primitive_array(kind, length); }        \
  type *jni_Get##Type##ArrayElements(JNIEnv *, jarray array, jboolean *is_copy) {                          \
    return copy_elements(array, is_copy);                                                                  \
  }                                                                                                        \
  void jni_Release##Type##ArrayElements(JNIEnv *, jarray array, type *copy, jint mode) {                   \
    release_elements(array, copy, mode);                                                                   \
  }                                                                                                        \
  void jni_Get##Type##ArrayRegion(JNIEnv *, jarray array, jsize start, jsize length, type *buffer) {       \
    copy_region(array, start, length, buffer, false);                                                      \
  }                                                                                                        \
  void jni_Set##Type##ArrayRegion(JNIEnv *, jarray array, jsize start, jsize length, const type *buffer) { \
    copy_region(array, start, length, (void *)buffer, true);                                               \
  }
JNI_PRIMITIVES(ARRAY_FUNCTIONS)

void *jni_GetPrimitiveArrayCritical(JNIEnv *, jarray array, jboolean *is_copy) {
  JNI_ENTRY();
  jni_thread()->critical_regions++;
  if (is_copy) *is_copy = false;
  return element_address(required_array(array), 0);
}

void jni_ReleasePrimitiveArrayCritical(JNIEnv *, jarray, void *, jint) {
  JNI_ENTRY();
  if (jni_thread()->critical_regions) jni_thread()->critical_regions--;
}

jobject jni_NewDirectByteBuffer(JNIEnv *, void *address, jlong capacity) {
  JNI_ENTRY_OR_RETURN(NULL);
  return jni_local(new_object(METHOD("java/nio/DirectByteBuffer", "<init>", "(JJ)V"), (jlong)address, capacity));
}

static const Object *direct_buffer(jobject reference) {
  const Object *buffer = jni_object(reference);
  return object_is_instance(buffer, CLASS("sun/nio/ch/DirectBuffer")) ? buffer : NULL;
}

void *jni_GetDirectBufferAddress(JNIEnv *, jobject reference) {
  JNI_ENTRY();
  const Object *buffer = direct_buffer(reference);
  return buffer ? FIELD_AT(void *, buffer, FIELD("java/nio/Buffer", "address")) : NULL;
}

jlong jni_GetDirectBufferCapacity(JNIEnv *, jobject reference) {
  JNI_ENTRY();
  const Object *buffer = direct_buffer(reference);
  return buffer ? FIELD_AT(jint, buffer, FIELD("java/nio/Buffer", "capacity")) : -1;
}
