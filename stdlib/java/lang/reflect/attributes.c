// Hands generic signatures, annotations and parameter names to Java, which parses them.
#include "stdlib/java/lang/reflect/attributes.h"

#include "runtime/class/native.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/stack/throw.h"
#include "stdlib/java/lang/reflect/members.h"
#include "stdlib/posix/text.h"

#define EXECUTABLE "java/lang/reflect/Executable"
#define PARAMETER "java/lang/reflect/Parameter"

Attributes class_attributes(Class *class) {
  return class->primitive || class_is_array(class) ? (Attributes){0} : class_members(class)->file->attributes;
}

Bytes attribute_body(Class *class, Attributes attributes, const char *name) {
  return attributes.table ? classfile_attribute(class_members(class)->file, attributes, name) : (Bytes){0};
}

Object *constant_string(Class *class, uint16_t index) {
  return index ? string_intern_utf8(constant_utf8(class_members(class)->file, index)) : NULL;
}

ByteArray *attribute_bytes(Class *class, Attributes attributes, const char *name) {
  Bytes body = attribute_body(class, attributes, name);
  return body.data ? byte_array_new(body.data, body.size) : NULL;
}

Object *attribute_signature(Class *class, Attributes attributes) {
  Bytes body = attribute_body(class, attributes, "Signature");
  return body.data ? string_new(constant_utf8(class_members(class)->file, read_u16(body.data))) : NULL;
}

static Object *class_signature(Mirror *self) {
  return attribute_signature(mirror_class(self), class_attributes(mirror_class(self)));
}
NATIVE("java/lang/Class", "getGenericSignature0", "()Ljava/lang/String;", class_signature, NATIVE_PURE);

static ByteArray *class_annotations(Mirror *self) {
  return attribute_bytes(mirror_class(self), class_attributes(mirror_class(self)), ANNOTATIONS);
}
NATIVE("java/lang/Class", "getRawAnnotations", "()[B", class_annotations, NATIVE_PURE);

static ByteArray *class_type_annotations(Mirror *self) {
  return attribute_bytes(mirror_class(self), class_attributes(mirror_class(self)), TYPE_ANNOTATIONS);
}
NATIVE("java/lang/Class", "getRawTypeAnnotations", "()[B", class_type_annotations, NATIVE_PURE);

static jint class_file_version(Mirror *self) {
  Class *class = mirror_class(self);
  if (class->primitive || class_is_array(class)) return CLASSFILE_NEWEST_VERSION;
  const ClassFile *file = class_members(class)->file;
  return (jint)((uint32_t)file->minor_version << 16 | file->major_version);
}
NATIVE("java/lang/Class", "getClassFileVersion0", "()I", class_file_version, NATIVE_PURE);

static ByteArray *field_type_annotations(Object *self) {
  const Field *field = reflected_field(self);
  return attribute_bytes(field->owner, field->info->attributes, TYPE_ANNOTATIONS);
}
NATIVE("java/lang/reflect/Field", "getTypeAnnotationBytes0", "()[B", field_type_annotations, NATIVE_PURE);

static ByteArray *method_type_annotations(Object *self) {
  const Method *method = reflected_method(self);
  return attribute_bytes(method->owner, method->info->attributes, TYPE_ANNOTATIONS);
}
NATIVE(EXECUTABLE, "getTypeAnnotationBytes0", "()[B", method_type_annotations, NATIVE_PURE);

// The JVM does not check this attribute when it loads a class.
static Object *parameter_name(Class *class, uint16_t index) {
  const ClassFile *file = class_members(class)->file;
  if (index >= file->constant_count)
    throw_new("java/lang/IllegalArgumentException", "Constant pool index out of bounds");
  if (index && file->constants[index].tag != CONSTANT_UTF8)
    throw_new("java/lang/IllegalArgumentException", "Wrong type at constant pool index");
  return constant_string(class, index);
}

static RefArray *get_parameters(Object *self) {
  const Method *method = reflected_method(self);
  Bytes body = attribute_body(method->owner, method->info->attributes, "MethodParameters");
  if (!body.size || body.size != 1 + (size_t)4 * body.data[0]) return NULL;
  ROOT(self);
  RefArray *parameters = heap_new_array(CLASS("[L" PARAMETER ";"), body.data[0]);
  ROOT(parameters);
  for (jint i = 0; i < parameters->length; i++) {
    const uint8_t *row = body.data + 1 + (size_t)4 * i;
    Object *name = parameter_name(method->owner, read_u16(row));
    Object *parameter = new_object(METHOD(PARAMETER, "<init>", "(Ljava/lang/String;IL" EXECUTABLE ";I)V"), name,
                                   read_u16(row + 2), self, i);
    array_set(parameters, i, parameter);
  }
  return parameters;
}
NATIVE(EXECUTABLE, "getParameters0", "()[L" PARAMETER ";", get_parameters, NATIVE_PURE);
