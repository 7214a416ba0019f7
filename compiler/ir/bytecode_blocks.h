// The basic blocks of a method's bytecode, and the local variables that are live on entry to each.
#pragma once

#include "compiler/ir/ir.h"

// A place that control goes to.
typedef struct BytecodeBlock {
  uint32_t start, end;
  uint32_t entry_count;
  bool is_loop_header;   // The target of a backward jump, or a handler that can lead back to what it covers.
  bool changes_handlers; // The range of a handler starts or ends here.
  uint64_t *live;        // A bit for each local variable.
  // Where its exceptions go: a block without code, shared by all that the same handlers cover. Null if none does.
  struct BytecodeBlock *dispatch;
  // Of such a block alone: the handlers that can be reached, in the order of the table.
  const ExceptionHandler **handlers;
  uint32_t handler_count;
  // For the builder, from the first jump to it.
  Block *block;
  Node **state;
  uint32_t depth;
} BytecodeBlock;

// The block that starts at each bci, else null. Null for code with subroutines, or with absurdly many ways to its
// handlers.
BytecodeBlock **bytecode_blocks_find(Arena *arena, const Code *code);

static inline bool local_is_live(const BytecodeBlock *block, uint32_t local) {
  return block->live[local / 64] >> local % 64 & 1;
}
