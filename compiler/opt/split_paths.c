// Where a guard's paths merge a new object with an unknown one, and a loop then calls it, as in a for-each loop over a
// list, this gives the new object a loop of its own. There its calls need no guard, and it may not escape.
// Likewise a branch on a phi of constants, as an inlined predicate leaves it, is decided in each predecessor.
#include "compiler/opt/region.h"
#include "compiler/opt/templates.h"

enum { LARGEST_LOOP = 260, LARGEST_TEST = 2, MOST_SPLITS = 24 };

static bool calls_in_loop(const Function *function, const Loop *loop, const Node *object) {
  EACH_BLOCK (block, function->blocks) {
    EACH_NODE (node, block)
      if (ir_is_java_call(node) && node->op != IR_CALL && !node->number && ir_origin(node->inputs[0]) == object &&
          loop_contains(loop, block))
        return true;
  }
  return false;
}

static bool split_loop(Function *function, Optimizer *optimizer, Block *merge) {
  Block *header = merge->last->op == IR_GOTO ? merge->successors.items[0] : NULL;
  if (!header || !header->loop || header->loop->header != header || header->dominator != merge) return false;
  for (Node *phi = merge->first; phi->op == IR_PHI; phi = phi->next) {
    for (uint32_t i = 0; i < phi->input_count; i++) {
      if (ir_origin(phi->inputs[i])->op != IR_NEW || !calls_in_loop(function, header->loop, phi)) continue;
      Region region = region_new(function, merge);
      region_add(&region, merge);
      region_add_loop(&region, header->loop);
      if (!region_close(&region) || region.cost > LARGEST_LOOP) return false;
      optimizer->growth += region.cost / 2;
      region_duplicate(&region, merge->predecessors.items[i]);
      // The original is left for the other objects, which are not worth guessing at.
      EACH_BLOCK (block, region.blocks) {
        EACH_NODE (node, block)
          if (node->op == IR_CALL_INTERFACE || node->op == IR_CALL_VIRTUAL) node->number = 1;
      }
      return true;
    }
  }
  return false;
}

static bool split_test(Function *function, Block *merge) {
  if (merge->last->op != IR_IF) return false;
  const Node *tested = merge->last->inputs[0];
  if (tested->op == IR_COMPARE && tested->block == merge && tested->inputs[1]->op == IR_CONSTANT)
    tested = tested->inputs[0];
  if (tested->op != IR_PHI || tested->block != merge) return false;
  Region region = region_new(function, merge);
  region_add(&region, merge);
  for (uint32_t i = 0; i < tested->input_count && region.cost <= LARGEST_TEST; i++) {
    if (tested->inputs[i]->op != IR_CONSTANT) continue;
    region_duplicate(&region, merge->predecessors.items[i]);
    return true;
  }
  return false;
}

static bool split_one(Function *function, Optimizer *optimizer) {
  EACH_BLOCK (block, function->blocks) {
    if (block->first->op != IR_PHI || block->exceptional || (block->loop && block->loop->header == block)) continue;
    if (split_test(function, block) || (optimizer->effort == EFFORT_SPEED && split_loop(function, optimizer, block)))
      return true;
  }
  return false;
}

bool split_paths(Function *function, Optimizer *optimizer) {
  unsigned count = 0;
  for (; count < MOST_SPLITS && split_one(function, optimizer); count++) ir_tidy(function);
  return count > 0;
}
