// Clears away what edits leave behind.
#include "compiler/ir/flow.h"

#include <stdlib.h>

static bool throws_in(const Block *block) {
  for (const Node *node = block->first; node; node = node->next)
    if (ir_effects(node) & FX_THROWS) return true;
  return false;
}

// Afterwards only blocks that throw have a handler.
static bool remove_unused_landings(Function *function) {
  bool *used = must_allocate(function->block_count);
  EACH_BLOCK (block, function->blocks) {
    if (block->handler && !throws_in(block)) block->handler = NULL;
    if (block->handler) used[block->handler->id] = true;
  }
  bool changed = false;
  EACH_BLOCK (block, function->blocks) {
    if (block->last->op != IR_TRY || used[block->successors.items[1]->id]) continue;
    ir_keep_successor(block, block->successors.items[0]);
    changed = true;
  }
  free(used);
  return changed;
}

// The one value that a phi merges, itself apart, or null.
static Node *only_input(Node *phi) {
  Node *only = NULL;
  EACH_INPUT (input, phi) {
    Node *value = *input = ir_current(*input); // Or chains of replaced phis would be walked again and again.
    if (value == phi || value == only) continue;
    if (only && !(ir_is_constant(value) && ir_is_constant(only) && ir_same_value(value, only))) return NULL;
    only = value;
  }
  return only;
}

static void remove_trivial_phis(Function *function) {
  for (bool changed = true; changed;) {
    changed = false;
    EACH_BLOCK (block, function->blocks) {
      EACH_NODE (phi, block) {
        if (phi->op != IR_PHI) break;
        Node *only = only_input(phi);
        if (only) ir_replace(phi, only);
        changed |= only != NULL;
      }
    }
  }
}

static void remove_unused_nodes(Function *function) {
  bool *used = must_allocate(function->node_count);
  Node **work = must_allocate(function->node_count * sizeof *work);
  uint32_t count = 0;
  used[0] = true;
  EACH_BLOCK (block, function->blocks) {
    EACH_NODE (node, block) {
      if (!(ir_effects(node) & FX_KEEP)) continue;
      used[node->id] = true;
      work[count++] = node;
    }
  }
  while (count) {
    Node *node = work[--count];
    EACH_INPUT (input, node) {
      *input = ir_current(*input);
      if (!used[(*input)->id]) work[count++] = *input;
      used[(*input)->id] = true;
    }
  }
  EACH_BLOCK (block, function->blocks) {
    EACH_NODE (node, block)
      if (!used[node->id]) ir_remove(node);
  }
  free(work);
  free(used);
}

static void join_blocks(Function *function) {
  EACH_BLOCK (block, function->blocks) {
    if (!block->last) continue;
    bool throws = throws_in(block);
    while (block->last->op == IR_GOTO) {
      Block *next = block->successors.items[0];
      if (next->predecessors.count != 1) break;
      bool next_throws = throws_in(next);
      if (throws && next_throws && next->handler != block->handler) break;
      if (next_throws) block->handler = next->handler;
      throws |= next_throws;
      ir_remove(block->last);
      ir_move_contents(next, block);
    }
  }
}

void ir_tidy(Function *function) {
  do {
    ir_order_blocks(function);
    remove_trivial_phis(function);
    remove_unused_nodes(function);
  } while (remove_unused_landings(function));
  join_blocks(function);
  ir_analyze(function);
}
