// GCM's hash (NIST SP 800-38D). A block is read as a big-endian number, whose highest bit is the coefficient of x^0.
#include "stdlib/bulk.h"

enum { BLOCK = 16, BATCH = 8 };

static Bits128 load_block(const uint8_t *block) {
  return (Bits128)__builtin_bswap64(LOAD(uint64_t, block)) << 64 | __builtin_bswap64(LOAD(uint64_t, block + 8));
}

// For CPUs without a carry-less multiplication. Its time does not depend on the operands.
static void add_product(Bits256 *sum, Bits128 a, Bits128 b) {
  for (unsigned bit = 0; bit < 128; bit++) {
    Bits128 term = a & -(b >> bit & 1);
    sum->low ^= term << bit;
    sum->high ^= term >> 1 >> (127 - bit);
  }
}

// Modulo x^128 + x^7 + x^2 + x + 1. The product of two reversed polynomials is one bit short of being reversed itself.
static Bits128 reduce(Bits256 product) {
  Bits128 high = product.high << 1 | product.low >> 127;
  Bits128 low = product.low << 1;
  low ^= low << 127 ^ low << 126 ^ low << 121;
  return high ^ low ^ low >> 1 ^ low >> 2 ^ low >> 7;
}

// Takes `count` blocks with one reduction. `powers` holds the key's powers from `count` down to 1.
static Bits128 absorb(Bits128 hash, const uint8_t *blocks, const Bits128 *powers, size_t count) {
  Bits256 sum = {0};
  if (!arch_carryless_sum(hash, blocks, powers, count, &sum))
    for (size_t i = 0; i < count; i++) add_product(&sum, load_block(blocks + BLOCK * i) ^ (i ? 0 : hash), powers[i]);
  return reduce(sum);
}

static Bits128 from_longs(const LongArray *halves) {
  return (Bits128)(uint64_t)halves->elements[0] << 64 | (uint64_t)halves->elements[1];
}

static void process_blocks(ByteArray *data, jint offset, jint count, LongArray *state, LongArray *key) {
  const uint8_t *blocks = (const uint8_t *)data->elements + offset;
  Bits128 hash = from_longs(state);
  Bits128 powers[BATCH];
  powers[BATCH - 1] = from_longs(key);
  if (count >= 2 * BATCH) {
    static const uint8_t zero[BLOCK];
    for (size_t i = BATCH - 1; i > 0; i--) powers[i - 1] = absorb(powers[i], zero, &powers[BATCH - 1], 1);
    for (; count >= BATCH; count -= BATCH, blocks += BATCH * BLOCK) hash = absorb(hash, blocks, powers, BATCH);
  }
  for (; count > 0; count--, blocks += BLOCK) hash = absorb(hash, blocks, &powers[BATCH - 1], 1);
  state->elements[0] = (jlong)(hash >> 64);
  state->elements[1] = (jlong)hash;
}
BULK("com/sun/crypto/provider/GHASH", "processBlocks", "([BII[J[J)V", process_blocks);
