// Finds the depth of the operand stack, and which slots hold references, throughout a verified method.
// A slot that holds a reference on only some of the paths to an instruction cannot be read there, and is no root.
#pragma once

#include "runtime/classfile/opcodes.h"

typedef uint32_t SlotType;
enum { SLOT_OTHER, SLOT_REFERENCE, SLOT_RETURN_ADDRESS /* Plus the bci of its subroutine. */ };

typedef struct {
  SlotType *types; // Of the local variables and then the operands.
  uint32_t top;    // The first unused slot.
} FlowState;

// Entered only at its start, but left by any number of branches.
typedef struct {
  FlowState entry; // `types` is null if nothing reaches it.
  bool changed;
  uint32_t first_op; // For the translator.
} Block;

typedef struct {
  Arena *arena;
  const ClassFile *file;
  const Code *code;
  VECTOR(Instruction) instructions; // The caller frees these.
  Block **block_at;                 // By bci; null where no block starts.
  bool has_branches, has_subroutines, has_monitors, changed;
} Flow;

// `kinds` are those of the arguments.
Flow flow_analyze(Arena *arena, const ClassFile *file, const Code *code, const char *kinds);
FlowState flow_state_new(const Flow *flow);
void flow_state_copy(FlowState *to, const FlowState *from);
void flow_step(const Flow *flow, FlowState *state, const Instruction *instruction);

// Fills `kinds` with what the instruction pops, deepest first, and returns the kind that it pushes, or 'V'. Not for jsr
// or for the opcodes from pop to swap.
char instruction_kinds(const ClassFile *file, const Instruction *instruction, char *kinds);
