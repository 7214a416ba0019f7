#include "compiler/ir/flow.h"

#include <stdlib.h>

enum { UNREACHED = UINT32_MAX };

static const float LOOP_TRIPS = 10;
static const float MOST_TRIPS = 10000;
static const float UNLIKELY_SHARE = 0.05F;
static const float EXCEPTIONAL_SHARE = 0.001F;

void ir_order_blocks(Function *function) {
  EACH_BLOCK (block, function->blocks) block->order = UNREACHED;
  uint32_t count = function->blocks.count;
  Block **sorted = must_allocate(2 * (size_t)count * sizeof *sorted);
  Block **path = sorted + count;
  uint32_t first = count;
  uint32_t depth = 0;
  // During the search, `order` counts the successors that are left to visit. The last goes first, to end up last.
  path[depth++] = function->blocks.items[0];
  path[0]->order = path[0]->successors.count;
  while (depth) {
    Block *block = path[depth - 1];
    if (!block->order) {
      sorted[--first] = path[--depth];
      continue;
    }
    Block *successor = block->successors.items[--block->order];
    if (successor->order != UNREACHED) continue;
    successor->order = successor->successors.count;
    path[depth++] = successor;
  }
  EACH_BLOCK (block, function->blocks)
    while (block->order == UNREACHED && block->successors.count) ir_remove_edge(block, block->successors.items[0]);
  function->blocks.count = count - first;
  for (uint32_t i = 0; i < function->blocks.count; i++) (function->blocks.items[i] = sorted[first + i])->order = i;
  free(sorted);
}

static Block *common_dominator(Block *a, Block *b) {
  while (a != b) {
    if (a->order > b->order)
      a = a->dominator;
    else
      b = b->dominator;
  }
  return a;
}

// By Cooper, Harvey and Kennedy's iteration.
static void find_dominators(Function *function) {
  Block *entry = function->blocks.items[0];
  EACH_BLOCK (block, function->blocks) block->dominator = NULL;
  for (bool changed = true; changed;) {
    changed = false;
    EACH_BLOCK (block, function->blocks) {
      Block *dominator = NULL;
      EACH_BLOCK (from, block->predecessors)
        if (from->dominator || from == entry) dominator = dominator ? common_dominator(dominator, from) : from;
      changed |= dominator != block->dominator;
      block->dominator = dominator;
    }
  }
}

// `enter` numbers the blocks in preorder, children in reverse postorder; `leave` is the last number below a block.
static void number_dominator_tree(Function *function) {
  BlockList *blocks = &function->blocks;
  uint32_t *sizes = must_allocate(blocks->count * sizeof *sizes);
  for (uint32_t i = blocks->count; i--;) {
    sizes[i]++;
    if (i) sizes[blocks->items[i]->dominator->order] += sizes[i];
  }
  EACH_BLOCK (block, *blocks) {
    block->enter = block->dominator ? block->dominator->leave + 1 : 0;
    block->leave = block->enter;
    if (block->dominator) block->dominator->leave += sizes[block->order];
  }
  free(sizes);
}

// Inner loops are found first, so a block that is already in a loop stands for that loop's outermost one.
static void collect_loop(Function *function, Block *header) {
  VECTOR(Block *) work = {0};
  EACH_BLOCK (from, header->predecessors)
    if (ir_dominates(header, from)) VECTOR_PUSH(&work, from);
  if (!work.count) return;
  Loop *loop = header->loop = ARENA_NEW(&function->arena, Loop, 1);
  *loop = (Loop){.header = header, .is_innermost = true};
  while (work.count) {
    Block *block = work.items[--work.count];
    Loop *inner = block->loop;
    while (inner && inner->outer) inner = inner->outer;
    if (inner == loop) continue;
    if (inner) {
      inner->outer = loop;
      loop->is_innermost = false;
      block = inner->header;
    } else {
      block->loop = loop;
    }
    EACH_BLOCK (from, block->predecessors) VECTOR_PUSH(&work, from);
  }
  free(work.items);
}

static void find_loops(Function *function) {
  EACH_BLOCK (block, function->blocks) block->loop = NULL;
  for (uint32_t i = function->blocks.count; i--;) collect_loop(function, function->blocks.items[i]);
  EACH_BLOCK (block, function->blocks)
    if (block->loop && block->loop->header == block)
      block->loop->depth = block->loop->outer ? block->loop->outer->depth + 1 : 1;
}

static void find_exceptional_blocks(Function *function) {
  for (uint32_t i = function->blocks.count; i--;) {
    Block *block = function->blocks.items[i];
    block->exceptional = block->last->op != IR_RETURN;
    EACH_BLOCK (to, block->successors) block->exceptional &= to->order > i && to->exceptional;
    block->exceptional |= block->first->op == IR_CATCH;
  }
  EACH_BLOCK (block, function->blocks) {
    bool inherited = block->predecessors.count > 0;
    EACH_BLOCK (from, block->predecessors) inherited &= from->order >= block->order || from->exceptional;
    block->exceptional |= inherited;
  }
}

static bool is_profiled(const Block *from) {
  EACH_BLOCK (to, from->successors)
    if (to->weight == 0) return false;
  return true;
}

static float edge_weight(const Block *from, const Block *to, bool by_profile) {
  if (by_profile) return to->weight;
  if (to->exceptional && !from->exceptional) return EXCEPTIONAL_SHARE;
  if (from->last->op == IR_IF && from->last->number == BIAS_TRUE && to != from->successors.items[0])
    return UNLIKELY_SHARE;
  if (!from->loop || loop_contains(from->loop, to)) return 1;
  return to->exceptional ? EXCEPTIONAL_SHARE : 1 / LOOP_TRIPS;
}

static void find_probabilities(Function *function) {
  EACH_BLOCK (block, function->blocks) {
    bool by_profile = block->successors.count > 1 && is_profiled(block);
    float total = 0;
    EACH_BLOCK (to, block->successors) total += edge_weight(block, to, by_profile);
    block->is_informed = by_profile || (block->last->op == IR_IF && block->last->number == BIAS_TRUE);
    EACH_BLOCK (to, block->successors) {
      to->probability = edge_weight(block, to, by_profile) / total;
      block->is_informed |= to->exceptional != block->exceptional && block->last->op == IR_IF;
    }
  }
}

// Rounded to two bits, so that a profile that is a little different gives the same code.
uint32_t ir_edge_odds(const Block *from, const Block *to) {
  if (!from->is_informed) return 0;
  uint32_t odds = 1 + (uint32_t)(to->probability * 4096);
  int dropped = odds < 4 ? 0 : 30 - __builtin_clz(odds);
  return odds >> dropped << dropped;
}

// Spreads one entry of the first block over those up to `last`. Returns how much of it comes back.
static float spread(Function *function, Block *first, uint32_t last) {
  BlockList span = {function->blocks.items + first->order, last - first->order + 1, 0};
  EACH_BLOCK (block, span) block->frequency = block == first;
  float returning = 0;
  EACH_BLOCK (block, span) {
    if (block != first && block->loop && block->loop->header == block) block->frequency *= block->loop->trips;
    EACH_BLOCK (to, block->successors) {
      if (to == first) returning += block->frequency * to->probability;
      if (to->order > block->order && to->order <= last) to->frequency += block->frequency * to->probability;
    }
  }
  return returning;
}

// By Wu and Larus: inner loops first, each for the chance that it goes round again.
static void estimate_frequencies(Function *function) {
  find_probabilities(function);
  for (uint32_t i = function->blocks.count; i--;) {
    Block *block = function->blocks.items[i];
    Loop *loop = block->loop;
    if (!loop) continue;
    if (loop->last < i) loop->last = i;
    if (loop->header != block) continue;
    if (loop->outer && loop->outer->last < loop->last) loop->outer->last = loop->last;
    float leaving = 1 - spread(function, block, loop->last);
    loop->trips = leaving * MOST_TRIPS > 1 ? 1 / leaving : MOST_TRIPS;
  }
  spread(function, function->blocks.items[0], function->blocks.count - 1);
}

void ir_analyze(Function *function) {
  ir_order_blocks(function);
  find_dominators(function);
  number_dominator_tree(function);
  find_loops(function);
  find_exceptional_blocks(function);
  estimate_frequencies(function);
}

Block *ir_preheader(Function *function, Loop *loop) {
  Block *header = loop->header;
  BlockList entries = {0};
  EACH_BLOCK (from, header->predecessors)
    if (!loop_contains(loop, from)) block_list_push(function, &entries, from);
  if (entries.count == 1) return entries.items[0];
  Block *preheader = ir_block_new(function, NULL);
  preheader->loop = loop->outer;
  Cursor cursor = {function, preheader, NULL, header->first->scope, header->first->bci};
  for (Node *phi = header->first; phi->op == IR_PHI; phi = phi->next) {
    Node *merged = ir_add(&cursor, IR_PHI, phi->type, 0, NULL);
    merged->facts = phi->facts;
    EACH_BLOCK (from, entries)
      ir_append_input(function, merged, phi->inputs[block_list_index(&header->predecessors, from)]);
    ir_append_input(function, phi, merged);
  }
  ir_add_goto(&cursor, header);
  EACH_BLOCK (from, entries) {
    ir_remove_edge(from, header);
    ir_add_edge(function, from, preheader);
  }
  return preheader;
}
