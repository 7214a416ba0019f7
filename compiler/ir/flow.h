// The shape of a function's control flow.
#pragma once

#include "compiler/ir/ir.h"

// Drops unreachable blocks, and puts the others in reverse postorder.
void ir_order_blocks(Function *function);

// Orders the blocks, and finds dominators, loops and frequencies.
void ir_analyze(Function *function);

// Applies replacements; removes unused nodes, phis that merge one value and landings that nothing throws to; joins
// blocks that follow each other. Ends with ir_analyze.
void ir_tidy(Function *function);

// The odds of a branch going this way, coarsely, out of about 4096. 0 if nothing is known of the branch.
uint32_t ir_edge_odds(const Block *from, const Block *to);

static inline bool ir_dominates(const Block *a, const Block *b) { return a->enter <= b->enter && b->leave <= a->leave; }

static inline bool loop_contains(const Loop *loop, const Block *block) {
  const Loop *inner = block->loop;
  while (inner && inner != loop) inner = inner->outer;
  return inner != NULL;
}

// The one block through which the loop is entered, made if needed. The caller runs ir_analyze if it is new.
Block *ir_preheader(Function *function, Loop *loop);

// Null, or what is wrong with an analysed function.
const char *ir_verify(Function *function);
