// Translates the instructions that name a constant. One whose constant does not resolve now, or that needs
// java.lang.invoke, becomes a bridge: the interpreter runs it when the program gets there.
#include "compiler/ir/builder.h"
#include "compiler/ir/facts.h"
#include "compiler/ir/vm_queries.h"
#include "runtime/class/known.h"
#include "runtime/classfile/descriptor.h"

enum { MOST_OPERANDS = 256 };

typedef struct {
  Node *values[MOST_OPERANDS];
  uint32_t count;
} Operands;

static void pop_operands(Builder *builder, Operands *operands, uint32_t count) {
  operands->count = count;
  while (count--) operands->values[count] = builder_pop(builder);
}

static void bridge(Builder *builder, const Operands *operands, char result_kind) {
  builder_push(builder, ir_add(builder_throwing(builder), IR_CALL_BRIDGE, ir_type_of_kind(result_kind), operands->count,
                               operands->values));
}

static Node *loadable_constant(Builder *builder, uint16_t index) {
  Function *function = builder->at.function;
  const Constant *constant = &builder->file->constants[index];
  switch (constant->tag) {
  case CONSTANT_INTEGER: return ir_constant(function, TYPE_I32, constant->number.i);
  case CONSTANT_FLOAT: return ir_constant(function, TYPE_F32, constant->number.i);
  case CONSTANT_LONG: return ir_constant(function, TYPE_I64, constant->number.j);
  case CONSTANT_DOUBLE: return ir_constant(function, TYPE_F64, constant->number.j);
  case CONSTANT_STRING:
    return ir_object(function, symbol_get(SYMBOL_STRING, NULL, 0, constant_text(builder->file, index)));
  case CONSTANT_CLASS: {
    Class *class = query_class(builder->method->owner, index);
    return class ? ir_object(function, symbol_of_mirror(class)) : NULL;
  }
  default: return NULL;
  }
}

static void build_constant(Builder *builder, uint16_t index) {
  Node *constant = loadable_constant(builder, index);
  bool is_dynamic = builder->file->constants[index].tag == CONSTANT_DYNAMIC;
  if (constant)
    builder_push(builder, constant);
  else
    bridge(builder, &(Operands){0}, is_dynamic ? *constant_descriptor(builder->file, index) : 'L');
}

// At any safepoint, a collection can clear a referent, and another thread can close a shared arena and free its memory.
static bool changes_at_safepoints(const Field *field) {
  return (field->owner == CLASS("java/lang/ref/Reference") && strcmp(field->name, "referent") == 0) ||
         (strcmp(field->name, "state") == 0 &&
          strcmp(field->owner->name, "jdk/internal/foreign/MemorySessionImpl") == 0);
}

static Node *on_field(Node *access, Field *field) {
  bool is_volatile = field->access & ACC_VOLATILE || (access->op == IR_LOAD_FIELD && changes_at_safepoints(field));
  access->field = field;
  access->number = is_volatile ? ORDER_VOLATILE : ORDER_PLAIN;
  return access;
}

static void build_field_access(Builder *builder, const Instruction *instruction) {
  bool is_static = instruction->opcode <= OP_PUTSTATIC;
  bool is_store = instruction->opcode == OP_PUTSTATIC || instruction->opcode == OP_PUTFIELD;
  Operands operands;
  pop_operands(builder, &operands, !is_static + is_store);
  Field *field = query_field(builder->method, instruction->index, instruction->opcode);
  if (!field)
    return bridge(builder, &operands, is_store ? 'V' : *constant_descriptor(builder->file, instruction->index));
  Cursor *at = builder_throwing(builder);
  if (is_static) ir_add_initialize(at, field->owner);
  Node *holder =
      is_static ? ir_object(at->function, symbol_of_mirror(field->owner)) : ir_add_null_check(at, operands.values[0]);
  if (is_store) {
    Node *value = ir_add_narrow(at, operands.values[operands.count - 1], field->kind);
    on_field(IR_ADD_NODE(at, IR_STORE_FIELD, TYPE_VOID, holder, value), field);
    return;
  }
  Node *load = on_field(IR_ADD_NODE(at, IR_LOAD_FIELD, ir_type_of_kind(field->kind), holder), field);
  load->facts = facts_of_type(field->owner, field->descriptor);
  builder_push(builder, load);
}

// Whether the checks of the call are all implied by its dispatch. An interface call must also refuse a receiver that
// lacks the named interface, and a method that an interface has from Object or keeps private is not found through one.
static bool needs_interface_check(const Method *method, const Class *named, const Node *receiver) {
  if (!class_is_interface(named) || (class_is_interface(method->owner) && method->slot != NO_SLOT)) return false;
  return facts_instance_of(receiver->facts, named) != ALWAYS;
}

// Leaves the cursor where the receiver implements the interface. Elsewhere the interpreter makes the call, and throws.
static void check_interface(Builder *builder, const Operands *operands, Class *named) {
  Cursor *at = &builder->at;
  Node *implements = IR_ADD_NODE(at, IR_INSTANCE_OF, TYPE_I32, operands->values[0]);
  implements->class = named;
  Cursor refused = *at;
  refused.block = ir_add_fork(at, IR_IF, implements, BIAS_TRUE);
  Node *call = IR_ADD_NODE(&refused, IR_CALL_RUNTIME, TYPE_REF, operands->values[0]);
  call->text = "compiled_refuse_interface_call";
  IR_ADD_NODE(&refused, IR_THROW, TYPE_VOID, call);
}

static IrOp call_operation(uint8_t opcode, const Method *method) {
  if (opcode == OP_INVOKESPECIAL || method->access & (ACC_STATIC | ACC_PRIVATE) || method->slot == NO_SLOT)
    return IR_CALL;
  return class_is_interface(method->owner) ? IR_CALL_INTERFACE : IR_CALL_VIRTUAL;
}

static void build_call(Builder *builder, const Instruction *instruction) {
  uint8_t opcode = instruction->opcode;
  Class *owner = builder->method->owner;
  const char *descriptor = constant_descriptor(builder->file, instruction->index);
  bool has_receiver = opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC;
  uint32_t count = has_receiver;
  EACH_PARAMETER (type, descriptor) count++;
  Operands operands;
  pop_operands(builder, &operands, count);
  Method *method = opcode == OP_INVOKEDYNAMIC ? query_call_site(owner, instruction->index)
                                              : query_method(builder->method, instruction->index, opcode);
  if (!method || method->flags & METHOD_POLYMORPHIC || (opcode == OP_INVOKESPECIAL && method->access & ACC_ABSTRACT))
    return bridge(builder, &operands, *descriptor_result(descriptor));
  Cursor *at = builder_throwing(builder);
  if (has_receiver) {
    operands.values[0] = ir_add_null_check(at, operands.values[0]);
    Class *named = query_class(owner, builder->file->constants[instruction->index].first);
    if (opcode == OP_INVOKEINTERFACE && needs_interface_check(method, named, operands.values[0]))
      check_interface(builder, &operands, named);
  } else {
    ir_add_initialize(at, method->owner);
  }
  IrOp op = call_operation(opcode, method);
  if (op != IR_CALL && builder->counter_at)
    IR_ADD_NODE(at, IR_COUNT_RECEIVER, TYPE_VOID, IR_ADD_NODE(at, IR_CLASS_OF, TYPE_I32, operands.values[0]))->number =
        builder->counter_at[instruction->bci];
  builder_push(builder, ir_add_call(at, op, method, count, operands.values));
}

// Null where the instruction needs the interpreter.
static Node *on_class(Cursor *at, uint8_t opcode, Class *class, const Operands *operands) {
  Node *node = NULL;
  if (opcode == OP_NEW) {
    if (class->access & (ACC_ABSTRACT | ACC_INTERFACE) || class->layout == LAYOUT_MIRROR) return NULL;
    ir_add_initialize(at, class);
    node = IR_ADD_NODE(at, IR_NEW, TYPE_REF);
  } else if (opcode == OP_ANEWARRAY) {
    if (!(class = query_array_of(class))) return NULL;
    node = IR_ADD_NODE(at, IR_NEW_ARRAY, TYPE_REF, operands->values[0]);
  } else if (opcode == OP_MULTIANEWARRAY) {
    if (operands->count != 2) return NULL;
    node = IR_ADD_NODE(at, IR_CALL_RUNTIME, TYPE_REF, ir_class(at->function, class), operands->values[0],
                       operands->values[1]);
    node->text = "compiled_new_matrix";
    node->facts = facts_exactly(class);
    return node;
  } else if (opcode == OP_CHECKCAST) {
    node = IR_ADD_NODE(at, IR_CAST, TYPE_REF, operands->values[0]);
    node->facts = facts_both(operands->values[0]->facts, facts_of_class(class));
  } else {
    node = IR_ADD_NODE(at, IR_INSTANCE_OF, TYPE_I32, operands->values[0]);
  }
  node->class = class;
  if (opcode == OP_NEW || opcode == OP_ANEWARRAY) node->facts = facts_exactly(class);
  return node;
}

static void build_class_instruction(Builder *builder, const Instruction *instruction) {
  uint8_t opcode = instruction->opcode;
  Operands operands;
  pop_operands(builder, &operands, opcode == OP_MULTIANEWARRAY ? (uint32_t)instruction->value : opcode != OP_NEW);
  Class *class = query_class(builder->method->owner, instruction->index);
  Node *node = class ? on_class(builder_throwing(builder), opcode, class, &operands) : NULL;
  if (node)
    builder_push(builder, node);
  else
    bridge(builder, &operands, opcode_info[opcode].pushes[0]);
}

void build_symbolic_instruction(Builder *builder, const Instruction *instruction) {
  switch (instruction->opcode) {
  case OP_LDC: build_constant(builder, instruction->index); break;
  case OP_GETSTATIC ... OP_PUTFIELD: build_field_access(builder, instruction); break;
  case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: build_call(builder, instruction); break;
  default: build_class_instruction(builder, instruction);
  }
}
