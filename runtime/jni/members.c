// The JNI functions that identify fields and methods, and that access fields. An ID's class is initialised.
#include "runtime/class/names.h"
#include "runtime/class/resolve.h"
#include "runtime/jni/functions.h"
#include "runtime/stack/throw.h"

#include <string.h>

static bool is_static(uint16_t access) { return access & ACC_STATIC; }

static jmethodID find_method(jclass reference, const char *name, const char *descriptor, bool wants_static) {
  JNI_ENTRY_OR_RETURN(NULL);
  Class *class = jni_class(reference);
  if (!name) name = "<init>";
  class_initialize(class);
  Method *method = lookup_method(class, name, jni_required((void *)descriptor, "signature"));
  if (method && is_static(method->access) == wants_static && strcmp(method->descriptor, descriptor) == 0)
    return (jmethodID)method;
  throw_new("java/lang/NoSuchMethodError", class_is_array(class) ? "%s%s.%s%s" : "%sL%s;.%s%s",
            wants_static ? "static " : "", class->name, name, descriptor);
}

jmethodID jni_GetMethodID(JNIEnv *, jclass class, const char *name, const char *descriptor) {
  return find_method(class, name, descriptor, false);
}

jmethodID jni_GetStaticMethodID(JNIEnv *, jclass class, const char *name, const char *descriptor) {
  return find_method(class, name, descriptor, true);
}

// A field of the other kind hides nothing.
static Field *lookup_field_of_kind(Class *class, const char *name, const char *descriptor, bool wants_static) {
  for (; class; class = class->super) {
    Field *field = lookup_field(class, name, descriptor);
    if (!field || is_static(field->access) == wants_static) return field;
  }
  return NULL;
}

static jfieldID find_field(jclass reference, const char *name, const char *descriptor, bool wants_static) {
  JNI_ENTRY_OR_RETURN(NULL);
  Class *class = jni_class(reference);
  class_initialize(class);
  Field *field = lookup_field_of_kind(class, jni_required((void *)name, "name"),
                                      jni_required((void *)descriptor, "signature"), wants_static);
  if (field) {
    class_initialize(field->owner);
    return (jfieldID)field;
  }
  if (wants_static) throw_new("java/lang/NoSuchFieldError", "%s", name);
  SCOPED_ARENA(arena);
  throw_new("java/lang/NoSuchFieldError", "%s.%s %s", class_external_name(&arena, class), name, descriptor);
}

jfieldID jni_GetFieldID(JNIEnv *, jclass class, const char *name, const char *descriptor) {
  return find_field(class, name, descriptor, false);
}

jfieldID jni_GetStaticFieldID(JNIEnv *, jclass class, const char *name, const char *descriptor) {
  return find_field(class, name, descriptor, true);
}

jmethodID jni_FromReflectedMethod(JNIEnv *, jobject executable) {
  JNI_ENTRY_OR_RETURN(NULL);
  Method *method = jni_reflection.method_of(jni_required(jni_object(executable), "method"));
  class_initialize(method->owner);
  return (jmethodID)method;
}

jfieldID jni_FromReflectedField(JNIEnv *, jobject reflected) {
  JNI_ENTRY_OR_RETURN(NULL);
  Field *field = jni_reflection.field_of(jni_required(jni_object(reflected), "field"));
  class_initialize(field->owner);
  return (jfieldID)field;
}

jobject jni_ToReflectedMethod(JNIEnv *, jclass, jmethodID method, jboolean) {
  JNI_ENTRY_OR_RETURN(NULL);
  return jni_local(jni_reflection.reflect_method(jni_required(method, "method ID")));
}

jobject jni_ToReflectedField(JNIEnv *, jclass, jfieldID field, jboolean) {
  JNI_ENTRY_OR_RETURN(NULL);
  return jni_local(jni_reflection.reflect_field(jni_required(field, "field ID")));
}

static void *field_address(jobject object, const Field *field) {
  Object *holder = is_static(field->access) ? class_mirror(field->owner) : jni_required(jni_object(object), "object");
  return (char *)holder + field->offset;
}

// Each access is a whole one, and the changes of the thread's state around it order it like a volatile one.
static jvalue get_field(jobject object, jfieldID id) {
  JNI_ENTRY();
  const Field *field = jni_required(id, "field ID");
  const volatile void *address = field_address(object, field);
  switch (field->kind) {
  case 'L': return (jvalue){.l = jni_local(ref_decode(*(const volatile Ref *)address))};
#define LOAD(Type, type, kind, member) \
  case kind: return (jvalue){.member = *(const volatile type *)address};
    JNI_PRIMITIVES(LOAD)
  }
  __builtin_unreachable();
}

static void set_field(jobject object, jfieldID id, jvalue value) {
  JNI_ENTRY();
  const Field *field = jni_required(id, "field ID");
  void *address = field_address(object, field);
  if (field->kind == 'Z') value.z &= 1;
  switch (field->kind) {
  case 'L': ref_store(address, jni_object(value.l)); break;
#define STORE(Type, type, kind, member) \
  case kind: *(volatile type *)address = value.member; break;
    JNI_PRIMITIVES(STORE)
  }
}

#define ACCESSORS(Name, type, member)                                                                             \
  type jni_Get##Name##Field(JNIEnv *, jobject holder, jfieldID field) { return get_field(holder, field).member; } \
  void jni_Set##Name##Field(JNIEnv *, jobject holder, jfieldID field, type value) {                               \
    set_field(holder, field, (jvalue){.member = value});                                                          \
  }
#define FIELD_FUNCTIONS(Type, type, kind, member) ACCESSORS(Type, type, member) ACCESSORS(Static##Type, type, member)
JNI_VALUES(FIELD_FUNCTIONS)
