#include "compiler/opt/loops.h"

Node *invariant_alias(const Loop *loop, Node *value) {
  for (value = ir_current(value); !is_invariant(loop, value); value = ir_current(value->inputs[0]))
    if (!(ir_effects(value) & FX_ALIASES)) return NULL;
  return value;
}

// The constant by which `next` exceeds the index, or 0.
static int32_t step_to(const Node *next, const Node *index) {
  if ((next->op != IR_ADD && next->op != IR_SUB) || next->inputs[0] != index || next->inputs[1]->op != IR_CONSTANT)
    return 0;
  return (int32_t)(next->op == IR_ADD ? next->inputs[1]->number : -next->inputs[1]->number);
}

static bool find_steps(const Loop *loop, Counter *counter) {
  const Node *index = counter->index;
  if (index->op != IR_PHI || index->block != loop->header || index->type != TYPE_I32) return false;
  for (uint32_t i = 0; i < index->input_count; i++) {
    const Block *from = loop->header->predecessors.items[i];
    if (!loop_contains(loop, from)) {
      if (counter->start) return false;
      counter->start = index->inputs[i];
      continue;
    }
    int32_t step = step_to(index->inputs[i], index);
    if (!step || (counter->step && counter->step != step) || !ir_dominates(counter->body, from)) return false;
    counter->step = step;
  }
  bool goes_up = counter->condition == LESS || counter->condition == AT_MOST;
  return goes_up == (counter->step > 0);
}

static bool counts_by(const Loop *loop, const Block *block, Counter *counter) {
  static const Condition SWAPPED[] = {[LESS] = GREATER, [AT_LEAST] = AT_MOST, [GREATER] = LESS, [AT_MOST] = AT_LEAST};
  const Node *test = block->last->op == IR_IF ? block->last->inputs[0] : NULL;
  if (!test || test->op != IR_COMPARE || test->number < LESS || test->number > AT_MOST) return false;
  bool stays_if_false = loop_contains(loop, block->successors.items[1]);
  if (stays_if_false == loop_contains(loop, block->successors.items[0])) return false;
  bool is_swapped = is_invariant(loop, test->inputs[0]);
  Condition condition = test->number ^ stays_if_false;
  *counter = (Counter){.index = test->inputs[is_swapped],
                       .limit = test->inputs[!is_swapped],
                       .condition = is_swapped ? SWAPPED[condition] : condition,
                       .body = block->successors.items[stays_if_false]};
  return is_invariant(loop, counter->limit) && find_steps(loop, counter);
}

bool find_counter(const Loop *loop, Counter *counter) {
  EACH_BLOCK (from, loop->header->predecessors) {
    for (const Block *block = from; block && loop_contains(loop, block); block = block->dominator)
      if (counts_by(loop, block, counter)) return true;
  }
  return false;
}

void make_preheaders(Function *function) {
  uint32_t count = function->blocks.count;
  for (uint32_t i = 0; i < count; i++) {
    Block *block = function->blocks.items[i];
    if (block->loop && block->loop->header == block) ir_preheader(function, block->loop);
  }
  if (function->blocks.count != count) ir_analyze(function);
}
