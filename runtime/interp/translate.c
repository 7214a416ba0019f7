// Translates bytecode to operations, in one pass over the reachable instructions.
//
// A load, constant or dup emits nothing: the operand stays pending, and whatever consumes it reads the original. It is
// written to its own slot only before a branch, a block or a call that takes it, or before its original changes.
//
// In a subroutine, a variable may hold a reference for one caller and a number for another. So methods with jsr keep
// references and return addresses in a second bank of variables, all of which are always roots.
#include "runtime/classfile/descriptor.h"
#include "runtime/interp/builder.h"
#include "runtime/interp/flow.h"

#include <stdlib.h>

typedef struct {
  bool is_constant;
  uint32_t slot; // That holds the value now, if it is no constant.
  jlong constant;
} Operand;

typedef struct {
  BodyBuilder out;
  Flow flow;         // Has no blocks for an instruction that is translated alone.
  FlowState state;   // Before the instruction.
  Operand *operands; // By slot.
  uint32_t top;      // The first unused slot.
  const Instruction *instruction;
  uint64_t *counter;
  VECTOR(uint32_t) branches; // The operations whose `c` is still a bci.
} Translator;

static Op *emit(Translator *t, Handler *handler, int32_t a, int32_t b, int32_t c) {
  return builder_emit(&t->out, handler, a, b, c);
}

// The operand stack.

static bool is_in_place(const Translator *t, uint32_t slot) {
  return !t->operands[slot].is_constant && t->operands[slot].slot == slot;
}

static void push(Translator *t, char kind, Operand operand) {
  if (kind == 'V') return;
  t->operands[t->top++] = operand;
  if (kind_slots(kind) == 1) return;
  t->operands[t->top] = (Operand){.slot = t->top};
  t->top++;
}

static void push_in_place(Translator *t, char kind) { push(t, kind, (Operand){.slot = t->top}); }
static void push_constant(Translator *t, char kind, jlong bits) {
  push(t, kind, (Operand){.is_constant = true, .constant = bits});
}

static void emit_copy(Translator *t, uint32_t to, Operand from) {
  if (from.is_constant)
    emit(t, op_constant, slot_operand(to), 0, 0)->constant = from.constant;
  else if (from.slot != to)
    emit(t, op_move, slot_operand(to), slot_operand(from.slot), 0);
}

static void place(Translator *t, uint32_t slot) {
  emit_copy(t, slot, t->operands[slot]);
  t->operands[slot] = (Operand){.slot = slot};
}

static bool is_pending_copy(const Translator *t, uint32_t slot) {
  return !t->operands[slot].is_constant && t->operands[slot].slot != slot;
}

static void place_range(Translator *t, uint32_t first, uint32_t end) {
  for (uint32_t slot = first; slot < end; slot++) {
    Operand *pair = &t->operands[slot];
    if (slot + 1 < end && is_pending_copy(t, slot) && is_pending_copy(t, slot + 1)) {
      emit(t, op_move_pair, slot_operand(slot), slot_operand(pair[0].slot), slot_operand(pair[1].slot));
      pair[0].slot = slot;
      pair[1].slot = slot + 1;
    } else {
      place(t, slot);
    }
  }
}

// Pops an operand, and returns the slot to read it from.
static int32_t use(Translator *t, char kind) {
  t->top -= kind_slots(kind);
  if (t->operands[t->top].is_constant) place(t, t->top);
  return slot_operand(t->operands[t->top].slot);
}

static bool top_is_immediate(const Translator *t, char kind) {
  const Operand *operand = &t->operands[t->top - kind_slots(kind)];
  return operand->is_constant && operand->constant == (int32_t)operand->constant;
}

static int32_t use_immediate(Translator *t, char kind) {
  t->top -= kind_slots(kind);
  return (int32_t)t->operands[t->top].constant;
}

static uint32_t variable_slot(const Translator *t, uint32_t index, char kind) {
  return kind == 'L' && t->flow.has_subroutines ? t->flow.code->max_locals + index : index;
}

static bool reads_variable(const Translator *t, uint32_t slot, uint32_t variable, char kind) {
  return !t->operands[slot].is_constant && t->operands[slot].slot - variable < kind_slots(kind);
}

static void before_writing(Translator *t, uint32_t variable, char kind) {
  for (uint32_t slot = t->out.local_count; slot < t->top; slot++)
    if (reads_variable(t, slot, variable, kind)) place(t, slot);
}

// The next instruction, if only this one leads to it.
static const Instruction *follower(const Translator *t) {
  return t->flow.block_at && !t->flow.block_at[t->instruction->next] ? t->instruction + 1 : NULL;
}

// Pushes a result, and returns the slot to write it to. That is the variable itself if a store follows.
static int32_t define(Translator *t, char kind) {
  const Instruction *next = follower(t);
  uint32_t target = t->top;
  if (next && next->opcode >= OP_ISTORE && next->opcode <= OP_ASTORE) {
    target = variable_slot(t, next->index, kind);
    for (uint32_t slot = t->out.local_count; slot < t->top; slot++)
      if (reads_variable(t, slot, target, kind)) target = t->top;
  }
  push(t, kind, (Operand){.slot = target});
  return slot_operand(target);
}

// Precedes the pops of an instruction that may collect, throw or poll.
static void start_site(Translator *t) {
  if (!t->flow.block_at) return;
  builder_start_site(&t->out, (uint16_t)t->instruction->bci, true);
  uint32_t variables = t->flow.code->max_locals, bank = t->out.local_count - variables;
  for (uint32_t i = 0; i < variables; i++)
    if (bank || t->state.types[i] == SLOT_REFERENCE) builder_add_root(&t->out, bank + i);
  for (uint32_t slot = t->out.local_count; slot < t->top; slot++)
    if (t->state.types[slot - bank] == SLOT_REFERENCE && is_in_place(t, slot)) builder_add_root(&t->out, slot);
}

// Instructions.

static void translate_store(Translator *t, char kind) {
  uint32_t variable = variable_slot(t, t->instruction->index, kind);
  t->top -= kind_slots(kind);
  before_writing(t, variable, kind);
  emit_copy(t, variable, t->operands[t->top]);
}

static void translate_shuffle(Translator *t, StackShuffle shuffle) {
  uint32_t span = shuffle.moved + shuffle.passed, first = t->top - span;
  if (shuffle.growth < 0) {
    t->top = first;
  } else if (!shuffle.passed) {
    for (uint32_t i = 0; i < shuffle.moved; i++) push(t, 'I', t->operands[first + i]);
  } else {
    place_range(t, first, t->top);
    for (uint32_t slot = t->top; slot-- > first;) emit_copy(t, slot + shuffle.moved, (Operand){.slot = slot});
    for (uint32_t i = 0; i < shuffle.moved; i++) emit_copy(t, first + i, (Operand){.slot = t->top + i});
    for (int i = 0; i < shuffle.growth; i++) push_in_place(t, 'I');
  }
}

static void translate_arithmetic(Translator *t, uint8_t opcode) {
  const char *pops = opcode_info[opcode].pops;
  if (opcode >= OP_IDIV && opcode <= OP_LREM) start_site(t);
  Handler *handler = arithmetic_handlers[opcode];
  int32_t right = 0;
  if (immediate_handlers[opcode] && top_is_immediate(t, pops[1])) {
    handler = immediate_handlers[opcode];
    right = use_immediate(t, pops[1]);
  } else if (pops[1]) {
    right = use(t, pops[1]);
  }
  int32_t left = use(t, pops[0]);
  emit(t, handler, define(t, *opcode_info[opcode].pushes), left, right);
}

static void emit_count(Translator *t) {
  if (t->counter) emit(t, op_count, 0, 0, 0)->pointer = t->counter;
  if (interpreter_watcher) emit(t, op_watch_step, 0, 0, 0);
}

static void emit_branch(Translator *t, Handler *handler, int32_t a, int32_t b, uint32_t target) {
  VECTOR_PUSH(&t->branches, t->out.ops.count);
  emit(t, handler, a, b, (int32_t)target);
}

// Leaves the operands as a block expects them, but for the `popped` slots that the branch takes.
static void before_branch(Translator *t, uint32_t popped, uint32_t target) {
  if (target <= t->instruction->bci) emit_count(t);
  place_range(t, t->out.local_count, t->top - popped);
  start_site(t);
}

// Compares the top `count` operands with each other, or the top one with zero.
static void translate_conditional(Translator *t, unsigned condition, char kind, unsigned count, uint32_t target) {
  before_branch(t, count * kind_slots(kind), target);
  bool immediate = count == 1 || top_is_immediate(t, kind);
  int32_t right = 0;
  if (count == 2) right = immediate ? use_immediate(t, kind) : use(t, kind);
  emit_branch(t, (immediate ? immediate_branch_handlers : branch_handlers)[condition], use(t, kind), right, target);
}

static void translate_long_comparison(Translator *t) {
  const Instruction *next = follower(t);
  if (!next || next->opcode < OP_IFEQ || next->opcode > OP_IFLE) {
    translate_arithmetic(t, OP_LCMP);
    return;
  }
  translate_conditional(t, next->opcode - OP_IFEQ, 'J', 2, next->target);
  flow_step(&t->flow, &t->state, t->instruction++);
}

// Each case follows as an operation that never runs, with its key in `a`.
static void translate_switch(Translator *t, const Instruction *instruction) {
  before_branch(t, 1, instruction->target);
  bool is_table = instruction->opcode == OP_TABLESWITCH;
  emit_branch(t, is_table ? op_table_switch : op_lookup_switch, use(t, 'I'), (int32_t)instruction->case_count,
              instruction->target);
  for (uint32_t i = 0; i < instruction->case_count; i++)
    emit_branch(t, NULL, switch_key(instruction, i), 0, switch_target(instruction, i));
}

static void translate_return(Translator *t) {
  if (t->flow.has_monitors || (t->flow.block_at && t->out.method->access & ACC_SYNCHRONIZED)) {
    start_site(t);
    emit(t, op_unlock_method, 0, 0, 0);
  }
  char kind = t->out.result_kind;
  emit(t, return_handler(kind), kind == 'V' ? 0 : use(t, kind), 0, 0);
}

static void translate_ldc(Translator *t, char kind) {
  const Constant *constant = &t->flow.file->constants[t->instruction->index];
  if (constant->tag >= CONSTANT_INTEGER && constant->tag <= CONSTANT_DOUBLE) {
    push_constant(t, kind, slot_value(kind, constant->number).j);
    return;
  }
  start_site(t);
  emit(t, op_link_constant, define(t, kind), 0, 0);
}

// The operation takes its operands in consecutive slots from `a`, and leaves its result there.
static void translate_call(Translator *t, Handler *handler, const char *kinds, char result) {
  uint32_t first = t->top - kinds_slot_count(kinds);
  place_range(t, first, t->top);
  start_site(t);
  t->top = first;
  emit(t, handler, slot_operand(first), 0, 0);
  push_in_place(t, result);
}

// The operands go to `b` and `c`; `a` is the result, or the value to store.
static void translate_access(Translator *t, Handler *handler, const char *kinds, char result) {
  start_site(t);
  size_t count = strlen(kinds);
  int32_t value = result == 'V' ? use(t, kinds[--count]) : 0;
  int32_t operands[2] = {0};
  while (count-- > 0) operands[count] = use(t, kinds[count]);
  emit(t, handler, result == 'V' ? value : define(t, result), operands[0], operands[1]);
}

// The instructions that may throw.
static void translate_checked(Translator *t, uint8_t opcode) {
  char kinds[KINDS_SIZE];
  char result = instruction_kinds(t->flow.file, t->instruction, kinds);
  switch (opcode) {
  case OP_LDC: translate_ldc(t, result); break;
  case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: translate_call(t, op_link_call, kinds, result); break;
  case OP_MULTIANEWARRAY: translate_call(t, op_new_multi_array, kinds, result); break;
  case OP_GETSTATIC ... OP_PUTFIELD: translate_access(t, op_link_field, kinds, result); break;
  case OP_NEW: translate_access(t, op_link_new, kinds, result); break;
  case OP_NEWARRAY:
  case OP_ANEWARRAY: translate_access(t, op_link_new_array, kinds, result); break;
  case OP_ARRAYLENGTH: translate_access(t, op_array_length, kinds, result); break;
  case OP_ATHROW: translate_access(t, op_throw, kinds, result); break;
  case OP_CHECKCAST:
  case OP_INSTANCEOF: translate_access(t, op_link_type_test, kinds, result); break;
  case OP_MONITORENTER: translate_access(t, op_monitor_enter, kinds, result); break;
  case OP_MONITOREXIT: translate_access(t, op_monitor_exit, kinds, result); break;
  default: translate_access(t, array_handlers[opcode], kinds, result);
  }
}

static void translate_instruction(Translator *t) {
  const Instruction *instruction = t->instruction;
  uint8_t opcode = instruction->opcode;
  char pushed = *opcode_info[opcode].pushes;
  uint32_t target = instruction->target;
  switch (opcode) {
  case OP_NOP: break;
  case OP_ACONST_NULL: push_constant(t, 'L', 0); break;
  case OP_ICONST_M1 ... OP_ICONST_5: push_constant(t, 'I', opcode - OP_ICONST_0); break;
  case OP_LCONST_0 ... OP_LCONST_1: push_constant(t, 'J', opcode - OP_LCONST_0); break;
  case OP_FCONST_0 ... OP_FCONST_2: push_constant(t, 'F', (Value){.f = (jfloat)(opcode - OP_FCONST_0)}.i); break;
  case OP_DCONST_0 ... OP_DCONST_1: push_constant(t, 'D', (Value){.d = opcode - OP_DCONST_0}.j); break;
  case OP_BIPUSH:
  case OP_SIPUSH: push_constant(t, 'I', instruction->value); break;
  case OP_ILOAD ... OP_ALOAD: push(t, pushed, (Operand){.slot = variable_slot(t, instruction->index, pushed)}); break;
  case OP_ISTORE ... OP_ASTORE: translate_store(t, *opcode_info[opcode].pops); break;
  case OP_POP ... OP_SWAP: translate_shuffle(t, shuffle_of(opcode)); break;
  case OP_IINC:
    before_writing(t, instruction->index, 'I');
    emit(t, immediate_handlers[OP_IADD], slot_operand(instruction->index), slot_operand(instruction->index),
         instruction->value);
    break;
  case OP_I2L: push_in_place(t, 'I'); break; // Ints are already sign-extended.
  case OP_IADD ... OP_LXOR:
  case OP_I2F ... OP_I2S:
  case OP_FCMPL ... OP_DCMPG: translate_arithmetic(t, opcode); break;
  case OP_LCMP: translate_long_comparison(t); break;
  case OP_IFEQ ... OP_IFLE: translate_conditional(t, opcode - OP_IFEQ, 'I', 1, target); break;
  case OP_IF_ICMPEQ ... OP_IF_ICMPLE: translate_conditional(t, opcode - OP_IF_ICMPEQ, 'I', 2, target); break;
  case OP_IF_ACMPEQ ... OP_IF_ACMPNE: translate_conditional(t, opcode - OP_IF_ACMPEQ, 'L', 2, target); break;
  case OP_IFNULL ... OP_IFNONNULL: translate_conditional(t, opcode - OP_IFNULL, 'L', 1, target); break;
  case OP_GOTO:
  case OP_JSR:
    before_branch(t, 0, target);
    emit_branch(t, opcode == OP_GOTO ? op_goto : op_jsr, slot_operand(t->top), 0, target);
    break;
  case OP_RET:
    before_branch(t, 0, UINT32_MAX);
    emit(t, op_ret, slot_operand(variable_slot(t, instruction->index, 'L')), 0, 0);
    break;
  case OP_TABLESWITCH:
  case OP_LOOKUPSWITCH: translate_switch(t, instruction); break;
  case OP_IRETURN ... OP_RETURN: translate_return(t); break;
  default: translate_checked(t, opcode);
  }
}

// Whole bodies.

static void emit_prologue(Translator *t) {
  const Method *method = t->out.method;
  emit_count(t);
  if (method->access & ACC_SYNCHRONIZED) emit(t, op_lock_method, 0, 0, 0);
  if (!method->owner->super && method->flags & METHOD_CONSTRUCTOR) emit(t, op_register_finalizer, 0, 0, 0);
  if (!t->flow.has_subroutines) return;
  uint32_t slot = 0;
  for (uint32_t i = 0; i < method->code->max_locals; i++)
    emit_copy(t, variable_slot(t, i, 'L'), (Operand){.is_constant = true});
  for (const char *kind = t->out.kinds; *kind; slot += kind_slots(*kind++))
    emit_copy(t, variable_slot(t, slot, *kind), (Operand){.slot = slot});
}

static void enter_block(Translator *t, Block *block) {
  block->first_op = t->out.ops.count;
  flow_state_copy(&t->state, &block->entry);
  t->top = t->out.local_count;
  for (uint32_t i = t->flow.code->max_locals; i < t->state.top; i++) push_in_place(t, 'I');
}

static void translate_blocks(Translator *t) {
  const Instruction *end = t->flow.instructions.items + t->flow.instructions.count;
  bool reached = false;
  for (t->instruction = t->flow.instructions.items; t->instruction < end; t->instruction++) {
    Block *block = t->flow.block_at[t->instruction->bci];
    if (block) {
      if (reached) place_range(t, t->out.local_count, t->top);
      reached = block->entry.types != NULL;
      if (reached) enter_block(t, block);
    }
    if (!reached) continue;
    translate_instruction(t);
    flow_step(&t->flow, &t->state, t->instruction);
    reached = opcode_falls_through(t->instruction->opcode);
  }
}

static void resolve_targets(Translator *t) {
  Block **block_at = t->flow.block_at;
  VECTOR_EACH (branch, &t->branches) {
    Op *op = &t->out.ops.items[*branch];
    op->c = (int32_t)(block_at[op->c]->first_op - *branch) * (int32_t)sizeof(Op);
  }
  for (uint32_t i = 0; i < t->flow.code->handler_count; i++)
    VECTOR_PUSH(&t->out.handlers, block_at[t->flow.code->handlers[i].handler]->first_op);
}

Body *translate_method(Method *method) {
  Arena arena = {0};
  const Code *code = method->code;
  Translator t = {.out = {.method = method, .visible = true}, .counter = profile_counter(method)};
  t.out.result_kind = descriptor_kinds(method->descriptor, !(method->access & ACC_STATIC), t.out.kinds);
  t.flow = flow_analyze(&arena, class_members(method->owner)->file, code, t.out.kinds);
  t.state = flow_state_new(&t.flow);
  t.out.local_count = code->max_locals * (t.flow.has_subroutines ? 2U : 1U);
  t.out.slot_count = t.out.local_count + code->max_stack;
  builder_start(&t.out, 0);
  t.operands = ARENA_NEW(&arena, Operand, t.out.slot_count);
  emit_prologue(&t);
  translate_blocks(&t);
  resolve_targets(&t);
  free(t.branches.items);
  free(t.flow.instructions.items);
  arena_free(&arena);
  return builder_finish(&t.out);
}

Body *translate_alone(Method *method, uint16_t bci) {
  Instruction instruction = instruction_at(method->code, bci);
  Operand operands[MAX_ARGUMENT_SLOTS + 2];
  Translator t = {.out.method = method, .operands = operands, .instruction = &instruction};
  t.flow.file = class_members(method->owner)->file;
  t.out.result_kind = instruction_kinds(t.flow.file, &instruction, t.out.kinds);
  for (const char *kind = t.out.kinds; *kind; kind++) push_in_place(&t, *kind);
  t.out.slot_count = t.top;
  builder_start(&t.out, bci);
  translate_checked(&t, instruction.opcode);
  translate_return(&t);
  return builder_finish(&t.out);
}
