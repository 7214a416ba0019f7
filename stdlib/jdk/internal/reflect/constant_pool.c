// The part of ConstantPool that the library's annotation parsers use. Its `constantPoolOop` is the class's mirror.
#include "runtime/class/known.h"
#include "runtime/class/native.h"
#include "runtime/heap/strings.h"
#include "runtime/stack/throw.h"
#include "stdlib/java/lang/class.h"

#define POOL "jdk/internal/reflect/ConstantPool"
#define INDEXED "(Ljava/lang/Object;I)"

static Object *get_constant_pool(Mirror *self) {
  const Class *class = mirror_class(self);
  if (class->primitive || class_is_array(class)) return NULL;
  Object *pool = class_allocate_instance(CLASS(POOL));
  set_ref(pool, FIELD(POOL, "constantPoolOop"), class_mirror(class));
  return pool;
}
NATIVE("java/lang/Class", "getConstantPool", "()L" POOL ";", get_constant_pool, NATIVE_PURE);

static jint get_size(Object *, Mirror *mirror) { return class_members(mirror_class(mirror))->file->constant_count; }
NATIVE(POOL, "getSize0", "(Ljava/lang/Object;)I", get_size, NATIVE_PURE);

static const Constant *constant_at(const Mirror *mirror, jint index, ConstantTag tag) {
  const ClassFile *file = class_members(mirror_class(mirror))->file;
  if (index <= 0 || index >= file->constant_count)
    throw_new("java/lang/IllegalArgumentException", "Constant pool index out of bounds");
  if (file->constants[index].tag != tag)
    throw_new("java/lang/IllegalArgumentException", "Wrong type at constant pool index");
  return &file->constants[index];
}

static jint get_int(Object *, Mirror *mirror, jint index) {
  return constant_at(mirror, index, CONSTANT_INTEGER)->number.i;
}
static jlong get_long(Object *, Mirror *mirror, jint index) {
  return constant_at(mirror, index, CONSTANT_LONG)->number.j;
}
static jfloat get_float(Object *, Mirror *mirror, jint index) {
  return constant_at(mirror, index, CONSTANT_FLOAT)->number.f;
}
static jdouble get_double(Object *, Mirror *mirror, jint index) {
  return constant_at(mirror, index, CONSTANT_DOUBLE)->number.d;
}
static Object *get_utf8(Object *, Mirror *mirror, jint index) {
  return string_new(constant_at(mirror, index, CONSTANT_UTF8)->utf8);
}
NATIVE(POOL, "getIntAt0", INDEXED "I", get_int, NATIVE_PURE);
NATIVE(POOL, "getLongAt0", INDEXED "J", get_long, NATIVE_PURE);
NATIVE(POOL, "getFloatAt0", INDEXED "F", get_float, NATIVE_PURE);
NATIVE(POOL, "getDoubleAt0", INDEXED "D", get_double, NATIVE_PURE);
NATIVE(POOL, "getUTF8At0", INDEXED "Ljava/lang/String;", get_utf8, NATIVE_PURE);
