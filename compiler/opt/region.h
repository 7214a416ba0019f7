// Duplicates a part of a function, so that one copy can be specialised.
#pragma once

#include "compiler/ir/flow.h"

// A set of blocks that `entry` dominates, and that control enters nowhere else.
typedef struct {
  Function *function;
  Block *entry;
  BlockList blocks;
  bool *has_block; // By id, for the blocks below `block_limit`.
  uint32_t block_limit, node_limit;
  uint32_t cost;
  // After region_duplicate, by the originals' ids.
  Block **block_copies;
  Node **node_copies;
} Region;

// The function must be analysed, and stays unchanged until region_duplicate.
Region region_new(Function *function, Block *entry);
void region_add(Region *region, Block *block);
void region_add_loop(Region *region, const Loop *loop);

static inline bool region_has(const Region *region, const Block *block) {
  return block->id < region->block_limit && region->has_block[block->id];
}

// Adds the exceptional blocks that only the region leads to. Returns whether the region can be duplicated.
bool region_close(Region *region);

// Makes the edge from `from` to the entry lead to a copy of the region, and merges the two where they are left. Other
// edges stay with the original. The function needs ir_tidy afterwards.
void region_duplicate(Region *region, Block *from);
