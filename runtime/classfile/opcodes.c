#include "runtime/classfile/opcodes.h"

#include <string.h>

#define AS_INFO(name, length, pops, pushes) {#name, pops, pushes, length},
const OpcodeInfo opcode_info[OPCODE_COUNT] = {OPCODES(AS_INFO)};

static void decode_switch(Instruction *instruction, const Code *code) {
  const uint8_t *operands = code->bytes + align_up(instruction->bci + 1, 4);
  instruction->target = instruction->bci + read_u32(operands);
  bool is_table = instruction->opcode == OP_TABLESWITCH;
  instruction->value = (int32_t)read_u32(operands + 4);
  instruction->case_count = is_table ? read_u32(operands + 8) - read_u32(operands + 4) + 1 : read_u32(operands + 4);
  instruction->cases = operands + (is_table ? 12 : 8);
  instruction->next = (uint32_t)(instruction->cases - code->bytes) + instruction->case_count * (is_table ? 4 : 8);
}

// Splits the opcodes that hold their variable, four to a type.
static void fold_short_form(Instruction *instruction, uint8_t first_short, uint8_t first_long) {
  unsigned distance = instruction->opcode - first_short;
  instruction->opcode = (uint8_t)(first_long + distance / 4);
  instruction->index = distance % 4;
}

Instruction instruction_at(const Code *code, uint32_t bci) {
  const uint8_t *at = code->bytes + bci;
  uint8_t opcode = *at;
  unsigned length = opcode_info[opcode].length;
  Instruction instruction = {.opcode = opcode, .bci = bci, .next = bci + length};
  if (length > 1) instruction.index = length == 2 ? at[1] : read_u16(at + 1);
  switch (opcode) {
  case OP_BIPUSH: instruction.value = (int8_t)at[1]; break;
  case OP_SIPUSH: instruction.value = (int16_t)instruction.index; break;
  case OP_NEWARRAY: instruction.value = at[1]; break;
  case OP_MULTIANEWARRAY: instruction.value = at[3]; break;
  case OP_LDC_W:
  case OP_LDC2_W: instruction.opcode = OP_LDC; break;
  case OP_ILOAD_0 ... OP_ALOAD_3: fold_short_form(&instruction, OP_ILOAD_0, OP_ILOAD); break;
  case OP_ISTORE_0 ... OP_ASTORE_3: fold_short_form(&instruction, OP_ISTORE_0, OP_ISTORE); break;
  case OP_IINC:
    instruction.index = at[1];
    instruction.value = (int8_t)at[2];
    break;
  case OP_IFEQ ... OP_JSR:
  case OP_IFNULL:
  case OP_IFNONNULL: instruction.target = bci + (uint32_t)(int16_t)instruction.index; break;
  case OP_GOTO_W:
  case OP_JSR_W:
    instruction.opcode = opcode == OP_GOTO_W ? OP_GOTO : OP_JSR;
    instruction.target = bci + read_u32(at + 1);
    break;
  case OP_TABLESWITCH:
  case OP_LOOKUPSWITCH: decode_switch(&instruction, code); break;
  case OP_WIDE:
    instruction.opcode = at[1];
    instruction.index = read_u16(at + 2);
    instruction.next = bci + (at[1] == OP_IINC ? 6 : 4);
    if (at[1] == OP_IINC) instruction.value = (int16_t)read_u16(at + 4);
    break;
  default: break;
  }
  return instruction;
}

int32_t switch_key(const Instruction *instruction, uint32_t case_index) {
  if (instruction->opcode == OP_TABLESWITCH) return instruction->value + (int32_t)case_index;
  return (int32_t)read_u32(instruction->cases + 8 * (size_t)case_index);
}

uint32_t switch_target(const Instruction *instruction, uint32_t case_index) {
  size_t at = instruction->opcode == OP_TABLESWITCH ? 4 * (size_t)case_index : 8 * (size_t)case_index + 4;
  return instruction->bci + read_u32(instruction->cases + at);
}

StackShuffle shuffle_of(uint8_t opcode) {
  static const StackShuffle shuffles[] = {{1, 0, -1}, {2, 0, -2}, {1, 0, 1}, {1, 1, 1}, {1, 2, 1},
                                          {2, 0, 2},  {2, 1, 2},  {2, 2, 2}, {1, 1, 0}};
  return shuffles[opcode - OP_POP];
}

void shuffle_slots(StackShuffle shuffle, void *top, size_t slot_size) {
  if (shuffle.growth < 0) return;
  size_t moved = shuffle.moved * slot_size, all = moved + (shuffle.passed * slot_size);
  char *bottom = (char *)top - all;
  memmove(bottom + moved, bottom, all);
  memcpy(bottom, top, moved);
}
