// One block of a pack, unpacked and indexed. Nothing here is thread-safe.
#pragma once

#include "runtime/archive/pack_format.h"
#include "runtime/base/arena.h"

// For a kind with a PoolShape, its parts. For text and numbers, `first` is an offset in the block; `second` is the
// length of a name, the offset of a string's table, or the index of a type's first class in `type_classes`.
typedef struct {
  uint64_t first : 24, second : 24, number : 16;
} Definition;

typedef struct {
  Place place;
  uint32_t first_entry;
} Run;

typedef struct {
  const PackBlock *packed;
  const uint8_t *bytes;
  const uint8_t *streams[STREAM_COUNT];
  uint32_t entry_count, constant_count;
  uint32_t first_constant[POOL_KIND_COUNT];
  Definition *definitions; // Of all kinds.
  VECTOR(uint32_t) type_classes;
  VECTOR(Run) runs;
  EntryForm *forms;
} Block;

Block *block_unpack(const PackHeader *pack, const PackBlock *packed);
void block_free(Block *block);

static inline const Definition *block_definition(const Block *block, PoolKind kind, uint32_t number) {
  return &block->definitions[block->first_constant[kind] + number];
}

static inline const char *block_key(const Block *block, uint32_t entry) {
  return (const char *)block->bytes + block_definition(block, POOL_CLASS, entry)->first;
}

// The contents of an entry that was not dropped, in the arena.
Bytes block_read(Arena *arena, const Block *block, uint32_t entry);

// Where a reader is in a block.
typedef struct {
  const uint8_t *at[STREAM_COUNT];
  uint32_t last_named[STREAM_COUNT];
  uint32_t used[POOL_KIND_COUNT];
} Cursor;

static inline uint32_t take_reference(Cursor *cursor, Stream stream, PoolKind kind) {
  uint32_t value = take_number(&cursor->at[stream]);
  if (!value) return cursor->used[kind]++;
  return stream_is_relative(stream) ? cursor->last_named[stream] += unzigzag(value - 1) : value - 1;
}
