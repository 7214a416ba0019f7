// Folding by carry-less multiplication: a block that is multiplied by x^n mod P has the same CRC n bits further on.
#include "runtime/arch/crc32.h"

#include <immintrin.h>
#include <sys/platform/x86.h>

#define WITH_CLMUL __attribute__((target("pclmul")))

enum { BLOCK = CRC32_FOLDED_SIZE, LANES = 4, STRIDE = LANES * BLOCK };

static __m128i load_block(const uint8_t *bytes) { return _mm_loadu_si128((const __m128i_u *)bytes); }

WITH_CLMUL static __m128i fold_into(__m128i block, __m128i powers, __m128i later) {
  return _mm_clmulepi64_si128(block, powers, 0x00) ^ _mm_clmulepi64_si128(block, powers, 0x11) ^ later;
}

WITH_CLMUL static size_t fold(uint32_t state, Bytes data, uint8_t *folded) {
  // For a distance of n bits: x^(n-32) and x^(n+32) mod P, with their bits reflected.
  const __m128i by_stride = _mm_set_epi64x(0x1C6E41596, 0x154442BD4);
  const __m128i by_block = _mm_set_epi64x(0x0CCAA009E, 0x1751997D0);

  __m128i lanes[LANES];
  for (size_t i = 0; i < LANES; i++) lanes[i] = load_block(data.data + (i * BLOCK));
  lanes[0] ^= _mm_cvtsi32_si128((int)state);
  size_t done = STRIDE;
  for (; data.size - done >= STRIDE; done += STRIDE)
    for (size_t i = 0; i < LANES; i++)
      lanes[i] = fold_into(lanes[i], by_stride, load_block(data.data + done + (i * BLOCK)));

  __m128i sum = lanes[0];
  for (size_t i = 1; i < LANES; i++) sum = fold_into(sum, by_block, lanes[i]);
  for (; data.size - done >= BLOCK; done += BLOCK) sum = fold_into(sum, by_block, load_block(data.data + done));
  _mm_storeu_si128((__m128i_u *)folded, sum);
  return done;
}

size_t crc32_fold(uint32_t state, Bytes data, uint8_t folded[CRC32_FOLDED_SIZE]) {
  return data.size >= STRIDE && CPU_FEATURE_ACTIVE(PCLMULQDQ) ? fold(state, data, folded) : 0;
}
