// Removes the poll from innermost counted loops, where it would stop vectorisation. Only a loop that is short, or whose
// counter walks an array, loses it: that delays a safepoint no longer than copying the array would.
#include "compiler/opt/loops.h"
#include "compiler/opt/passes.h"

#include <stdlib.h>

// A counter that could wrap past its limit would count for ever.
static bool must_end(const Counter *counter) {
  bool is_strict = counter->condition == LESS || counter->condition == GREATER;
  if (is_strict && (counter->step == 1 || counter->step == -1)) return true;
  if (counter->limit->op != IR_CONSTANT) return false;
  int64_t after = counter->limit->number + counter->step;
  return after == (int32_t)after;
}

static bool is_short(const Counter *counter) {
  enum { MOST_TRIPS = 1 << 16 };
  return counter->start->op == IR_CONSTANT && counter->limit->op == IR_CONSTANT &&
         llabs(counter->limit->number - counter->start->number) <= MOST_TRIPS;
}

static bool is_near(const Node *value, const Node *index, unsigned depth) {
  if (value == index) return true;
  if (!depth || (value->op != IR_ADD && value->op != IR_SUB && value->op != IR_CONVERT && value->op != IR_SHL &&
                 value->op != IR_MUL))
    return false;
  return is_near(value->inputs[0], index, depth - 1) ||
         is_near(value->inputs[value->input_count - 1], index, depth - 1);
}

static bool walks_array(const Function *function, const Loop *loop, const Counter *counter) {
  if (counter->limit->op == IR_LENGTH || counter->limit->op == IR_LENGTH_OR_ZERO) return true;
  for (uint32_t i = loop->header->order; i <= loop->last; i++) {
    EACH_NODE (node, function->blocks.items[i]) {
      bool is_access = node->op == IR_LOAD_ELEMENT || node->op == IR_STORE_ELEMENT || node->op == IR_LOAD_RAW ||
                       node->op == IR_STORE_RAW;
      if (is_access && is_near(node->inputs[1], counter->index, 3)) return true;
    }
  }
  return false;
}

// A cycle with several entries is no Loop, so it may hide inside one that seems innermost.
static bool is_reducible(const Function *function) {
  EACH_BLOCK (block, function->blocks) {
    EACH_BLOCK (to, block->successors)
      if (to->order <= block->order && !ir_dominates(to, block)) return false;
  }
  return true;
}

bool remove_polls(Function *function, [[maybe_unused]] Optimizer *optimizer) {
  if (!is_reducible(function)) return false;
  bool changed = false;
  EACH_BLOCK (block, function->blocks) {
    EACH_NODE (node, block) {
      Counter counter;
      if (node->op != IR_POLL) continue;
      if (!block->loop || !block->loop->is_innermost || !find_counter(block->loop, &counter) || !must_end(&counter))
        continue;
      if (!is_short(&counter) && !walks_array(function, block->loop, &counter)) continue;
      ir_remove(node);
      changed = true;
    }
  }
  return changed;
}
