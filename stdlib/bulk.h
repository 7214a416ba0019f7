// What the C replacements of the library's bulk loops share. Vectors are clang's portable ones, on a little-endian CPU.
// Only methods whose callers have checked the bounds are replaced.
#pragma once

#include "runtime/arch/extensions.h"
#include "runtime/class/native.h"
#include "runtime/heap/object.h"

#include <string.h>

#define BULK(class_name, name, descriptor, function) \
  NATIVE(class_name, name, descriptor, function, NATIVE_REPLACES | NATIVE_LEAF | NATIVE_PURE)

#define ALWAYS_INLINE static inline __attribute__((always_inline))

#define LANES(type, count) __typeof__(type __attribute__((ext_vector_type(count))))

// These need no alignment.
#define LOAD(type, address)                    \
  ({                                           \
    type loaded_;                              \
    memcpy(&loaded_, address, sizeof loaded_); \
    loaded_;                                   \
  })
#define STORE(address, value)                  \
  ({                                           \
    __auto_type stored_ = (value);             \
    memcpy(address, &stored_, sizeof stored_); \
  })

// Bit n is set where lane n of a comparison's result is.
#define LANE_BITS(count, comparison) \
  __builtin_bit_cast(uint##count##_t, __builtin_convertvector(comparison, LANES(bool, count)))

typedef LANES(uint8_t, 16) Bytes16;
typedef LANES(uint16_t, 16) Chars16;

// The index of the first byte that differs, or `size`. Reads nothing outside the ranges: a last step overlaps instead.
ALWAYS_INLINE size_t first_difference(const uint8_t *a, const uint8_t *b, size_t size) {
#define DIFFERENCE_IN(type, at)                                  \
  do {                                                           \
    uint64_t bits = LOAD(type, a + (at)) ^ LOAD(type, b + (at)); \
    if (bits) return (at) + (size_t)__builtin_ctzll(bits) / 8;   \
  } while (0)
  if (size < 4) {
    size_t at = 0;
    while (at < size && a[at] == b[at]) at++;
    return at;
  }
  if (size <= 8) {
    DIFFERENCE_IN(uint32_t, 0);
    DIFFERENCE_IN(uint32_t, size - 4);
    return size;
  }
  if (size <= 16) {
    DIFFERENCE_IN(uint64_t, 0);
    DIFFERENCE_IN(uint64_t, size - 8);
    return size;
  }
#undef DIFFERENCE_IN
  typedef LANES(uint8_t, 64) Bytes64;
  size_t at = 0;
  while (at + 64 < size && !LANE_BITS(64, LOAD(Bytes64, a + at) != LOAD(Bytes64, b + at))) at += 64;
  for (;; at += 16) {
    bool last = at + 16 >= size;
    if (last) at = size - 16;
    unsigned bits = LANE_BITS(16, LOAD(Bytes16, a + at) != LOAD(Bytes16, b + at));
    if (bits) return at + (size_t)__builtin_ctz(bits);
    if (last) return size;
  }
}
