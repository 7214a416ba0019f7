// Comparing and hashing arrays of primitives.
#include "stdlib/bulk.h"

#define SUPPORT "jdk/internal/util/ArraysSupport"

// The index of the first element that differs, or the complement of the number left unchecked, which here is none.
static jint mismatch(Object *a, jlong a_offset, Object *b, jlong b_offset, jint count, jint shift) {
  size_t size = (size_t)count << shift;
  size_t at =
      first_difference((const uint8_t *)((uintptr_t)a + a_offset), (const uint8_t *)((uintptr_t)b + b_offset), size);
  return at < size ? (jint)(at >> shift) : ~0;
}
BULK(SUPPORT, "vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I", mismatch);

typedef LANES(uint32_t, 8) Hashes;

#define POWER_2 (31U * 31U)
#define POWER_4 (POWER_2 * POWER_2)
#define POWER_8 (POWER_4 * POWER_4)
#define POWER_32 (POWER_8 * POWER_8 * POWER_8 * POWER_8)

// Defines `name`, which applies hash = 31 * hash + element to each element. In the wide form, each lane sums every
// eighth or thirty-second element, and the lanes are weighted at the end.
#define DEFINE_HASH(name, type)                                                                                        \
  ALWAYS_INLINE uint32_t name##_narrow(const type *at, const type *end, uint32_t hash) {                               \
    for (; end - at >= 4; at += 4)                                                                                     \
      hash = hash * POWER_4 + ((uint32_t)at[0] * 31 + at[1]) * POWER_2 + ((uint32_t)at[2] * 31 + at[3]);               \
    for (; at < end; at++) hash = hash * 31 + (uint32_t)*at;                                                           \
    return hash;                                                                                                       \
  }                                                                                                                    \
  WIDE_VECTORS static uint32_t name##_wide(const type *at, const type *end, uint32_t hash) {                           \
    typedef LANES(type, 8) Elements;                                                                                   \
    Hashes sums[4] = {[3] = {0, 0, 0, 0, 0, 0, 0, hash}};                                                              \
    Hashes sum = sums[3];                                                                                              \
    if (end - at >= 64) {                                                                                              \
      for (; end - at >= 32; at += 32)                                                                                 \
        for (size_t i = 0; i < 4; i++)                                                                                 \
          sums[i] = sums[i] * POWER_32 + __builtin_convertvector(LOAD(Elements, at + 8 * i), Hashes);                  \
      sum = (sums[0] * POWER_8 + sums[1]) * (POWER_8 * POWER_8) + (sums[2] * POWER_8 + sums[3]);                       \
    }                                                                                                                  \
    for (; end - at >= 8; at += 8) sum = sum * POWER_8 + __builtin_convertvector(LOAD(Elements, at), Hashes);          \
    Hashes weights = {POWER_4 * POWER_2 * 31, POWER_4 * POWER_2, POWER_4 * 31, POWER_4, POWER_2 * 31, POWER_2, 31, 1}; \
    return name##_narrow(at, end, __builtin_reduce_add(sum * weights));                                                \
  }                                                                                                                    \
  static jint name(const void *elements, jint from, jint count, jint hash) {                                           \
    const type *at = (const type *)elements + from;                                                                    \
    if (count >= 32 && arch_has_wide_vectors()) return (jint)name##_wide(at, at + count, (uint32_t)hash);              \
    return (jint)name##_narrow(at, at + count, (uint32_t)hash);                                                        \
  }

DEFINE_HASH(hash_unsigned_bytes, uint8_t)
DEFINE_HASH(hash_bytes, jbyte)
DEFINE_HASH(hash_chars, jchar)
DEFINE_HASH(hash_shorts, jshort)
DEFINE_HASH(hash_ints, jint)

// The types are numbered as for `newarray`. Boolean stands for unsigned bytes, and chars may come in a byte[].
static jint hash_code(ByteArray *array, jint from, jint count, jint hash, jint type) {
  enum { TYPE_BOOLEAN = 4, TYPE_CHAR = 5, TYPE_BYTE = 8, TYPE_SHORT = 9 };
  switch (type) {
  case TYPE_BOOLEAN: return hash_unsigned_bytes(array->elements, from, count, hash);
  case TYPE_CHAR: return hash_chars(array->elements, from, count, hash);
  case TYPE_BYTE: return hash_bytes(array->elements, from, count, hash);
  case TYPE_SHORT: return hash_shorts(array->elements, from, count, hash);
  default: return hash_ints(array->elements, from, count, hash);
  }
}
BULK(SUPPORT, "vectorizedHashCode", "(Ljava/lang/Object;IIII)I", hash_code);
