// An iterative data-flow analysis over the blocks of a method.
#include "runtime/interp/flow.h"

#include "runtime/classfile/descriptor.h"
#include "runtime/interp/body.h"

char descriptor_kinds(const char *descriptor, bool has_receiver, char *kinds) {
  if (has_receiver) *kinds++ = 'L';
  const char *type = descriptor + 1;
  for (; *type != ')'; type = descriptor_skip(type)) *kinds++ = descriptor_kind(type);
  *kinds = 0;
  return descriptor_kind(type + 1);
}

uint32_t kinds_slot_count(const char *kinds) {
  uint32_t count = 0;
  for (; *kinds; kinds++) count += kind_slots(*kinds);
  return count;
}

static char constant_kind(const ClassFile *file, uint16_t index) {
  switch (file->constants[index].tag) {
  case CONSTANT_INTEGER: return 'I';
  case CONSTANT_FLOAT: return 'F';
  case CONSTANT_LONG: return 'J';
  case CONSTANT_DOUBLE: return 'D';
  case CONSTANT_FIELD:
  case CONSTANT_DYNAMIC: return descriptor_kind(constant_descriptor(file, index));
  default: return 'L';
  }
}

char instruction_kinds(const ClassFile *file, const Instruction *instruction, char *kinds) {
  uint8_t opcode = instruction->opcode;
  const char *pops = opcode_info[opcode].pops;
  char result = *opcode_info[opcode].pushes;
  switch (opcode) {
  case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC:
    return descriptor_kinds(constant_descriptor(file, instruction->index),
                            opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC, kinds);
  case OP_GETFIELD: *kinds++ = 'L'; [[fallthrough]];
  case OP_GETSTATIC:
  case OP_LDC: result = constant_kind(file, instruction->index); break;
  case OP_PUTFIELD: *kinds++ = 'L'; [[fallthrough]];
  case OP_PUTSTATIC:
    *kinds++ = constant_kind(file, instruction->index);
    result = 0;
    break;
  case OP_MULTIANEWARRAY:
    for (int32_t i = 0; i < instruction->value; i++) *kinds++ = 'I';
    break;
  default:
    while (*pops) *kinds++ = *pops++;
  }
  *kinds = 0;
  return result ? result : 'V';
}

FlowState flow_state_new(const Flow *flow) {
  // swap borrows one more slot.
  return (FlowState){.types = ARENA_NEW(flow->arena, SlotType, flow->code->max_locals + flow->code->max_stack + 1)};
}

void flow_state_copy(FlowState *to, const FlowState *from) {
  to->top = from->top;
  memcpy(to->types, from->types, from->top * sizeof(SlotType));
}

static void push(FlowState *state, char kind) {
  if (kind != 'V') state->types[state->top++] = kind == 'L' ? SLOT_REFERENCE : SLOT_OTHER;
  if (kind_slots(kind) == 2) state->types[state->top++] = SLOT_OTHER;
}

void flow_step(const Flow *flow, FlowState *state, const Instruction *instruction) {
  uint8_t opcode = instruction->opcode;
  switch (opcode) {
  case OP_ACONST_NULL ... OP_SIPUSH:
  case OP_ILOAD ... OP_ALOAD: push(state, *opcode_info[opcode].pushes); break; // Only a short cut.
  case OP_ISTORE ... OP_ASTORE:
    for (unsigned i = kind_slots(*opcode_info[opcode].pops); i-- > 0;)
      state->types[instruction->index + i] = state->types[--state->top];
    break;
  case OP_POP ... OP_SWAP:
    shuffle_slots(shuffle_of(opcode), state->types + state->top, sizeof(SlotType));
    state->top += (uint32_t)shuffle_of(opcode).growth;
    break;
  case OP_JSR: state->types[state->top++] = SLOT_RETURN_ADDRESS + instruction->target; break;
  default: {
    char kinds[KINDS_SIZE];
    char result = instruction_kinds(flow->file, instruction, kinds);
    state->top -= kinds_slot_count(kinds);
    push(state, result);
  }
  }
}

static void start_block(Flow *flow, uint32_t bci) {
  if (!flow->block_at[bci]) flow->block_at[bci] = ARENA_NEW(flow->arena, Block, 1);
}

static bool has_target(uint8_t opcode) {
  return opcode_is_conditional(opcode) || opcode_is_switch(opcode) || opcode == OP_GOTO || opcode == OP_JSR;
}

static void find_blocks(Flow *flow) {
  const Code *code = flow->code;
  flow->block_at = ARENA_NEW(flow->arena, Block *, code->length + 1);
  start_block(flow, 0);
  for (uint32_t bci = 0; bci < code->length;) {
    Instruction instruction = instruction_at(code, bci);
    VECTOR_PUSH(&flow->instructions, instruction);
    flow->has_branches |= has_target(instruction.opcode);
    if (has_target(instruction.opcode)) start_block(flow, instruction.target);
    for (uint32_t i = 0; i < instruction.case_count; i++) start_block(flow, switch_target(&instruction, i));
    if (instruction.opcode == OP_JSR) {
      flow->has_subroutines = true;
      start_block(flow, bci);
      start_block(flow, instruction.next);
    }
    flow->has_monitors |= instruction.opcode == OP_MONITORENTER;
    bci = instruction.next;
  }
  for (uint32_t i = 0; i < code->handler_count; i++) {
    start_block(flow, code->handlers[i].start);
    start_block(flow, code->handlers[i].handler);
  }
}

static void merge(Flow *flow, uint32_t bci, const FlowState *state) {
  Block *block = flow->block_at[bci];
  if (!block->entry.types) {
    block->entry = (FlowState){arena_copy(flow->arena, state->types, state->top * sizeof(SlotType)), state->top};
    block->changed = flow->changed = true;
    return;
  }
  for (uint32_t i = 0; i < block->entry.top; i++) {
    if (block->entry.types[i] == state->types[i] || block->entry.types[i] == SLOT_OTHER) continue;
    block->entry.types[i] = SLOT_OTHER;
    block->changed = flow->changed = true;
  }
}

static void merge_into_handlers(Flow *flow, uint32_t bci, const FlowState *state) {
  const Code *code = flow->code;
  SlotType first_operand = state->types[code->max_locals];
  state->types[code->max_locals] = SLOT_REFERENCE;
  for (const ExceptionHandler *handler = code->handlers; handler < code->handlers + code->handler_count; handler++)
    if (bci >= handler->start && bci < handler->end)
      merge(flow, handler->handler, &(FlowState){state->types, code->max_locals + 1U});
  state->types[code->max_locals] = first_operand;
}

// Continues after each jsr to the subroutine, where the return addresses are again those that the jsr saw.
static void merge_return(Flow *flow, const Instruction *ret, const FlowState *state, FlowState *after) {
  VECTOR_EACH (jsr, &flow->instructions) {
    if (jsr->opcode != OP_JSR || SLOT_RETURN_ADDRESS + jsr->target != state->types[ret->index]) continue;
    const SlotType *before = flow->block_at[jsr->bci]->entry.types;
    if (!before) continue;
    flow_state_copy(after, state);
    for (uint32_t i = 0; i < flow->code->max_locals; i++)
      if (before[i] >= SLOT_RETURN_ADDRESS) after->types[i] = before[i];
    merge(flow, jsr->next, after);
  }
}

static void flow_through(Flow *flow, const Instruction *instruction, FlowState *state, FlowState *scratch) {
  for (bool new_locals = true;; instruction++) {
    uint8_t opcode = instruction->opcode;
    if (new_locals && flow->code->handler_count) merge_into_handlers(flow, instruction->bci, state);
    new_locals = opcode >= OP_ISTORE && opcode <= OP_ASTORE;
    flow_step(flow, state, instruction);
    if (has_target(opcode)) merge(flow, instruction->target, state);
    for (uint32_t i = 0; i < instruction->case_count; i++) merge(flow, switch_target(instruction, i), state);
    if (opcode == OP_RET) merge_return(flow, instruction, state, scratch);
    if (!opcode_falls_through(opcode)) return;
    if (flow->block_at[instruction->next]) break;
  }
  merge(flow, instruction->next, state);
}

Flow flow_analyze(Arena *arena, const ClassFile *file, const Code *code, const char *kinds) {
  Flow flow = {.arena = arena, .file = file, .code = code};
  find_blocks(&flow);
  FlowState state = flow_state_new(&flow), scratch = flow_state_new(&flow);
  for (; *kinds; kinds++) push(&state, *kinds);
  state.top = code->max_locals;
  merge(&flow, 0, &state);
  // Many methods are one block that no branch leads to, whose state is now known.
  if (!flow.has_branches && !code->handler_count) return flow;
  while (flow.changed) {
    flow.changed = false;
    VECTOR_EACH (instruction, &flow.instructions) {
      Block *block = flow.block_at[instruction->bci];
      // A ret also depends on the blocks of its callers.
      if (!block || !block->entry.types || !(block->changed || flow.has_subroutines)) continue;
      block->changed = false;
      flow_state_copy(&state, &block->entry);
      flow_through(&flow, instruction, &state, &scratch);
    }
  }
  return flow;
}
