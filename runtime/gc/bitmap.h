// Arrays of bits, lowest bit first.
#pragma once

#include "runtime/base/base.h"

static inline bool bitmap_get(const uint64_t *map, size_t bit) { return map[bit / 64] >> bit % 64 & 1; }
static inline void bitmap_set(uint64_t *map, size_t bit) { map[bit / 64] |= 1ULL << bit % 64; }

// Sets the bits of `mask`, starting at `bit`. Touches the next word too.
static inline void bitmap_set_mask(uint64_t *map, size_t bit, uint64_t mask) {
  map[bit / 64] |= mask << bit % 64;
  map[bit / 64 + 1] |= mask >> 1 >> (63 - bit % 64);
}

static inline void bitmap_set_run(uint64_t *map, size_t bit, size_t count) {
  for (; UNLIKELY(count >= 64); count -= 64, bit += 64) bitmap_set_mask(map, bit, ~0ULL);
  bitmap_set_mask(map, bit, (1ULL << count) - 1);
}

// The first bit from `bit` on that has this value, or `end`.
static inline size_t bitmap_find(const uint64_t *map, size_t bit, size_t end, bool value) {
  for (; bit < end; bit = (bit | 63) + 1) {
    uint64_t word = (value ? map[bit / 64] : ~map[bit / 64]) >> bit % 64;
    if (!word) continue;
    bit += __builtin_ctzll(word);
    break;
  }
  return bit < end ? bit : end;
}
