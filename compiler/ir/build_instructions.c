// Translates the instructions that work on the stack, locals and arrays.
#include "compiler/ir/builder.h"
#include "compiler/ir/debug_marks.h"
#include "compiler/ir/facts.h"
#include "runtime/class/loader.h"

#include <string.h>

static void push_number(Builder *builder, IrType type, int value) {
  Value bits = {.j = value};
  if (type == TYPE_F32) bits.f = (float)value;
  if (type == TYPE_F64) bits.d = value;
  builder_push(builder, ir_constant(builder->at.function, type, bits.j));
}

static void set_local(Builder *builder, uint16_t index, Node *value) {
  builder->locals[index] = value;
  debug_show_local(&builder->at, index, value);
  const BytecodeBlock *dispatch = builder->current->dispatch;
  if (dispatch && local_is_live(dispatch, index)) builder->in_try = false;
}

// Copies the top `count` slots to below the `skipped` slots under them.
static void duplicate(Builder *builder, size_t count, size_t skipped) {
  Node **top = builder->stack + builder->depth;
  Node **bottom = top - count - skipped;
  memmove(bottom + count, bottom, (count + skipped) * sizeof *top);
  memcpy(bottom, top, count * sizeof *top);
  builder->depth += count;
}

// Pops an array and an index, and checks both.
static Node *pop_element(Builder *builder, Node **index) {
  Cursor *at = builder_throwing(builder);
  *index = builder_pop(builder);
  Node *array = ir_add_null_check(at, builder_pop(builder));
  Node *checked =
      IR_ADD_NODE(at, IR_BOUNDS_CHECK, TYPE_REF, array, *index, IR_ADD_NODE(at, IR_LENGTH, TYPE_I32, array));
  checked->facts = array->facts;
  return checked;
}

static const char ELEMENT_KINDS[] = "IJFDLBCS";

static void load_element(Builder *builder, char kind) {
  Node *index = NULL;
  Node *array = pop_element(builder, &index);
  Node *load = IR_ADD_NODE(&builder->at, IR_LOAD_ELEMENT, ir_type_of_kind(kind), array, index);
  load->kind = kind;
  builder_push(builder, load);
}

// bastore serves boolean arrays too, which keep only the lowest bit. That is left to the `kind` 'Z', which looks at the
// array unless the optimiser finds out.
static void store_element(Builder *builder, char kind) {
  Node *value = builder_pop(builder);
  Node *index = NULL;
  Node *array = pop_element(builder, &index);
  if (kind == 'L') IR_ADD_NODE(&builder->at, IR_STORE_CHECK, TYPE_VOID, array, value);
  IR_ADD_NODE(&builder->at, IR_STORE_ELEMENT, TYPE_VOID, array, index, value)->kind = kind == 'B' ? 'Z' : kind;
}

// Takes the operands and the result type that the opcode table gives.
static Node *compute(Builder *builder, IrOp op, uint8_t opcode) {
  const OpcodeInfo *info = &opcode_info[opcode];
  uint32_t count = (uint32_t)strlen(info->pops);
  Node *inputs[2] = {0};
  for (uint32_t i = count; i--;) inputs[i] = builder_pop(builder);
  IrType type = ir_type_of_kind(info->pushes[0]);
  if ((op == IR_DIV || op == IR_REM) && type <= TYPE_I64 && (inputs[1]->op != IR_CONSTANT || !inputs[1]->number))
    IR_ADD_NODE(builder_throwing(builder), IR_ZERO_CHECK, TYPE_VOID, inputs[1]);
  Node *node = ir_add(&builder->at, op, type, count, inputs);
  builder_push(builder, node);
  return node;
}

static void on_object(Builder *builder, IrOp op, IrType type) {
  Cursor *at = builder_throwing(builder);
  builder_push(builder, IR_ADD_NODE(at, op, type, ir_add_null_check(at, builder_pop(builder))));
}

static void new_primitive_array(Builder *builder, char kind) {
  Node *array = IR_ADD_NODE(builder_throwing(builder), IR_NEW_ARRAY, TYPE_REF, builder_pop(builder));
  array->class = class_array_of(class_primitive(kind));
  array->facts = facts_exactly(array->class);
  builder_push(builder, array);
}

void build_instruction(Builder *builder, const Instruction *instruction) {
  uint8_t opcode = instruction->opcode;
  switch (opcode) {
  case OP_NOP: break;
  case OP_ACONST_NULL: push_number(builder, TYPE_REF, 0); break;
  case OP_ICONST_M1 ... OP_ICONST_5: push_number(builder, TYPE_I32, opcode - OP_ICONST_0); break;
  case OP_LCONST_0 ... OP_LCONST_1: push_number(builder, TYPE_I64, opcode - OP_LCONST_0); break;
  case OP_FCONST_0 ... OP_FCONST_2: push_number(builder, TYPE_F32, opcode - OP_FCONST_0); break;
  case OP_DCONST_0 ... OP_DCONST_1: push_number(builder, TYPE_F64, opcode - OP_DCONST_0); break;
  case OP_BIPUSH ... OP_SIPUSH: push_number(builder, TYPE_I32, instruction->value); break;
  case OP_ILOAD ... OP_ALOAD: builder_push(builder, builder->locals[instruction->index]); break;
  case OP_ISTORE ... OP_ASTORE: set_local(builder, instruction->index, builder_pop(builder)); break;
  case OP_IINC:
    set_local(builder, instruction->index,
              IR_ADD_NODE(&builder->at, IR_ADD, TYPE_I32, builder->locals[instruction->index],
                          ir_constant(builder->at.function, TYPE_I32, instruction->value)));
    break;
  case OP_IALOAD ... OP_SALOAD: load_element(builder, ELEMENT_KINDS[opcode - OP_IALOAD]); break;
  case OP_IASTORE ... OP_SASTORE: store_element(builder, ELEMENT_KINDS[opcode - OP_IASTORE]); break;
  case OP_POP ... OP_POP2: builder->depth -= opcode - OP_POP + 1U; break;
  case OP_DUP ... OP_DUP2_X2: duplicate(builder, (opcode - OP_DUP) / 3U + 1, (opcode - OP_DUP) % 3U); break;
  case OP_SWAP: {
    Node *top = builder_pop(builder);
    Node *under = builder_pop(builder);
    builder_push(builder, top);
    builder_push(builder, under);
    break;
  }
  case OP_IADD ... OP_DNEG: compute(builder, IR_ADD + (opcode - OP_IADD) / 4, opcode); break;
  case OP_ISHL ... OP_LXOR: compute(builder, IR_SHL + (opcode - OP_ISHL) / 2, opcode); break;
  case OP_I2L ... OP_D2F: compute(builder, IR_CONVERT, opcode); break;
  case OP_I2B ... OP_I2S: compute(builder, IR_NARROW, opcode)->kind = "BCS"[opcode - OP_I2B]; break;
  case OP_LCMP ... OP_DCMPG: compute(builder, IR_ORDER, opcode)->number = (opcode - OP_LCMP) % 2 ? -1 : 1; break;
  case OP_NEWARRAY: new_primitive_array(builder, newarray_kind(instruction->value)); break;
  case OP_ARRAYLENGTH: on_object(builder, IR_LENGTH, TYPE_I32); break;
  case OP_MONITORENTER: on_object(builder, IR_MONITOR_ENTER, TYPE_VOID); break;
  case OP_MONITOREXIT: on_object(builder, IR_MONITOR_EXIT, TYPE_VOID); break;
  default: build_symbolic_instruction(builder, instruction);
  }
}
