// The natives of java.lang.reflect.Array.
#include "runtime/class/loader.h"
#include "runtime/class/native.h"
#include "runtime/heap/boxes.h"
#include "runtime/heap/heap.h"
#include "runtime/stack/throw.h"

#include <string.h>

#define ARRAY "java/lang/reflect/Array"

enum { MAXIMUM_DIMENSIONS = 255 };

static _Noreturn void refuse(const char *why) { throw_new("java/lang/IllegalArgumentException", "%s", why); }

// Returns the kind of its elements.
static char require_array(const Object *array) {
  REQUIRE_NON_NULL(array);
  const Class *class = object_class(array);
  if (!class_is_array(class)) refuse("Argument is not an array");
  return class->layout == LAYOUT_REF_ARRAY ? 'L' : class_element(class)->primitive;
}

static char require_primitive_array(const Object *array) {
  char kind = require_array(array);
  if (kind == 'L') refuse("Argument is not an array of primitive type");
  return kind;
}

static void *element_address(Object *array, jint index) {
  if ((uint32_t)index >= (uint32_t)array_length(array)) throw_new("java/lang/ArrayIndexOutOfBoundsException", NULL);
  const Class *class = object_class(array);
  return (char *)array + class->instance_size + ((size_t)index << class->element_shift);
}

static Value widened(char from, char to, Value value) {
  if (!widen_value(from, to, &value)) refuse("argument type mismatch");
  return value;
}

static jint get_length(Object *array) {
  require_array(array);
  return array_length(array);
}
NATIVE(ARRAY, "getLength", "(Ljava/lang/Object;)I", get_length, NATIVE_PURE);

static Object *get(Object *array, jint index) {
  char kind = require_array(array);
  void *element = element_address(array, index);
  return kind == 'L' ? ref_decode(*(Ref *)element) : box_value(kind, primitive_load(kind, element));
}
NATIVE(ARRAY, "get", "(Ljava/lang/Object;I)Ljava/lang/Object;", get, NATIVE_PURE);

static Value get_primitive(Object *array, jint index, char wanted) {
  char kind = require_primitive_array(array);
  return widened(kind, wanted, primitive_load(kind, element_address(array, index)));
}

static void set_primitive(Object *array, jint index, char given, Value value) {
  char kind = require_primitive_array(array);
  void *element = element_address(array, index);
  primitive_store(kind, element, widened(given, kind, value));
}

static void set(Object *array, jint index, Object *object) {
  if (require_array(array) != 'L') {
    Value value = {0};
    char given = unbox_value(object, &value);
    if (!object) throw_new("java/lang/IllegalArgumentException", NULL);
    set_primitive(array, index, given, value);
    return;
  }
  Ref *element = element_address(array, index);
  if (object && !object_is_instance(object, class_element(object_class(array)))) refuse("array element type mismatch");
  ref_store(element, object);
}
NATIVE(ARRAY, "set", "(Ljava/lang/Object;ILjava/lang/Object;)V", set, NATIVE_PURE);

#define TYPED_ACCESSORS(Name, type, letter, member)                                                                \
  static type get##Name(Object *array, jint index) { return (type)get_primitive(array, index, *(letter)).member; } \
  static void set##Name(Object *array, jint index, type value) {                                                   \
    set_primitive(array, index, *(letter), (Value){.member = value});                                              \
  }                                                                                                                \
  NATIVE(ARRAY, "get" #Name, "(Ljava/lang/Object;I)" letter, get##Name, NATIVE_PURE);                              \
  NATIVE(ARRAY, "set" #Name, "(Ljava/lang/Object;I" letter ")V", set##Name, NATIVE_PURE)

TYPED_ACCESSORS(Boolean, jboolean, "Z", i);
TYPED_ACCESSORS(Byte, jbyte, "B", i);
TYPED_ACCESSORS(Char, jchar, "C", i);
TYPED_ACCESSORS(Short, jshort, "S", i);
TYPED_ACCESSORS(Int, jint, "I", i);
TYPED_ACCESSORS(Long, jlong, "J", j);
TYPED_ACCESSORS(Float, jfloat, "F", f);
TYPED_ACCESSORS(Double, jdouble, "D", d);

static void require_length(jint length) {
  if (length < 0) throw_new("java/lang/NegativeArraySizeException", "%d", length);
}

static Class *array_class_of(Class *element) {
  Class *array = __atomic_load_n(&element->array, __ATOMIC_ACQUIRE);
  if (LIKELY(array)) return array;
  if (element->primitive == 'V' || strspn(element->name, "[") >= MAXIMUM_DIMENSIONS)
    throw_new("java/lang/IllegalArgumentException", NULL);
  return class_array_of(element);
}

static Object *new_array(Mirror *element, jint length) {
  REQUIRE_NON_NULL(element);
  require_length(length);
  return heap_new_array(array_class_of(mirror_class(element)), length);
}
NATIVE(ARRAY, "newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;", new_array, NATIVE_PURE);

static Object *new_multi_array(Mirror *element, IntArray *dimensions) {
  REQUIRE_NON_NULL(element);
  REQUIRE_NON_NULL(dimensions);
  jint count = dimensions->length;
  if (count == 0 || count > MAXIMUM_DIMENSIONS) throw_new("java/lang/IllegalArgumentException", NULL);
  jint lengths[MAXIMUM_DIMENSIONS];
  memcpy(lengths, dimensions->elements, (size_t)count * sizeof(jint));
  for (jint i = 0; i < count; i++) require_length(lengths[i]);
  Class *class = mirror_class(element);
  for (jint i = 0; i < count; i++) class = array_class_of(class);
  return heap_new_multi_array(class, (unsigned)count, lengths);
}
NATIVE(ARRAY, "multiNewArray", "(Ljava/lang/Class;[I)Ljava/lang/Object;", new_multi_array, NATIVE_PURE);
