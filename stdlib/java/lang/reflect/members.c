// Makes the objects that stand for fields, methods, constructors and record components.
// Their constructors only store their arguments, so the fields are set here without a call into Java.
#include "stdlib/java/lang/reflect/members.h"

#include "runtime/class/known.h"
#include "runtime/class/loader.h"
#include "runtime/class/native.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/jni/foreign.h"
#include "runtime/stack/records.h"
#include "stdlib/java/lang/class.h"
#include "stdlib/java/lang/reflect/attributes.h"

#define JAVA_FIELD "java/lang/reflect/Field"
#define JAVA_METHOD "java/lang/reflect/Method"
#define JAVA_CONSTRUCTOR "java/lang/reflect/Constructor"
#define COMPONENT "java/lang/reflect/RecordComponent"

// Stores a value, whose making may collect, in a field of the rooted variable `self`.
#define SET(class_name, field, value)              \
  do {                                             \
    const void *made = (value);                    \
    set_ref(self, FIELD(class_name, field), made); \
  } while (0)

enum {
  FIELD_MODIFIERS = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | ACC_FINAL | ACC_VOLATILE | ACC_TRANSIENT |
                    ACC_SYNTHETIC | ACC_ENUM,
  METHOD_MODIFIERS = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_BRIDGE |
                     ACC_VARARGS | ACC_NATIVE | ACC_ABSTRACT | ACC_STRICT | ACC_SYNTHETIC,
  FIRST_RECORD_VERSION = 60,
};

Field *reflected_field(const Object *field) {
  Class *owner = mirror_class(get_ref(field, FIELD(JAVA_FIELD, "clazz")));
  return &class_members(owner)->fields[FIELD_AT(jint, field, FIELD(JAVA_FIELD, "slot"))];
}

Method *reflected_method(const Object *executable) {
  bool is_method = object_class(executable) == CLASS(JAVA_METHOD);
  uint32_t owner = is_method ? FIELD(JAVA_METHOD, "clazz") : FIELD(JAVA_CONSTRUCTOR, "clazz");
  uint32_t slot = is_method ? FIELD(JAVA_METHOD, "slot") : FIELD(JAVA_CONSTRUCTOR, "slot");
  return &class_members(mirror_class(get_ref(executable, owner)))->methods[FIELD_AT(jint, executable, slot)];
}

static Bytes record_attribute(Class *class) {
  if (class->super != CLASS("java/lang/Record") || !(class->access & ACC_FINAL)) return (Bytes){0};
  if (class_members(class)->file->major_version < FIRST_RECORD_VERSION) return (Bytes){0};
  return class_attribute(class, "Record");
}

bool field_is_trusted_final(const Field *field) {
  if (!(field->access & ACC_FINAL)) return false;
  return field->access & ACC_STATIC || field->owner->flags & CLASS_HIDDEN || record_attribute(field->owner).data;
}

static Object *type_mirror(const Class *from, const char *type) {
  return class_mirror(class_load_type(from->loader, type));
}

Object *reflect_field(const Field *field) {
  Class *owner = field->owner;
  Object *self = class_allocate_instance(CLASS(JAVA_FIELD));
  ROOT(self);
  SET(JAVA_FIELD, "clazz", class_mirror(owner));
  SET(JAVA_FIELD, "name", string_intern_utf8(field->name));
  SET(JAVA_FIELD, "type", type_mirror(owner, field->descriptor));
  SET(JAVA_FIELD, "signature", attribute_signature(owner, field->info->attributes));
  SET(JAVA_FIELD, "annotations", attribute_bytes(owner, field->info->attributes, ANNOTATIONS));
  FIELD_AT(jint, self, FIELD(JAVA_FIELD, "slot")) = field->index;
  FIELD_AT(jint, self, FIELD(JAVA_FIELD, "modifiers")) = field->access & FIELD_MODIFIERS;
  FIELD_AT(jboolean, self, FIELD(JAVA_FIELD, "trustedFinal")) = field_is_trusted_final(field);
  return self;
}

static RefArray *parameter_types(const Method *method) {
  Class *types[UINT8_MAX];
  jint count = 0;
  EACH_PARAMETER (type, method->descriptor) types[count++] = class_load_type(method->owner->loader, type);
  return class_mirror_array(types, count);
}

static RefArray *exception_types(const Method *method) {
  Bytes table = attribute_body(method->owner, method->info->attributes, "Exceptions");
  RefArray *types = heap_new_array(CLASS("[Ljava/lang/Class;"), (jint)table_length(table));
  ROOT(types);
  for (jint i = 0; i < types->length; i++) {
    const char *name = constant_text(class_members(method->owner)->file, table_entry(table, i));
    Class *type = class_load(method->owner->loader, name);
    array_set(types, i, class_mirror(type));
  }
  return types;
}

// Method and Constructor each declare these fields.
typedef struct {
  uint32_t owner, slot, modifiers, parameters, exceptions, signature, annotations, parameter_annotations;
} ExecutableFields;

#define EXECUTABLE_FIELDS(class_name)                                                                             \
  (ExecutableFields) {                                                                                            \
    FIELD(class_name, "clazz"), FIELD(class_name, "slot"), FIELD(class_name, "modifiers"),                        \
        FIELD(class_name, "parameterTypes"), FIELD(class_name, "exceptionTypes"), FIELD(class_name, "signature"), \
        FIELD(class_name, "annotations"), FIELD(class_name, "parameterAnnotations")                               \
  }

static Object *new_executable(Class *class, ExecutableFields fields, const Method *method) {
  Class *owner = method->owner;
  Object *self = class_allocate_instance(class);
  ROOT(self);
  set_ref(self, fields.owner, class_mirror(owner));
  FIELD_AT(jint, self, fields.slot) = method->index;
  FIELD_AT(jint, self, fields.modifiers) = method->info->access & METHOD_MODIFIERS;
  const void *made = parameter_types(method);
  set_ref(self, fields.parameters, made);
  made = exception_types(method);
  set_ref(self, fields.exceptions, made);
  made = attribute_signature(owner, method->info->attributes);
  set_ref(self, fields.signature, made);
  made = attribute_bytes(owner, method->info->attributes, ANNOTATIONS);
  set_ref(self, fields.annotations, made);
  made = attribute_bytes(owner, method->info->attributes, "RuntimeVisibleParameterAnnotations");
  set_ref(self, fields.parameter_annotations, made);
  return self;
}

static bool is_constructor(const Method *method) { return strcmp(method->name, "<init>") == 0; }

Object *reflect_method(const Method *method) {
  if (is_constructor(method))
    return new_executable(CLASS(JAVA_CONSTRUCTOR), EXECUTABLE_FIELDS(JAVA_CONSTRUCTOR), method);
  Object *self = new_executable(CLASS(JAVA_METHOD), EXECUTABLE_FIELDS(JAVA_METHOD), method);
  ROOT(self);
  SET(JAVA_METHOD, "name", string_intern_utf8(method->name));
  SET(JAVA_METHOD, "returnType", type_mirror(method->owner, descriptor_result(method->descriptor)));
  SET(JAVA_METHOD, "annotationDefault", attribute_bytes(method->owner, method->info->attributes, "AnnotationDefault"));
  return self;
}

// Looking at a class's members links it.
static const ClassMembers *linked_members(Class *class) {
  if (!class->primitive && !class_is_array(class)) class_link(class);
  return class_members(class);
}

// The static members of a generated class serve its call site, and have no counterpart in the JDK's lambda classes.
static bool is_shown(const Class *owner, const MemberInfo *info, bool public_only) {
  if (!info || (owner->flags & CLASS_GENERATED && info->access & ACC_STATIC)) return false;
  return !public_only || info->access & ACC_PUBLIC;
}

static RefArray *declared_fields(Mirror *self, jboolean public_only) {
  Class *class = mirror_class(self);
  const ClassMembers *members = linked_members(class);
  jint count = 0;
  for (uint32_t i = 0; i < members->field_count; i++) count += is_shown(class, members->fields[i].info, public_only);
  RefArray *result = heap_new_array(CLASS("[L" JAVA_FIELD ";"), count);
  ROOT(result);
  count = 0;
  for (uint32_t i = 0; i < members->field_count; i++) {
    if (!is_shown(class, members->fields[i].info, public_only)) continue;
    Object *field = reflect_field(&members->fields[i]);
    array_set(result, count++, field);
  }
  return result;
}
NATIVE("java/lang/Class", "getDeclaredFields0", "(Z)[L" JAVA_FIELD ";", declared_fields, NATIVE_PURE);

static bool is_ordinary_method(const Method *method) { return method->name[0] != '<'; }

static RefArray *declared_executables(Mirror *self, bool public_only, Class *array_class,
                                      bool (*wanted)(const Method *)) {
  Class *class = mirror_class(self);
  const ClassMembers *members = linked_members(class);
  const Method *methods = members->methods;
  jint count = 0;
  for (uint32_t i = 0; i < members->method_count; i++)
    count += is_shown(class, methods[i].info, public_only) && wanted(&methods[i]);
  RefArray *result = heap_new_array(array_class, count);
  ROOT(result);
  count = 0;
  for (uint32_t i = 0; i < members->method_count; i++) {
    if (!is_shown(class, methods[i].info, public_only) || !wanted(&methods[i])) continue;
    Object *executable = reflect_method(&methods[i]);
    array_set(result, count++, executable);
  }
  return result;
}

static RefArray *declared_methods(Mirror *self, jboolean public_only) {
  return declared_executables(self, public_only, CLASS("[L" JAVA_METHOD ";"), is_ordinary_method);
}
NATIVE("java/lang/Class", "getDeclaredMethods0", "(Z)[L" JAVA_METHOD ";", declared_methods, NATIVE_PURE);

static RefArray *declared_constructors(Mirror *self, jboolean public_only) {
  return declared_executables(self, public_only, CLASS("[L" JAVA_CONSTRUCTOR ";"), is_constructor);
}
NATIVE("java/lang/Class", "getDeclaredConstructors0", "(Z)[L" JAVA_CONSTRUCTOR ";", declared_constructors, NATIVE_PURE);

static jboolean is_record(Mirror *self) { return record_attribute(mirror_class(self)).data != NULL; }
NATIVE("java/lang/Class", "isRecord0", "()Z", is_record, NATIVE_PURE);

// `entry` is a record_component_info: name, descriptor, attributes.
static Object *reflect_component(Class *class, const uint8_t *entry) {
  const ClassFile *file = class_members(class)->file;
  const char *name = constant_utf8(file, read_u16(entry));
  const char *descriptor = constant_utf8(file, read_u16(entry + 2));
  Attributes attributes = {entry + 4};
  SCOPED_ARENA(arena);
  const Method *accessor = class_declared_method(class, name, arena_format(&arena, "()%s", descriptor));

  Object *self = class_allocate_instance(CLASS(COMPONENT));
  ROOT(self);
  SET(COMPONENT, "clazz", class_mirror(class));
  SET(COMPONENT, "name", string_intern_utf8(name));
  SET(COMPONENT, "type", type_mirror(class, descriptor));
  SET(COMPONENT, "accessor", accessor ? reflect_method(accessor) : NULL);
  SET(COMPONENT, "signature", attribute_signature(class, attributes));
  SET(COMPONENT, "annotations", attribute_bytes(class, attributes, ANNOTATIONS));
  SET(COMPONENT, "typeAnnotations", attribute_bytes(class, attributes, TYPE_ANNOTATIONS));
  return self;
}

static const uint8_t *next_component(const uint8_t *entry) {
  const uint8_t *at = entry + 6;
  for (unsigned count = read_u16(entry + 4); count > 0; count--) at += 6 + read_u32(at + 2);
  return at;
}

static RefArray *record_components(Mirror *self) {
  Class *class = mirror_class(self);
  Bytes table = record_attribute(class);
  if (!table.data) return NULL;
  RefArray *components = heap_new_array(CLASS("[L" COMPONENT ";"), (jint)table_length(table));
  ROOT(components);
  const uint8_t *entry = table.data + 2;
  for (jint i = 0; i < components->length; i++, entry = next_component(entry)) {
    Object *component = reflect_component(class, entry);
    array_set(components, i, component);
  }
  return components;
}
NATIVE("java/lang/Class", "getRecordComponents0", "()[L" COMPONENT ";", record_components, NATIVE_PURE);

const JniReflection jni_reflection = {reflected_field, reflected_method, reflect_field, reflect_method,
                                      class_allocate_instance};
