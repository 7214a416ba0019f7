// The basic blocks of a method's bytecode, and the local variables that are live on entry to each.
#pragma once

#include "compiler/ir/ir.h"

// A place that control goes to.
typedef struct BytecodeBlock {
  uint32_t start, end;
  uint32_t entry_count;
  bool is_loop_header; // The target of a backward jump.
  uint64_t *live;      // A bit for each local variable.
  // Where its exceptions go: a block without code, shared by all that the same handlers cover. Null if none does.
  struct BytecodeBlock *dispatch;
  bool is_dispatch; // Its handlers are those that cover `start`.
  // For the builder, from the first jump to it.
  Block *block;
  Node **state;
  uint32_t depth;
} BytecodeBlock;

// The block that starts at each bci, else null. Null for code with subroutines.
BytecodeBlock **bytecode_blocks_find(Arena *arena, const Code *code);

static inline bool handler_covers(const ExceptionHandler *handler, uint32_t bci) {
  return handler->start <= bci && bci < handler->end;
}

static inline bool local_is_live(const BytecodeBlock *block, uint32_t local) {
  return block->live[local / 64] >> local % 64 & 1;
}
