// What the loop passes ask about a loop.
#pragma once

#include "compiler/ir/flow.h"

static inline bool is_invariant(const Loop *loop, const Node *value) {
  return ir_is_constant(value) || !loop_contains(loop, value->block);
}

// The innermost alias of the value that is defined before the loop, or null. Its facts hold there.
Node *invariant_alias(const Loop *loop, Node *value);

// An int that goes from `start` by a constant `step`, in a loop that is left unless `index condition limit` holds.
typedef struct {
  Node *index, *start, *limit;
  int32_t step;
  Condition condition; // LESS or AT_MOST for a positive step, GREATER or AT_LEAST for a negative one.
  Block *body;         // The test holds in the blocks that this dominates.
} Counter;

bool find_counter(const Loop *loop, Counter *counter);

// Gives every loop its preheader.
void make_preheaders(Function *function);
