#include "compiler/opt/region.h"

#include "compiler/opt/templates.h"

#include <stdlib.h>
#include <string.h>

Region region_new(Function *function, Block *entry) {
  return (Region){.function = function,
                  .entry = entry,
                  .has_block = ARENA_NEW(&function->arena, bool, function->block_count),
                  .block_limit = function->block_count};
}

void region_add(Region *region, Block *block) {
  if (region_has(region, block)) return;
  region->has_block[block->id] = true;
  block_list_push(region->function, &region->blocks, block);
  EACH_NODE (node, block) region->cost += node_cost(node);
}

void region_add_loop(Region *region, const Loop *loop) {
  EACH_BLOCK (block, region->function->blocks)
    if (loop_contains(loop, block)) region_add(region, block);
}

static bool is_entered_from_outside(const Region *region, const Block *block) {
  EACH_BLOCK (from, block->predecessors)
    if (!region_has(region, from)) return true;
  return false;
}

bool region_close(Region *region) {
  const BlockList *all = &region->function->blocks;
  EACH_BLOCK (block, *all)
    if (block->exceptional && block->order > region->entry->order && !is_entered_from_outside(region, block))
      region_add(region, block);
  EACH_BLOCK (block, *all) {
    bool is_inside = region_has(region, block);
    if (is_inside && block != region->entry && is_entered_from_outside(region, block)) return false;
    // A landing and what throws to it stay with their `try`.
    const Block *landing = block->first->op == IR_CATCH ? block : block->handler;
    if (landing && !is_inside && region_has(region, landing->predecessors.items[0])) return false;
  }
  return true;
}

static Block *block_copy(const Region *region, Block *block) {
  return block && region_has(region, block) ? region->block_copies[block->id] : block;
}

static Node *node_copy(const Region *region, Node *node) {
  return node->id < region->node_limit && region->node_copies[node->id] ? region->node_copies[node->id] : node;
}

// Gives each edge that leaves a branch of the region a block in the region, since its target is about to be a merge.
static void pad_exits(Region *region) {
  Function *function = region->function;
  BlockList pads = {0};
  EACH_BLOCK (block, region->blocks) {
    for (uint32_t i = 0; block->successors.count > 1 && i < block->successors.count; i++) {
      Block *target = block->successors.items[i];
      if (region_has(region, target)) continue;
      Cursor at = {function, ir_block_new(function, NULL), NULL, block->last->scope, block->last->bci};
      block_list_push(function, &pads, at.block);
      at.block->weight = target->weight;
      block->successors.items[i] = at.block;
      block_list_push(function, &at.block->predecessors, block);
      target->predecessors.count = 0;
      ir_add_goto(&at, target);
    }
  }
  bool *has_block = ARENA_NEW(&function->arena, bool, function->block_count);
  region->has_block = memcpy(has_block, region->has_block, region->block_limit);
  region->block_limit = function->block_count;
  EACH_BLOCK (pad, pads) region_add(region, pad);
}

// Adds an edge whose phi inputs are the copies of those that `like` gives to `model`.
static void add_edge_like(const Region *region, Block *from, Block *to, const Block *like, const Block *model) {
  uint32_t index = block_list_index(&model->predecessors, like);
  block_list_push(region->function, &to->predecessors, from);
  Node *original = model->first;
  for (Node *phi = to->first; phi->op == IR_PHI; phi = phi->next, original = original->next)
    ir_append_input(region->function, phi,
                    region_has(region, like) ? node_copy(region, original->inputs[index]) : original->inputs[index]);
}

static void copy_blocks(Region *region) {
  Function *function = region->function;
  region->node_limit = function->node_count;
  region->node_copies = ARENA_NEW(&function->arena, Node *, region->node_limit);
  region->block_copies = ARENA_NEW(&function->arena, Block *, region->block_limit);
  EACH_BLOCK (block, region->blocks) {
    Cursor at = {.function = function, .block = region->block_copies[block->id] = ir_block_new(function, NULL)};
    EACH_NODE (node, block) region->node_copies[node->id] = ir_add_copy(&at, node);
  }
  EACH_BLOCK (block, region->blocks) {
    Block *copy = block_copy(region, block);
    copy->weight = block->weight;
    copy->handler = block_copy(region, block->handler);
    EACH_NODE (node, copy) {
      if (node->op == IR_PHI) node->input_count = 0;
      EACH_INPUT (input, node) *input = node_copy(region, *input);
    }
  }
  EACH_BLOCK (block, region->blocks) {
    EACH_BLOCK (to, block->successors) {
      block_list_push(function, &block_copy(region, block)->successors, block_copy(region, to));
      add_edge_like(region, block_copy(region, block), block_copy(region, to), block, to);
    }
  }
}

// Repairs SSA form for the uses, after the region, of a value that now has two definitions.
typedef struct {
  const Region *region;
  uint32_t first_copy; // The lowest id of a copied block.
  Node *value;
  Node **at_block; // By block id: the definition that reaches it.
} Repair;

static Node *reaching(const Repair *repair, Block *block) {
  if (region_has(repair->region, block)) return repair->value;
  if (block->id >= repair->first_copy) return node_copy(repair->region, repair->value);
  Node **known = &repair->at_block[block->id];
  if (*known) return *known;
  if (block->predecessors.count == 1) return *known = reaching(repair, block->predecessors.items[0]);
  Cursor at = ir_before(repair->region->function, block->first);
  Node *phi = *known = ir_add(&at, IR_PHI, repair->value->type, 0, NULL);
  EACH_BLOCK (from, block->predecessors) ir_append_input(at.function, phi, reaching(repair, from));
  return phi;
}

static void repair_uses(const Region *region, uint32_t first_copy) {
  Function *function = region->function;
  uint32_t node_limit = function->node_count;
  Node ***definitions = must_allocate(region->node_limit * sizeof *definitions);
  EACH_BLOCK (block, function->blocks) {
    if (region_has(region, block) && block != region->entry) continue;
    if (block->id >= first_copy && block != block_copy(region, region->entry)) continue;
    bool is_entry = region_has(region, block) || block->id >= first_copy;
    EACH_NODE (user, block) {
      for (uint32_t i = 0; i < user->input_count && user->id < node_limit && (!is_entry || user->op == IR_PHI); i++) {
        Node *value = user->inputs[i];
        if (node_copy(region, value) == value) continue;
        if (!definitions[value->id]) definitions[value->id] = must_allocate(first_copy * sizeof(Node *));
        Repair repair = {region, first_copy, value, definitions[value->id]};
        user->inputs[i] = reaching(&repair, user->op == IR_PHI ? block->predecessors.items[i] : block);
      }
    }
  }
  for (uint32_t id = 0; id < region->node_limit; id++) free(definitions[id]);
  free(definitions);
}

void region_duplicate(Region *region, Block *from) {
  pad_exits(region);
  uint32_t first_copy = region->function->block_count;
  copy_blocks(region);
  Block *entry = block_copy(region, region->entry);
  add_edge_like(region, from, entry, from, region->entry);
  ir_remove_edge(from, region->entry);
  block_list_push(region->function, &from->successors, entry);
  repair_uses(region, first_copy);
}
