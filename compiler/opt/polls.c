// Removes the poll from innermost loops that count an int, where it would stop vectorisation. Such a loop ends by
// itself, so it delays a safepoint by no more than its own length.
#include "compiler/opt/loops.h"
#include "compiler/opt/passes.h"

// A counter that could wrap past its limit would count for ever.
static bool must_end(const Counter *counter) {
  bool is_strict = counter->condition == LESS || counter->condition == GREATER;
  if (is_strict && (counter->step == 1 || counter->step == -1)) return true;
  if (counter->limit->op != IR_CONSTANT) return false;
  int64_t after = counter->limit->number + counter->step;
  return after == (int32_t)after;
}

bool remove_polls(Function *function, [[maybe_unused]] Optimizer *optimizer) {
  bool changed = false;
  EACH_BLOCK (block, function->blocks) {
    EACH_NODE (node, block) {
      Counter counter;
      if (node->op != IR_POLL) continue;
      if (!block->loop || !block->loop->is_innermost || !find_counter(block->loop, &counter) || !must_end(&counter))
        continue;
      ir_remove(node);
      changed = true;
    }
  }
  return changed;
}
