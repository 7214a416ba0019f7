// Arrays of bits, lowest bit first.
#pragma once

#include "runtime/base/base.h"

static inline bool bitmap_get(const uint64_t *map, size_t bit) { return map[bit / 64] >> bit % 64 & 1; }
static inline void bitmap_set(uint64_t *map, size_t bit) { map[bit / 64] |= 1ULL << bit % 64; }

// Sets the bits of `mask`, starting at `bit`. Touches the next word only if they reach it.
static inline void bitmap_set_mask(uint64_t *map, size_t bit, uint64_t mask) {
  uint64_t spilled = mask >> 1 >> (63 - bit % 64);
  map[bit / 64] |= mask << bit % 64;
  if (UNLIKELY(spilled)) map[bit / 64 + 1] |= spilled;
}

// The bits of the word that holds `bit`, from that one on and before `end`.
static inline uint64_t bitmap_word_mask(size_t bit, size_t end) {
  return (end - bit < 64 ? (1ULL << (end - bit)) - 1 : ~0ULL) << bit % 64;
}

// With `racing`, other threads may be setting other bits.
static inline void bitmap_set_run(uint64_t *map, size_t bit, size_t count, bool racing) {
  for (size_t end = bit + count; bit < end; bit = (bit | 63) + 1) {
    if (racing)
      __atomic_or_fetch(&map[bit / 64], bitmap_word_mask(bit, end), __ATOMIC_RELAXED);
    else
      map[bit / 64] |= bitmap_word_mask(bit, end);
  }
}

static inline size_t bitmap_count(const uint64_t *map, size_t bit, size_t end) {
  size_t count = 0;
  for (; bit < end; bit = (bit | 63) + 1) count += __builtin_popcountll(map[bit / 64] & bitmap_word_mask(bit, end));
  return count;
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
