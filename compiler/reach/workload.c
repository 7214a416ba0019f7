#include "compiler/reach/workload.h"

#include <stdlib.h>

// A function at one of these limits takes LLVM a few seconds.
enum { MOST_REGIONS_FOR_SPEED = 250, MOST_REGIONS_FOR_SIZE = 1500, MOST_RELOCATIONS = 100000 };

Effort workload_effort(const Function *function, Effort effort) {
  uint32_t regions = 0;
  EACH_BLOCK (block, function->blocks)
    regions += block->first->op == IR_CATCH || (block->loop && block->loop->header == block);
  if (regions > MOST_REGIONS_FOR_SIZE) return EFFORT_NONE;
  return regions > MOST_REGIONS_FOR_SPEED && effort > EFFORT_SIZE ? EFFORT_SIZE : effort;
}

static bool collects_and_goes_on(const Node *node) {
  unsigned effects = ir_effects(node);
  return node->op == IR_POLL || (effects & FX_THROWS && effects & (FX_PINNED | FX_CLOBBERS) && !(effects & FX_ENDS));
}

// Takes a reference to be live from its definition to its last use, in the order of the blocks.
bool workload_is_excessive(const Function *function) {
  uint32_t *seen_at = must_allocate(function->node_count * sizeof *seen_at); // By id: the safepoints before then.
  uint32_t safepoints = 0;
  uint64_t relocations = 0;
  EACH_BLOCK (block, function->blocks) {
    EACH_NODE (node, block) {
      EACH_INPUT (input, node) {
        const Node *value = ir_origin(*input);
        if (value->type != TYPE_REF || ir_is_constant(value) || node->op == IR_PHI) continue;
        relocations += safepoints - seen_at[value->id];
        seen_at[value->id] = safepoints;
      }
      seen_at[node->id] = safepoints += collects_and_goes_on(node);
    }
  }
  free(seen_at);
  return relocations > MOST_RELOCATIONS;
}
