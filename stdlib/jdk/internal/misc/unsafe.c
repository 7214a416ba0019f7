// Unsafe's view of classes, fields and arrays, and its C memory.
#include "runtime/class/native.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/stack/throw.h"
#include "stdlib/java/lang/class.h"
#include "stdlib/java/lang/reflect/members.h"

#include <stdlib.h>

#define UNSAFE "jdk/internal/misc/Unsafe"
#define JAVA_CLASS "Ljava/lang/Class;"
#define JAVA_FIELD "Ljava/lang/reflect/Field;"

NATIVE_NOTHING(UNSAFE, "registerNatives");

static jlong allocate_memory(Object *, jlong size) { return (jlong)malloc((size_t)size); }
static jlong reallocate_memory(Object *, jlong address, jlong size) {
  return (jlong)realloc((void *)address, (size_t)size);
}
static void free_memory(Object *, jlong address) { free((void *)address); }
NATIVE(UNSAFE, "allocateMemory0", "(J)J", allocate_memory, NATIVE_LEAF);
NATIVE(UNSAFE, "reallocateMemory0", "(JJ)J", reallocate_memory, NATIVE_LEAF);
NATIVE(UNSAFE, "freeMemory0", "(J)V", free_memory, NATIVE_LEAF);

static const Field *require_field(const Object *reflected, uint16_t static_flag) {
  const Field *field = reflected_field(reflected);
  if ((field->access & ACC_STATIC) != static_flag) throw_new("java/lang/IllegalArgumentException", NULL);
  return field;
}

static jlong object_field_offset(Object *, Object *field) { return require_field(field, 0)->offset; }
static jlong static_field_offset(Object *, Object *field) { return require_field(field, ACC_STATIC)->offset; }
static Object *static_field_base(Object *, Object *field) {
  return class_mirror(require_field(field, ACC_STATIC)->owner);
}
NATIVE(UNSAFE, "objectFieldOffset0", "(" JAVA_FIELD ")J", object_field_offset, NATIVE_PURE);
NATIVE(UNSAFE, "staticFieldOffset0", "(" JAVA_FIELD ")J", static_field_offset, NATIVE_PURE);
NATIVE(UNSAFE, "staticFieldBase0", "(" JAVA_FIELD ")Ljava/lang/Object;", static_field_base, NATIVE_PURE);

static jlong named_field_offset(Object *, Mirror *owner, Object *name) {
  SCOPED_ARENA(arena);
  const char *text = string_to_utf8(&arena, name);
  const Field *field = class_declared_field(mirror_class(owner), text, NULL);
  if (!field) throw_new("java/lang/InternalError", "%s", text);
  return field->offset;
}
NATIVE(UNSAFE, "objectFieldOffset1", "(" JAVA_CLASS "Ljava/lang/String;)J", named_field_offset, NATIVE_PURE);

static const Class *require_array_class(const Mirror *mirror) {
  if (!class_is_array(mirror_class(mirror))) throw_new("java/lang/IllegalArgumentException", "not an array class");
  return mirror_class(mirror);
}

static jint array_base(Object *, Mirror *class) { return (jint)require_array_class(class)->instance_size; }
static jint array_scale(Object *, Mirror *class) { return 1 << require_array_class(class)->element_shift; }
NATIVE(UNSAFE, "arrayBaseOffset0", "(" JAVA_CLASS ")I", array_base, NATIVE_PURE);
NATIVE(UNSAFE, "arrayIndexScale0", "(" JAVA_CLASS ")I", array_scale, NATIVE_PURE);

static jboolean should_be_initialized(Object *, Mirror *class) {
  return __atomic_load_n(&mirror_class(class)->state, __ATOMIC_ACQUIRE) != CLASS_INITIALIZED;
}
NATIVE(UNSAFE, "shouldBeInitialized0", "(" JAVA_CLASS ")Z", should_be_initialized, NATIVE_LEAF | NATIVE_PURE);

static void ensure_initialized(Object *, Mirror *class) { class_initialize(mirror_class(class)); }
NATIVE(UNSAFE, "ensureClassInitialized0", "(" JAVA_CLASS ")V", ensure_initialized, NATIVE_PURE);

static Object *allocate_instance(Object *, Mirror *class) {
  REQUIRE_NON_NULL(class);
  return class_allocate_instance(mirror_class(class));
}
NATIVE(UNSAFE, "allocateInstance", "(" JAVA_CLASS ")Ljava/lang/Object;", allocate_instance, NATIVE_PURE);

static void throw_exception(Object *, Object *exception) {
  REQUIRE_NON_NULL(exception);
  throw_object(exception);
}
NATIVE(UNSAFE, "throwException", "(Ljava/lang/Throwable;)V", throw_exception, NATIVE_PURE);

#define LOADER "Ljava/lang/ClassLoader;"
#define DOMAIN "Ljava/security/ProtectionDomain;"

static Object *define_class(Object *, Object *name, ByteArray *bytes, jint offset, jint length, Object *loader,
                            Object *domain) {
  return call_java(METHOD("java/lang/ClassLoader", "defineClass1",
                          "(" LOADER "Ljava/lang/String;[BII" DOMAIN "Ljava/lang/String;)" JAVA_CLASS),
                   loader, name, bytes, offset, length, domain, NULL)
      .l;
}
NATIVE(UNSAFE, "defineClass0", "(Ljava/lang/String;[BII" LOADER DOMAIN ")" JAVA_CLASS, define_class, 0);

static jint load_average(Object *, DoubleArray *averages, jint count) { return getloadavg(averages->elements, count); }
NATIVE(UNSAFE, "getLoadAverage0", "([DI)I", load_average, NATIVE_LEAF);
