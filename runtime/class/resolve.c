// A class's `resolved` array holds, by constant: null, a Class, Field or Method, or the odd number that stands for a
// kept object. That object is the value of a string constant, and for a class constant the error that it failed with.
// Members need no memory of failure: with the same classes, their resolution fails the same way again.
#include "runtime/class/resolve.h"

#include "runtime/class/internal.h"
#include "runtime/class/names.h"
#include "runtime/classfile/opcodes.h"
#include "runtime/heap/strings.h"

#define INCOMPATIBLE "java/lang/IncompatibleClassChangeError"
#define ILLEGAL_ACCESS "java/lang/IllegalAccessError"

static bool is_kept(const void *outcome) { return (uintptr_t)outcome & 1; }
static void *keep(Class *class, Object *object) { return (void *)((uintptr_t)class_keep(class, object) << 1 | 1); }
static Object *kept(const Class *class, const void *outcome) {
  return class_kept(class, (uint32_t)((uintptr_t)outcome >> 1));
}

static void *outcome_of(Class *class, uint16_t index) {
  return __atomic_load_n(&class_members(class)->resolved[index], __ATOMIC_ACQUIRE);
}

// The first outcome stands for all threads.
static void *settle(Class *class, uint16_t index, void *outcome) {
  void *earlier = NULL;
  void **slot = &class_members(class)->resolved[index];
  return __atomic_compare_exchange_n(slot, &earlier, outcome, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE) ? outcome
                                                                                                         : earlier;
}

Object *resolve_string(Class *from, uint16_t index) {
  void *outcome = outcome_of(from, index);
  if (!outcome) {
    Object *string = string_intern_utf8(constant_text(class_members(from)->file, index));
    outcome = settle(from, index, keep(from, string));
  }
  return kept(from, outcome);
}

void throw_again(Object *error) {
  const Class *class = object_class(error);
  if (loader_kind(class->loader) != LOADER_BOOT) throw_object(error);
  SCOPED_ARENA(arena);
  Object *message = get_ref(error, FIELD("java/lang/Throwable", "detailMessage"));
  Object *cause = get_ref(error, FIELD("java/lang/Throwable", "cause"));
  if (!message) throw_object(error);
  if (cause && cause != error) throw_with_cause(class->name, cause, "%s", string_to_utf8(&arena, message));
  throw_new(class->name, "%s", string_to_utf8(&arena, message));
}

typedef struct {
  Class *from, *result;
  const char *name;
} ClassReference;

void require_accessible(Class *from, Class *class) {
  if (class_is_accessible(from, class)) return;
  SCOPED_ARENA(arena);
  const char *refusal = class_access_refusal(&arena, from, class);
  if (refusal && *refusal) throw_new(ILLEGAL_ACCESS, "%s", refusal);
  class = class_base_element(class);
  throw_new(ILLEGAL_ACCESS, "failed to access class %s from class %s (%s)", class_external_name(&arena, class),
            class_external_name(&arena, from), class_describe_pair(&arena, class, from));
}

static void load_and_check(void *context) {
  ClassReference *reference = context;
  reference->result = class_load(reference->from->loader, reference->name);
  require_accessible(reference->from, reference->result);
}

static void *resolve_class_once(Class *from, uint16_t index) {
  const ClassFile *file = class_members(from)->file;
  ClassReference reference = {from, NULL, constant_text(file, index)};
  if (same_text(reference.name, file->name)) return settle(from, index, from); // No loader finds a hidden class.
  if (from->flags & CLASS_GENERATED && from->host && same_text(reference.name, from->host->name))
    return settle(from, index, from->host);
  Object *error = try_call(load_and_check, &reference);
  if (!error) return settle(from, index, reference.result);
  if (!object_is_instance(error, CLASS("java/lang/LinkageError"))) throw_object(error);
  void *failure = keep(from, error);
  if (settle(from, index, failure) == failure) throw_object(kept(from, failure));
  return outcome_of(from, index);
}

Class *resolve_class(Class *from, uint16_t index) {
  void *outcome = outcome_of(from, index);
  if (!outcome) outcome = resolve_class_once(from, index);
  if (is_kept(outcome)) throw_again(kept(from, outcome));
  return outcome;
}

void check_member_constraints(Class *from, Class *owner, const char *name, const char *descriptor) {
  if (from->loader == owner->loader) return;
  SCOPED_ARENA(arena);
  const char *type = constraints_impose(&arena, from->loader, owner->loader, descriptor);
  if (!type) return;
  throw_new("java/lang/LinkageError",
            "loader constraint violation: when resolving %s.%s the class loader %s of the current class, %s, and the "
            "class loader %s for the member's defining class have different Class objects for the type %s",
            class_external_name(&arena, owner), name, loader_describe(&arena, from->loader),
            class_external_name(&arena, from), loader_describe(&arena, owner->loader), dotted_name(&arena, type));
}

static const char *restriction_name(uint16_t access) {
  if (access & ACC_PROTECTED) return "protected ";
  return access & ACC_PRIVATE ? "private " : "";
}

Field *require_field(Class *named, const char *name, const char *descriptor) {
  Field *field = lookup_field(named, name, descriptor);
  if (field) return field;
  SCOPED_ARENA(arena);
  throw_new("java/lang/NoSuchFieldError", "Class %s does not have member field '%s %s'",
            class_external_name(&arena, named), type_external_name(&arena, descriptor), name);
}

static Field *resolve_field_once(Class *from, uint16_t index) {
  const ClassFile *file = class_members(from)->file;
  Class *named = resolve_class(from, file->constants[index].first);
  const char *name = constant_name(file, index), *descriptor = constant_descriptor(file, index);
  Field *field = require_field(named, name, descriptor);
  SCOPED_ARENA(arena);
  if (!member_is_accessible(from, named, field->owner, field->access))
    throw_new(ILLEGAL_ACCESS, "class %s tried to access %sfield %s.%s (%s)", class_external_name(&arena, from),
              restriction_name(field->access), class_external_name(&arena, field->owner), name,
              class_describe_pair(&arena, from, field->owner));
  check_member_constraints(from, field->owner, name, descriptor);
  return settle(from, index, field);
}

static Class *named_class(Class *from, uint16_t index) {
  return resolve_class(from, class_members(from)->file->constants[index].first);
}

static void check_write_to_final(Method *from, uint16_t index, const Field *field) {
  SCOPED_ARENA(arena);
  bool is_static = field->access & ACC_STATIC;
  const char *kind = is_static ? "static" : "non-static", *initializer = is_static ? "<clinit>" : "<init>";
  if (from->owner != field->owner)
    throw_new(ILLEGAL_ACCESS,
              "Update to %s final field %s.%s attempted from a different class (%s) than the field's declaring class",
              kind, class_external_name(&arena, named_class(from->owner, index)), field->name,
              class_external_name(&arena, from->owner));
  if (class_members(from->owner)->file->major_version >= FIRST_VERSION_WITH_STRICT_FINALS &&
      !same_text(from->name, initializer))
    throw_new(ILLEGAL_ACCESS,
              "Update to %s final field %s.%s attempted from a different method (%s) than the initializer method %s ",
              kind, class_external_name(&arena, field->owner), field->name, from->name, initializer);
}

Field *resolve_field(Method *from, uint16_t index, uint8_t opcode) {
  Field *field = outcome_of(from->owner, index);
  if (!field) field = resolve_field_once(from->owner, index);
  bool wants_static = opcode == OP_GETSTATIC || opcode == OP_PUTSTATIC;
  if (wants_static != ((field->access & ACC_STATIC) != 0)) {
    SCOPED_ARENA(arena);
    throw_new(INCOMPATIBLE, "Expected %s field %s.%s", wants_static ? "static" : "non-static",
              class_external_name(&arena, named_class(from->owner, index)), field->name);
  }
  if (field->access & ACC_FINAL && (opcode == OP_PUTSTATIC || opcode == OP_PUTFIELD))
    check_write_to_final(from, index, field);
  return field;
}

void check_named_kind(const Class *named, uint8_t opcode) {
  bool is_interface = class_is_interface(named);
  if (opcode != (is_interface ? OP_INVOKEVIRTUAL : OP_INVOKEINTERFACE)) return;
  SCOPED_ARENA(arena);
  throw_new(INCOMPATIBLE, "Found %s %s, but %s was expected", is_interface ? "interface" : "class",
            class_external_name(&arena, named), is_interface ? "class" : "interface");
}

void check_constant_kind(const ClassFile *file, uint16_t index, const Class *named) {
  bool wants_interface = file->constants[index].tag == CONSTANT_INTERFACE_METHOD;
  if (wants_interface == class_is_interface(named)) return;
  SCOPED_ARENA(arena);
  throw_new(INCOMPATIBLE, "Method '%s' must be %s constant",
            signature_describe(&arena, named, constant_name(file, index), constant_descriptor(file, index)),
            wants_interface ? "Methodref" : "InterfaceMethodref");
}

Method *require_method(Class *from, Class *named, const char *name, const char *descriptor) {
  Method *method = lookup_method(named, name, descriptor);
  SCOPED_ARENA(arena);
  if (!method) throw_new("java/lang/NoSuchMethodError", "'%s'", signature_describe(&arena, named, name, descriptor));
  bool is_array_clone = class_is_array(named) && same_text(name, "clone");
  if (from && !is_array_clone && !member_is_accessible(from, named, method->owner, method->access))
    throw_new(ILLEGAL_ACCESS, "class %s tried to access %s%smethod '%s' (%s)", class_external_name(&arena, from),
              method->access & ACC_ABSTRACT ? "abstract " : "", restriction_name(method->access),
              method_describe(&arena, method), class_describe_pair(&arena, from, method->owner));
  return method;
}

static Method *resolve_method_once(Class *from, uint16_t index, uint8_t opcode) {
  const ClassFile *file = class_members(from)->file;
  Class *named = named_class(from, index);
  check_named_kind(named, opcode);
  check_constant_kind(file, index, named);
  Method *method = require_method(from, named, constant_name(file, index), constant_descriptor(file, index));
  check_member_constraints(from, method->owner, method->name, method->descriptor);
  return settle(from, index, method);
}

_Noreturn static void throw_conflict(Class *class, const Method *like) {
  Method *rival, *first = most_specific_method(class_metadata(class), like, &rival);
  throw_new(INCOMPATIBLE, "Conflicting default methods: %s.%s %s.%s", first->owner->name, like->name,
            rival->owner->name, like->name);
}

Method *method_select_special(Class *from, Class *named, Method *resolved) {
  if (resolved->flags & METHOD_CONSTRUCTOR) return resolved;
  Class *start = named;
  Method *method = resolved;
  if (named != from && named != from->super && !class_is_interface(named) && class_is_subtype(from, named))
    method = lookup_method(start = from->super, resolved->name, resolved->descriptor);
  if (method->owner != start && class_is_interface(method->owner)) {
    Method *rival;
    most_specific_method(class_metadata(start), method, &rival);
    if (rival) throw_conflict(start, method);
  }
  SCOPED_ARENA(arena);
  if (method->access & ACC_STATIC)
    throw_new(INCOMPATIBLE, "Expected instance not static method '%s'", method_describe(&arena, method));
  if (method->access & ACC_ABSTRACT)
    throw_new("java/lang/AbstractMethodError", "'%s'",
              signature_describe(&arena, named, method->name, method->descriptor));
  return method;
}

static void check_is_direct_superinterface(Class *from, Class *named, const Method *method) {
  if (named == from || !class_is_interface(named) || from->flags & CLASS_GENERATED) return;
  for (uint32_t i = 0; i < from->interface_count; i++)
    if (from->interfaces[i] == named) return;
  SCOPED_ARENA(arena);
  throw_new(INCOMPATIBLE, "Interface method reference: '%s', is in an indirect superinterface of %s",
            method_describe(&arena, method), class_external_name(&arena, from));
}

void check_staticness(const Class *named, const Method *method, uint8_t opcode) {
  if ((opcode == OP_INVOKESTATIC) == ((method->access & ACC_STATIC) != 0)) return;
  SCOPED_ARENA(arena);
  const char *expectation = opcode == OP_INVOKEVIRTUAL ? "Expecting non-static" : "Expected instance not static";
  throw_new(INCOMPATIBLE, "%s method '%s'", opcode == OP_INVOKESTATIC ? "Expected static" : expectation,
            signature_describe(&arena, named, method->name, method->descriptor));
}

Method *resolve_method(Method *from, uint16_t index, uint8_t opcode) {
  Method *method = outcome_of(from->owner, index);
  if (!method) method = resolve_method_once(from->owner, index, opcode);
  Class *named = named_class(from->owner, index);
  check_staticness(named, method, opcode);
  if (opcode != OP_INVOKESPECIAL) return method;
  check_is_direct_superinterface(from->owner, named, method);
  return method_select_special(from->owner, named, method);
}

void throw_selection_error(Class *receiver, Method *resolved, Method *selected) {
  SCOPED_ARENA(arena);
  const char *name = class_external_name(&arena, receiver), *owner = class_external_name(&arena, resolved->owner);
  if (!selected) throw_new(INCOMPATIBLE, "Class %s does not implement the requested interface %s", name, owner);
  if (selected->flags & METHOD_CONFLICT) throw_conflict(receiver, selected);
  if (selected->flags & METHOD_INACCESSIBLE)
    throw_new(ILLEGAL_ACCESS, "'%s'", signature_describe(&arena, receiver, selected->name, selected->descriptor));
  const char *detail = "";
  if (selected != resolved)
    detail = arena_format(&arena, " Selected method is 'abstract %s'.", method_describe(&arena, selected));
  throw_new("java/lang/AbstractMethodError",
            "Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.%s",
            name, resolved->access & ACC_ABSTRACT ? "abstract " : "",
            signature_describe(&arena, NULL, resolved->name, resolved->descriptor), class_kind_name(resolved->owner),
            owner, detail);
}
