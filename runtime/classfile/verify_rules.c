// What each instruction requires of the frame and does to it (JVMS 4.10.1.9).
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/verification.h"

#define BAD_OPERAND "Bad type on operand stack"

static bool is_any_reference(Type type) { return type->kind >= TYPE_NULL && type->kind <= TYPE_UNINITIALIZED; }

static void push_slot(Verifier *verifier, Type type) {
  VERIFY(verifier, verifier->frame.depth < verifier->code->max_stack, "Operand stack overflow");
  verifier->frame.stack[verifier->frame.depth++] = type;
}

void push_type(Verifier *verifier, Type type) {
  push_slot(verifier, type);
  if (is_wide_type(type)) push_slot(verifier, SIMPLE(SECOND_HALF));
}

static Type pop_slot(Verifier *verifier) {
  VERIFY(verifier, verifier->frame.depth > 0, "Operand stack underflow");
  return verifier->frame.stack[--verifier->frame.depth];
}

static Type require(Verifier *verifier, Type actual, Type expected) {
  VERIFY(verifier, is_assignable_type(verifier, actual, expected), BAD_OPERAND ": '%s' is not assignable to '%s'",
         actual->name, expected->name);
  return actual;
}

static Type pop_type(Verifier *verifier, Type expected) {
  if (is_wide_type(expected)) require(verifier, pop_slot(verifier), SIMPLE(SECOND_HALF));
  return require(verifier, pop_slot(verifier), expected);
}

// The object may be uninitialised.
static Type pop_any_reference(Verifier *verifier) {
  Type type = pop_slot(verifier);
  VERIFY(verifier, is_any_reference(type), BAD_OPERAND ": '%s' is not a reference", type->name);
  return type;
}

// Type checking lets an uninitialised object be compared and locked; inference only lets it be tested for null.
static void pop_kind(Verifier *verifier, const char *kind) {
  uint8_t opcode = verifier->instruction.opcode;
  if (*kind != 'L')
    pop_type(verifier, descriptor_type(verifier, kind));
  else if (verifier->infers && opcode != OP_IFNULL && opcode != OP_IFNONNULL)
    pop_type(verifier, verifier->object_type);
  else
    pop_any_reference(verifier);
}

static void touch_local(Verifier *verifier, uint32_t index) {
  for (uint32_t i = 0; i < verifier->frame.subroutine_count; i++) {
    verifier->frame.subroutines[i].touched[index] = true;
    verifier->locals_version++;
  }
}

static Type get_local(Verifier *verifier, uint32_t index) {
  touch_local(verifier, index);
  return verifier->frame.locals[index];
}

static void set_slot(Verifier *verifier, uint32_t index, Type type) {
  touch_local(verifier, index);
  verifier->locals_version += verifier->frame.locals[index] != type;
  verifier->frame.locals[index] = type;
}

// A second half that is left over does no harm: nothing can read it.
void set_local(Verifier *verifier, uint32_t index, Type type) {
  if (index > 0 && is_wide_type(verifier->frame.locals[index - 1])) set_slot(verifier, index - 1, SIMPLE(TOP));
  set_slot(verifier, index, type);
  if (is_wide_type(type)) set_slot(verifier, index + 1, SIMPLE(SECOND_HALF));
}

static Type read_local(Verifier *verifier, const char *kind) {
  uint32_t index = verifier->instruction.index;
  Type type = get_local(verifier, index);
  bool fits = *kind == 'L' ? is_any_reference(type) : type == descriptor_type(verifier, kind);
  if (fits && is_wide_type(type)) fits = get_local(verifier, index + 1) == SIMPLE(SECOND_HALF);
  VERIFY(verifier, fits, "Bad local variable type: local %u is '%s'", index, type->name);
  return type;
}

static Type pop_storable_reference(Verifier *verifier) {
  const Frame *frame = &verifier->frame;
  bool is_address = frame->depth > 0 && frame->stack[frame->depth - 1]->kind == TYPE_RETURN_ADDRESS;
  return is_address ? pop_slot(verifier) : pop_any_reference(verifier);
}

static Type loaded_constant_type(Verifier *verifier, uint16_t index) {
  switch (constant_tag(verifier->file, index)) {
  case CONSTANT_INTEGER: return SIMPLE(INT);
  case CONSTANT_FLOAT: return SIMPLE(FLOAT);
  case CONSTANT_LONG: return SIMPLE(LONG);
  case CONSTANT_DOUBLE: return SIMPLE(DOUBLE);
  case CONSTANT_STRING: return named_type(verifier, "java/lang/String");
  case CONSTANT_CLASS: return named_type(verifier, "java/lang/Class");
  case CONSTANT_METHOD_HANDLE: return named_type(verifier, "java/lang/invoke/MethodHandle");
  case CONSTANT_METHOD_TYPE: return named_type(verifier, "java/lang/invoke/MethodType");
  default: return descriptor_type(verifier, constant_descriptor(verifier->file, index));
  }
}

// Pops an index and an array. `variant` counts from iaload or iastore. Returns the type of the elements.
static Type pop_element(Verifier *verifier, int variant) {
  const char *kind = &"IJFDLBCS"[variant];
  pop_type(verifier, SIMPLE(INT));
  Type array = pop_slot(verifier);
  if (array->kind == TYPE_NULL) return *kind == 'L' ? array : descriptor_type(verifier, kind);
  char actual = is_array_type(array) ? descriptor_kind(array->name + 1) : 0;
  VERIFY(verifier, actual == *kind || (actual == 'Z' && *kind == 'B'), BAD_OPERAND ": '%s' is the wrong kind of array",
         array->name);
  return descriptor_type(verifier, array->name + 1);
}

static void apply_shuffle(Verifier *verifier, StackShuffle shuffle) {
  Frame *frame = &verifier->frame;
  uint32_t count = shuffle.moved + shuffle.passed;
  VERIFY(verifier, frame->depth >= count, "Operand stack underflow");
  Type *top = frame->stack + frame->depth;
  VERIFY(verifier, *(top - shuffle.moved) != SIMPLE(SECOND_HALF) && *(top - count) != SIMPLE(SECOND_HALF),
         BAD_OPERAND ": a long or double would be split");
  for (const Type *slot = top - count; slot < top; slot++)
    VERIFY(verifier, *slot != SIMPLE(TOP), BAD_OPERAND ": 'top'");
  shuffle_slots(shuffle, (void *)top, sizeof *top);
  frame->depth += (uint32_t)shuffle.growth;
  VERIFY(verifier, frame->depth <= verifier->code->max_stack, "Operand stack overflow");
}

static void apply_return(Verifier *verifier, uint8_t opcode) {
  const char *result = descriptor_result(verifier->method->descriptor);
  if (opcode == OP_RETURN) {
    VERIFY(verifier, *result == 'V', "Method expects a return value");
    VERIFY(verifier, !verifier->frame.this_is_uninitialized || strcmp(verifier->method->name, "<init>") != 0,
           "Constructor must call super() or this() before return");
    return;
  }
  VERIFY(verifier, *result != 'V', "Method does not expect a return value");
  const char *kind = opcode_info[opcode].pops;
  Type value = opcode == OP_ARETURN ? pop_any_reference(verifier) : pop_type(verifier, descriptor_type(verifier, kind));
  VERIFY(verifier, is_assignable_type(verifier, value, descriptor_type(verifier, result)), "Bad return type: '%s'",
         value->name);
}

// The member that the instruction names.
typedef struct {
  Type owner;
  const char *name, *descriptor;
} Member;

static Member member_operand(Verifier *verifier) {
  const ClassFile *file = verifier->file;
  uint16_t index = verifier->instruction.index;
  bool has_owner = verifier->instruction.opcode != OP_INVOKEDYNAMIC;
  return (Member){has_owner ? class_constant_type(verifier, file->constants[index].first) : NULL,
                  constant_name(file, index), constant_descriptor(file, index)};
}

// A protected member of a superclass in another package may be used only on instances of this class (JVMS 4.10.1.8).
static void check_protected(Verifier *verifier, const Member *member, Type receiver) {
  ClassOracle *oracle = verifier->oracle;
  if (receiver == verifier->this_type || receiver->kind == TYPE_NULL || member->owner == verifier->this_type) return;
  if (!oracle->is_protected_elsewhere(oracle, member->owner->name, member->name, member->descriptor)) return;
  if (is_array_type(receiver) && member->owner == verifier->object_type && !strcmp(member->name, "clone")) return;
  bool passes_as_interface =
      (verifier->file->access & ACC_INTERFACE) && receiver != verifier->object_type && !is_array_type(receiver);
  VERIFY(verifier, passes_as_interface || is_subclass_type(verifier, receiver, verifier->this_type),
         "Bad access to protected data");
}

static bool declares_field(const ClassFile *file, const Member *member) {
  for (const MemberInfo *field = file->fields; field < file->fields + file->field_count; field++)
    if (!strcmp(field->name, member->name) && !strcmp(field->descriptor, member->descriptor)) return true;
  return false;
}

static void apply_field_access(Verifier *verifier, uint8_t opcode) {
  Member field = member_operand(verifier);
  Type type = descriptor_type(verifier, field.descriptor);
  if (opcode == OP_PUTSTATIC || opcode == OP_PUTFIELD) pop_type(verifier, type);
  if (opcode == OP_GETFIELD || opcode == OP_PUTFIELD) {
    VERIFY(verifier, !is_array_type(field.owner), "Expecting reference to class");
    Type receiver = pop_slot(verifier);
    // A constructor may set its class's own fields before it calls another.
    if (opcode == OP_PUTFIELD && receiver == SIMPLE(UNINITIALIZED_THIS) && field.owner == verifier->this_type &&
        declares_field(verifier->file, &field))
      return;
    check_protected(verifier, &field, require(verifier, receiver, field.owner));
  }
  if (opcode == OP_GETSTATIC || opcode == OP_GETFIELD) push_type(verifier, type);
}

static void pop_arguments(Verifier *verifier, const char *descriptor) {
  Frame *frame = &verifier->frame;
  uint32_t slots = descriptor_parameter_slots(descriptor);
  VERIFY(verifier, frame->depth >= slots, "Operand stack underflow");
  frame->depth -= slots;
  const Type *argument = frame->stack + frame->depth;
  EACH_PARAMETER (parameter, descriptor) {
    Type type = require(verifier, *argument++, descriptor_type(verifier, parameter));
    if (is_wide_type(type)) require(verifier, *argument++, SIMPLE(SECOND_HALF));
  }
}

static void replace_type(Verifier *verifier, Type old, Type new) {
  Frame *frame = &verifier->frame;
  for (uint32_t i = 0; i < frame->local_count; i++)
    if (frame->locals[i] == old) set_slot(verifier, i, new);
  for (uint32_t i = 0; i < frame->depth; i++)
    if (frame->stack[i] == old) frame->stack[i] = new;
}

static bool is_direct_superclass(const Verifier *verifier, Type type) {
  return verifier->file->super_name && !strcmp(type->name, verifier->file->super_name);
}

static void apply_construction(Verifier *verifier, const Member *constructor) {
  Type object = pop_slot(verifier), owner = constructor->owner;
  if (object == SIMPLE(UNINITIALIZED_THIS)) {
    VERIFY(verifier, owner == verifier->this_type || is_direct_superclass(verifier, owner), "Bad <init> method call");
    replace_type(verifier, object, verifier->this_type);
    verifier->frame.this_is_uninitialized = false;
    return;
  }
  VERIFY(verifier, object->kind == TYPE_UNINITIALIZED, "Bad operand type when invoking <init>");
  VERIFY(verifier, owner == class_constant_type(verifier, read_u16(verifier->code->bytes + object->bci + 1)),
         "Call to wrong <init> method");
  check_protected(verifier, constructor, owner);
  replace_type(verifier, object, owner);
}

static void check_special_owner(Verifier *verifier, Type owner) {
  if (owner == verifier->this_type || owner == verifier->object_type || is_direct_superclass(verifier, owner)) return;
  for (unsigned i = 0; i < verifier->file->interface_count; i++)
    if (!strcmp(owner->name, verifier->file->interface_names[i])) return;
  VERIFY(verifier, is_assignable_type(verifier, verifier->this_type, owner),
         "Bad invokespecial instruction: current class isn't assignable to reference class.");
  VERIFY(verifier, !verifier->oracle->is_interface(verifier->oracle, owner->name),
         "Bad invokespecial instruction: interface method to invoke is not in a direct superinterface.");
}

static void apply_call(Verifier *verifier, uint8_t opcode) {
  Member method = member_operand(verifier);
  pop_arguments(verifier, method.descriptor);
  if (*method.name == '<') {
    apply_construction(verifier, &method);
  } else if (opcode == OP_INVOKESPECIAL) {
    check_special_owner(verifier, method.owner);
    pop_type(verifier, verifier->this_type);
  } else if (opcode == OP_INVOKEVIRTUAL) {
    check_protected(verifier, &method, pop_type(verifier, method.owner));
  } else if (opcode == OP_INVOKEINTERFACE) {
    pop_type(verifier, method.owner);
  }
  const char *result = descriptor_result(method.descriptor);
  if (*result != 'V') push_type(verifier, descriptor_type(verifier, result));
}

static void apply_new_array(Verifier *verifier, const Instruction *instruction) {
  int dimensions = instruction->opcode == OP_MULTIANEWARRAY ? instruction->value : 1;
  while (dimensions-- > 0) pop_type(verifier, SIMPLE(INT));
  if (instruction->opcode == OP_NEWARRAY) {
    push_type(verifier, named_type(verifier, (const char[]){'[', newarray_kind(instruction->value), 0}));
    return;
  }
  Type named = class_constant_type(verifier, instruction->index);
  push_type(verifier, instruction->opcode == OP_ANEWARRAY ? array_type(verifier, named) : named);
}

static void apply_array_length(Verifier *verifier) {
  Type array = pop_slot(verifier);
  VERIFY(verifier, array->kind == TYPE_NULL || is_array_type(array), BAD_OPERAND " in arraylength");
  push_type(verifier, SIMPLE(INT));
}

// For the instructions that the opcode table describes fully.
static void apply_signature(Verifier *verifier, const OpcodeInfo *info) {
  for (const char *kind = info->pops + strlen(info->pops); kind > info->pops;) pop_kind(verifier, --kind);
  if (*info->pushes) push_type(verifier, descriptor_type(verifier, info->pushes));
}

void apply_instruction(Verifier *verifier) {
  const Instruction *instruction = &verifier->instruction;
  uint8_t opcode = instruction->opcode;
  const OpcodeInfo *info = &opcode_info[opcode];
  switch (opcode) {
  case OP_ACONST_NULL: push_type(verifier, SIMPLE(NULL)); break;
  case OP_LDC: push_type(verifier, loaded_constant_type(verifier, instruction->index)); break;
  case OP_ILOAD ... OP_ALOAD: push_type(verifier, read_local(verifier, info->pushes)); break;
  case OP_ISTORE ... OP_DSTORE:
    set_local(verifier, instruction->index, pop_type(verifier, descriptor_type(verifier, info->pops)));
    break;
  case OP_ASTORE: set_local(verifier, instruction->index, pop_storable_reference(verifier)); break;
  case OP_IINC: read_local(verifier, "I"); break;
  case OP_IALOAD ... OP_SALOAD: push_type(verifier, pop_element(verifier, opcode - OP_IALOAD)); break;
  case OP_IASTORE ... OP_SASTORE:
    pop_type(verifier, opcode == OP_AASTORE ? verifier->object_type : descriptor_type(verifier, info->pops + 2));
    pop_element(verifier, opcode - OP_IASTORE);
    break;
  case OP_POP ... OP_SWAP: apply_shuffle(verifier, shuffle_of(opcode)); break;
  case OP_JSR:
  case OP_RET: break; // Inference, which alone allows them, follows subroutines.
  case OP_IRETURN ... OP_RETURN: apply_return(verifier, opcode); break;
  case OP_GETSTATIC ... OP_PUTFIELD: apply_field_access(verifier, opcode); break;
  case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: apply_call(verifier, opcode); break;
  case OP_NEW: push_type(verifier, bci_type(verifier, TYPE_UNINITIALIZED, instruction->bci)); break;
  case OP_NEWARRAY:
  case OP_ANEWARRAY:
  case OP_MULTIANEWARRAY: apply_new_array(verifier, instruction); break;
  case OP_ARRAYLENGTH: apply_array_length(verifier); break;
  case OP_ATHROW: pop_type(verifier, verifier->throwable_type); break;
  case OP_CHECKCAST:
  case OP_INSTANCEOF:
    pop_type(verifier, verifier->object_type);
    push_type(verifier, opcode == OP_CHECKCAST ? class_constant_type(verifier, instruction->index) : SIMPLE(INT));
    break;
  default: apply_signature(verifier, info); break;
  }
}
