// Lowers LambdaMetafactory. The generated class implements the interface, and its entry makes the instances.
#include "runtime/class/loader.h"
#include "runtime/class/resolve.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/heap/heap.h"
#include "runtime/interp/lower.h"
#include "runtime/interp/lower_site.h"

#define OBJECT "Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"
#define SERIALIZABLE "java/io/Serializable"

enum { FLAG_SERIALIZABLE = 1, FLAG_MARKERS = 2, FLAG_BRIDGES = 4 };
enum { MAX_CAPTURED_SLOTS = 254, SERIALIZED_LAMBDA_STACK = 16 };

typedef struct {
  Site *site;
  ClassBuilder *builder;
  Signature factory;        // From the captured values to the interface.
  Signature declared;       // The interface's method.
  Signature checked;        // What that method's arguments must be at run time.
  Signature implementation; // With the receiver, if there is one, as its first parameter.
  Method *target;
  Class *target_class; // The class that the handle names.
  ReferenceKind target_kind;
  bool has_serializable_interface;
} Lambda;

static bool take_signature(Site *site, Signature *signature) {
  uint16_t index = site_take(site, CONSTANT_METHOD_TYPE);
  if (index) *signature = site_signature(site, constant_text(site->file, index));
  return index;
}

static bool take_int(Site *site, jint *value) {
  uint16_t index = site_take(site, CONSTANT_INTEGER);
  if (index) *value = site->file->constants[index].number.i;
  return index;
}

static uint8_t opcode_of(ReferenceKind kind) {
  switch (kind) {
  case REF_INVOKE_VIRTUAL: return OP_INVOKEVIRTUAL;
  case REF_INVOKE_STATIC: return OP_INVOKESTATIC;
  case REF_INVOKE_INTERFACE: return OP_INVOKEINTERFACE;
  default: return OP_INVOKESPECIAL;
  }
}

static bool has_receiver(const Lambda *lambda) {
  return lambda->target_kind != REF_INVOKE_STATIC && lambda->target_kind != REF_NEW_INVOKE_SPECIAL;
}

static bool is_protected_elsewhere(const Lambda *lambda) {
  return (lambda->target->access & ACC_PROTECTED) && !class_same_package(lambda->site->host, lambda->target->owner);
}

static void prepend_parameter(Arena *arena, Signature *signature, Class *parameter) {
  Class **parameters = ARENA_NEW(arena, Class *, signature->count + 1);
  parameters[0] = parameter;
  for (unsigned i = 0; i < signature->count; i++) parameters[i + 1] = signature->parameters[i];
  signature->parameters = parameters;
  signature->count++;
}

// Resolving the target from the host makes the access checks that the generated class is spared.
static bool take_target(Lambda *lambda) {
  Site *site = lambda->site;
  uint16_t index = site_take(site, CONSTANT_METHOD_HANDLE);
  const Constant *handle = &site->file->constants[index];
  if (!index || handle->first < REF_INVOKE_VIRTUAL) return false;
  lambda->target_kind = handle->first;
  lambda->target_class = resolve_class(site->host, site->file->constants[handle->second].first);
  Method *target = lambda->target = resolve_method(site_origin(site), handle->second, opcode_of(handle->first));
  if (target->flags & METHOD_POLYMORPHIC) return false;
  if (handle->first == REF_INVOKE_SPECIAL && !(target->owner == site->host && (target->access & ACC_PRIVATE)))
    return false;
  if (handle->first != REF_INVOKE_STATIC && is_protected_elsewhere(lambda)) return false;

  lambda->implementation = site_signature(site, target->descriptor);
  if (handle->first == REF_NEW_INVOKE_SPECIAL) lambda->implementation.result = lambda->target_class;
  if (has_receiver(lambda)) prepend_parameter(site->builder->arena, &lambda->implementation, lambda->target_class);
  return true;
}

static bool is_assignable(const Class *from, const Class *to) {
  return from == to || (!from->primitive && !to->primitive && class_is_subtype(from, to));
}

static bool result_fits(const Lambda *lambda, const Signature *method) {
  return method->result->primitive == 'V' || is_adaptable(lambda->implementation.result, method->result, false);
}

static bool target_fits(const Lambda *lambda) {
  const Signature *target = &lambda->implementation, *captured = &lambda->factory, *checked = &lambda->checked;
  if (target->count != captured->count + checked->count) return false;
  for (unsigned i = 0; i < target->count; i++) {
    Class *given = i < captured->count ? captured->parameters[i] : checked->parameters[i - captured->count];
    bool fits = i < captured->count ? given == target->parameters[i] : is_adaptable(given, target->parameters[i], true);
    if (i == 0 && has_receiver(lambda)) fits = is_assignable(given, target->parameters[i]);
    if (!fits) return false;
  }
  return result_fits(lambda, checked);
}

static bool method_fits(const Lambda *lambda, const Signature *method) {
  if (method->count != lambda->checked.count) return false;
  for (unsigned i = 0; i < method->count; i++)
    if (!is_assignable(lambda->checked.parameters[i], method->parameters[i])) return false;
  return is_adaptable(lambda->checked.result, method->result, true) && result_fits(lambda, method);
}

static const char *captured_name(const Lambda *lambda, unsigned index) {
  return arena_format(lambda->builder->arena, "arg$%u", index + 1);
}

static const char *captured_descriptor(const Lambda *lambda, unsigned index) {
  const char *type = lambda->factory.descriptor + 1;
  while (index-- > 0) type = descriptor_skip(type);
  return arena_copy(lambda->builder->arena, type, (size_t)(descriptor_skip(type) - type));
}

static void emit_captured_field(const Lambda *lambda, uint8_t opcode, unsigned index) {
  emit_member(lambda->builder, opcode, lambda->builder->name, captured_name(lambda, index),
              captured_descriptor(lambda, index));
}

static void emit_captured(const Lambda *lambda, unsigned index) {
  emit(lambda->builder, OP_ALOAD_0);
  emit_captured_field(lambda, OP_GETFIELD, index);
}

static void emit_target_call(const Lambda *lambda) {
  bool in_interface = class_is_interface(lambda->target_class);
  uint8_t opcode = opcode_of(lambda->target_kind);
  if (lambda->target_kind == REF_INVOKE_SPECIAL) opcode = in_interface ? OP_INVOKEINTERFACE : OP_INVOKEVIRTUAL;
  (in_interface ? emit_interface_call : emit_member)(lambda->builder, opcode, lambda->target_class->name,
                                                     lambda->target->name, lambda->target->descriptor);
}

static bool add_forwarder(const Lambda *lambda, const Signature *method, uint16_t access) {
  if (!method_fits(lambda, method)) return false;
  ClassBuilder *builder = lambda->builder;
  class_builder_begin_method(builder, access, lambda->site->name, method->descriptor);
  if (lambda->target_kind == REF_NEW_INVOKE_SPECIAL) {
    emit_with_class(builder, OP_NEW, lambda->target_class->name);
    emit(builder, OP_DUP);
  }
  for (unsigned i = 0; i < lambda->factory.count; i++) emit_captured(lambda, i);
  for (unsigned i = 0, local = 1; i < method->count; i++) {
    Class *parameter = method->parameters[i];
    emit_load(builder, class_kind(parameter), local);
    local += kind_slots(class_kind(parameter));
    emit_conversion(builder, parameter, lambda->implementation.parameters[lambda->factory.count + i],
                    lambda->checked.parameters[i]);
  }
  emit_target_call(lambda);
  emit_conversion(builder, lambda->implementation.result, method->result, method->result);
  emit_return(builder, class_kind(method->result));
  class_builder_end_method(builder, lambda->target->argument_slots + 2U);
  return true;
}

static const char *constructor_descriptor(const Lambda *lambda) {
  const char *descriptor = lambda->factory.descriptor;
  return arena_format(lambda->builder->arena, "%.*sV", (int)(descriptor_result(descriptor) - descriptor), descriptor);
}

static void add_constructor(const Lambda *lambda) {
  ClassBuilder *builder = lambda->builder;
  class_builder_begin_method(builder, ACC_PRIVATE, "<init>", constructor_descriptor(lambda));
  emit(builder, OP_ALOAD_0);
  emit_member(builder, OP_INVOKESPECIAL, "java/lang/Object", "<init>", "()V");
  for (unsigned i = 0, local = 1; i < lambda->factory.count; i++) {
    char kind = class_kind(lambda->factory.parameters[i]);
    class_builder_add_field(builder, ACC_PRIVATE | ACC_FINAL, captured_name(lambda, i), captured_descriptor(lambda, i));
    emit(builder, OP_ALOAD_0);
    emit_load(builder, kind, local);
    local += kind_slots(kind);
    emit_captured_field(lambda, OP_PUTFIELD, i);
  }
  emit(builder, OP_RETURN);
  class_builder_end_method(builder, 3);
}

static void emit_new_instance(const Lambda *lambda) {
  ClassBuilder *builder = lambda->builder;
  emit_with_class(builder, OP_NEW, builder->name);
  emit(builder, OP_DUP);
  unsigned local = 0;
  EACH_PARAMETER (type, lambda->factory.descriptor) {
    emit_load(builder, *type, local);
    local += kind_slots(*type);
  }
  emit_member(builder, OP_INVOKESPECIAL, builder->name, "<init>", constructor_descriptor(lambda));
}

static void emit_instance_field(ClassBuilder *builder, uint8_t opcode) {
  emit_member(builder, opcode, builder->name, "instance", OBJECT);
}

// The one instance of a lambda that captures nothing is made on first use, so that the class needs no initialiser. It
// has no state, so reading it takes no lock. The cast tells the compiler its exact class.
static void add_shared_entry(const Lambda *lambda) {
  ClassBuilder *builder = lambda->builder;
  class_builder_add_field(builder, ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, "instance", OBJECT);
  Label exists = {0};
  class_builder_begin_method(builder, ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC | ACC_SYNCHRONIZED, "make-instance",
                             "()V");
  emit_instance_field(builder, OP_GETSTATIC);
  emit_branch(builder, OP_IFNONNULL, &exists);
  emit_new_instance(lambda);
  emit_instance_field(builder, OP_PUTSTATIC);
  bind_label(builder, &exists);
  emit(builder, OP_RETURN);
  class_builder_end_method(builder, 2);

  site_begin_entry(lambda->site);
  emit_instance_field(builder, OP_GETSTATIC);
  emit(builder, OP_DUP);
  emit_branch(builder, OP_IFNONNULL, &exists);
  emit(builder, OP_POP);
  emit_member(builder, OP_INVOKESTATIC, builder->name, "make-instance", "()V");
  emit_instance_field(builder, OP_GETSTATIC);
  bind_label(builder, &exists);
  emit_with_class(builder, OP_CHECKCAST, builder->name);
  emit(builder, OP_ARETURN);
  class_builder_end_method(builder, 2);
}

void lower_make_instance(Class *class) {
  const Field *field = class->flags & CLASS_GENERATED ? class_declared_field(class, "instance", OBJECT) : NULL;
  if (!field || get_ref(class_mirror(class), field->offset)) return;
  Object *instance = heap_new(class);
  set_ref(class_mirror(class), field->offset, instance);
}

static void add_capturing_entry(const Lambda *lambda) {
  site_begin_entry(lambda->site);
  emit_new_instance(lambda);
  emit(lambda->builder, OP_ARETURN);
  class_builder_end_method(lambda->builder, descriptor_parameter_slots(lambda->factory.descriptor) + 2);
}

// The kind that MethodHandleInfo reports, which is not always the constant's.
static ReferenceKind revealed_kind(const Lambda *lambda) {
  if (lambda->target_kind != REF_INVOKE_VIRTUAL && lambda->target_kind != REF_INVOKE_INTERFACE)
    return lambda->target_kind;
  return class_is_interface(lambda->target_class) && class_is_interface(lambda->target->owner) ? REF_INVOKE_INTERFACE
                                                                                               : REF_INVOKE_VIRTUAL;
}

// A method that a class inherits from an interface is reported as the class's own.
static const Class *revealed_owner(const Lambda *lambda) {
  const Class *owner = lambda->target->owner;
  return class_is_interface(owner) && !class_is_interface(lambda->target_class) ? lambda->target_class : owner;
}

static void add_write_replace(const Lambda *lambda) {
  ClassBuilder *builder = lambda->builder;
  class_builder_begin_method(builder, ACC_PRIVATE | ACC_FINAL, "writeReplace", "()" OBJECT);
  emit_with_class(builder, OP_NEW, "java/lang/invoke/SerializedLambda");
  emit(builder, OP_DUP);
  emit_with_class(builder, OP_LDC_W, lambda->site->host->name);
  emit_string(builder, lambda->factory.result->name);
  emit_string(builder, lambda->site->name);
  emit_string(builder, lambda->declared.descriptor);
  emit_int(builder, (jint)revealed_kind(lambda));
  emit_string(builder, revealed_owner(lambda)->name);
  emit_string(builder, lambda->target->name);
  emit_string(builder, lambda->target->descriptor);
  emit_string(builder, lambda->checked.descriptor);
  emit_int(builder, (jint)lambda->factory.count);
  emit_with_class(builder, OP_ANEWARRAY, "java/lang/Object");
  for (unsigned i = 0; i < lambda->factory.count; i++) {
    emit(builder, OP_DUP);
    emit_int(builder, (jint)i);
    emit_captured(lambda, i);
    emit_box(builder, class_kind(lambda->factory.parameters[i]));
    emit(builder, OP_AASTORE);
  }
  emit_member(builder, OP_INVOKESPECIAL, "java/lang/invoke/SerializedLambda", "<init>",
              "(Ljava/lang/Class;" STRING STRING STRING "I" STRING STRING STRING STRING "[" OBJECT ")V");
  emit(builder, OP_ARETURN);
  class_builder_end_method(builder, SERIALIZED_LAMBDA_STACK);
}

static void add_serialization_refusal(ClassBuilder *builder, const char *name, const char *descriptor) {
  class_builder_begin_method(builder, ACC_PRIVATE | ACC_FINAL, name, descriptor);
  emit_with_class(builder, OP_NEW, "java/io/NotSerializableException");
  emit(builder, OP_DUP);
  emit_string(builder, "Non-serializable lambda");
  emit_member(builder, OP_INVOKESPECIAL, "java/io/NotSerializableException", "<init>", "(" STRING ")V");
  emit(builder, OP_ATHROW);
  class_builder_end_method(builder, 3);
}

static void add_serialization(const Lambda *lambda, bool is_serializable) {
  if (is_serializable) {
    if (!lambda->has_serializable_interface) class_builder_add_interface(lambda->builder, SERIALIZABLE);
    add_write_replace(lambda);
  } else if (lambda->has_serializable_interface) {
    add_serialization_refusal(lambda->builder, "writeObject", "(Ljava/io/ObjectOutputStream;)V");
    add_serialization_refusal(lambda->builder, "readObject", "(Ljava/io/ObjectInputStream;)V");
  }
}

static bool add_interface(Lambda *lambda, Class *interface) {
  if (!class_is_interface(interface) || !class_is_accessible(lambda->site->host, interface)) return false;
  ClassMembers *members = class_members(interface);
  if (classfile_attribute(members->file, members->file->attributes, "PermittedSubclasses").data) return false;
  lambda->has_serializable_interface |= class_is_subtype(interface, class_load(loader_of(NULL), SERIALIZABLE));
  class_builder_add_interface(lambda->builder, interface->name);
  return true;
}

// Reads the three arguments that both bootstraps begin with, and writes all that depends only on them.
static bool begin_lambda(Lambda *lambda, Site *site) {
  lambda->site = site;
  lambda->builder = site->builder;
  lambda->factory = site_signature(site, site->descriptor);
  lambda->has_serializable_interface = false;
  if (!take_signature(site, &lambda->declared) || !take_target(lambda) || !take_signature(site, &lambda->checked))
    return false;
  if (*site->name == '<' || descriptor_parameter_slots(site->descriptor) > MAX_CAPTURED_SLOTS) return false;
  if (!target_fits(lambda) || !add_interface(lambda, lambda->factory.result)) return false;
  add_constructor(lambda);
  (lambda->factory.count ? add_capturing_entry : add_shared_entry)(lambda);
  return add_forwarder(lambda, &lambda->declared, ACC_PUBLIC);
}

bool lower_lambda(Site *site) {
  Lambda lambda;
  if (!begin_lambda(&lambda, site)) return false;
  add_serialization(&lambda, false);
  return true;
}

static bool add_markers(Lambda *lambda) {
  jint count = 0;
  if (!take_int(lambda->site, &count)) return false;
  for (; count > 0; count--) {
    uint16_t marker = site_take(lambda->site, CONSTANT_CLASS);
    if (!marker || !add_interface(lambda, resolve_class(lambda->site->host, marker))) return false;
  }
  return count == 0;
}

static bool add_bridges(const Lambda *lambda) {
  jint count = 0;
  if (!take_int(lambda->site, &count) || (uint32_t)count > lambda->site->argument_count) return false;
  Signature *methods = ARENA_NEW(lambda->builder->arena, Signature, count + 1);
  methods[0] = lambda->declared;
  for (Signature *bridge = methods + 1; bridge <= methods + count; bridge++) {
    if (!take_signature(lambda->site, bridge) || !add_forwarder(lambda, bridge, ACC_PUBLIC | ACC_BRIDGE)) return false;
    for (const Signature *earlier = methods; earlier < bridge; earlier++)
      if (!strcmp(earlier->descriptor, bridge->descriptor)) return false;
  }
  return true;
}

bool lower_flagged_lambda(Site *site) {
  Lambda lambda;
  jint flags = 0;
  if (!begin_lambda(&lambda, site) || !take_int(site, &flags)) return false;
  if ((flags & FLAG_MARKERS) && !add_markers(&lambda)) return false;
  if ((flags & FLAG_BRIDGES) && !add_bridges(&lambda)) return false;
  add_serialization(&lambda, flags & FLAG_SERIALIZABLE);
  return true;
}
