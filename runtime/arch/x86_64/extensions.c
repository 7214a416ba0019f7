// Asks the C library which extensions there are: it has run cpuid already, which is slow in a virtual machine.
#include "runtime/arch/extensions.h"

#include <immintrin.h>
#include <sys/platform/x86.h>

#define CPU_HAS(feature)                                          \
  ({                                                              \
    static int8_t cached_;                                        \
    int8_t answer_ = __atomic_load_n(&cached_, __ATOMIC_RELAXED); \
    if (UNLIKELY(!answer_)) {                                     \
      answer_ = CPU_FEATURE_ACTIVE(feature) ? 1 : -1;             \
      __atomic_store_n(&cached_, answer_, __ATOMIC_RELAXED);      \
    }                                                             \
    answer_ > 0;                                                  \
  })

bool arch_has_wide_vectors(void) { return CPU_HAS(AVX2); }

bool arch_runs_wide_code;

// What x86-64-v3 adds.
void arch_choose_code(void) {
  arch_runs_wide_code = CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(FMA) && CPU_FEATURE_ACTIVE(BMI1) &&
                        CPU_FEATURE_ACTIVE(BMI2) && CPU_FEATURE_ACTIVE(LZCNT) && CPU_FEATURE_ACTIVE(MOVBE) &&
                        CPU_FEATURE_ACTIVE(F16C);
}

#define SHA_TARGET __attribute__((target("sha,sse4.1")))
static bool has_sha(void) { return CPU_HAS(SHA) && CPU_HAS(SSE4_1); }

static inline __m128i load(const void *address) { return _mm_loadu_si128(address); }

// SHA-1's instructions want the first word in the highest lane.
SHA_TARGET static void sha1_block(uint32_t state[5], const uint8_t *block) {
  const __m128i reverse = _mm_setr_epi8(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
  const __m128i start = _mm_shuffle_epi32(load(state), 0x1B);
  const __m128i start_e = _mm_set_epi32((int)state[4], 0, 0, 0);
  __m128i abcd = start;
  __m128i previous = start;
  __m128i words[4];
#pragma unroll
  for (size_t i = 0; i < 20; i++) {
    __m128i *word = &words[i % 4];
    if (i < 4)
      *word = _mm_shuffle_epi8(load(block + 16 * i), reverse);
    else
      *word =
          _mm_sha1msg2_epu32(_mm_sha1msg1_epu32(*word, words[(i + 1) % 4]) ^ words[(i + 2) % 4], words[(i + 3) % 4]);
    __m128i e = i == 0 ? _mm_add_epi32(start_e, *word) : _mm_sha1nexte_epu32(previous, *word);
    previous = abcd;
    switch (i / 5) {
    case 0: abcd = _mm_sha1rnds4_epu32(abcd, e, 0); break;
    case 1: abcd = _mm_sha1rnds4_epu32(abcd, e, 1); break;
    case 2: abcd = _mm_sha1rnds4_epu32(abcd, e, 2); break;
    default: abcd = _mm_sha1rnds4_epu32(abcd, e, 3); break;
    }
  }
  _mm_storeu_si128((__m128i *)state, _mm_shuffle_epi32(_mm_add_epi32(abcd, start), 0x1B));
  state[4] = (uint32_t)_mm_extract_epi32(_mm_sha1nexte_epu32(previous, start_e), 3);
}

bool arch_sha1_block(uint32_t state[5], const uint8_t *block) {
  if (!has_sha()) return false;
  sha1_block(state, block);
  return true;
}

typedef uint32_t Words __attribute__((vector_size(16)));

// SHA-256's instructions want the state as ABEF and CDGH, with A and C in the highest lanes.
SHA_TARGET static void sha256_block(uint32_t state[8], const uint8_t *block, const uint32_t constants[64]) {
  const __m128i swap = _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
  const Words abcd = (Words)load(state);
  const Words efgh = (Words)load(state + 4);
  __m128i abef = (__m128i)__builtin_shufflevector(abcd, efgh, 5, 4, 1, 0);
  __m128i cdgh = (__m128i)__builtin_shufflevector(abcd, efgh, 7, 6, 3, 2);
  __m128i words[4];
#pragma unroll
  for (size_t i = 0; i < 16; i++) {
    __m128i *word = &words[i % 4];
    if (i < 4) {
      *word = _mm_shuffle_epi8(load(block + 16 * i), swap);
    } else {
      __m128i seventh_last = _mm_alignr_epi8(words[(i + 3) % 4], words[(i + 2) % 4], 4);
      __m128i partial = _mm_add_epi32(_mm_sha256msg1_epu32(*word, words[(i + 1) % 4]), seventh_last);
      *word = _mm_sha256msg2_epu32(partial, words[(i + 3) % 4]);
    }
    __m128i input = _mm_add_epi32(*word, load(constants + 4 * i));
    cdgh = _mm_sha256rnds2_epu32(cdgh, abef, input);
    abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_shuffle_epi32(input, 0x0E));
  }
  _mm_storeu_si128((__m128i *)state, (__m128i)(abcd + __builtin_shufflevector((Words)abef, (Words)cdgh, 3, 2, 7, 6)));
  _mm_storeu_si128((__m128i *)(state + 4),
                   (__m128i)(efgh + __builtin_shufflevector((Words)abef, (Words)cdgh, 1, 0, 5, 4)));
}

bool arch_sha256_block(uint32_t state[8], const uint8_t *block, const uint32_t constants[64]) {
  if (!has_sha()) return false;
  sha256_block(state, block, constants);
  return true;
}

#define CIPHER_TARGET __attribute__((target("aes,pclmul,ssse3")))
static bool has_ciphers(void) { return CPU_HAS(AES) && CPU_HAS(PCLMULQDQ) && CPU_HAS(SSSE3); }

CIPHER_TARGET static inline __m128i round_key(const uint32_t *keys, size_t round) {
  return _mm_shuffle_epi8(load(keys + 4 * round), _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
}

enum { AES_LANES = 8 }; // Independent blocks hide the latency of a round.

CIPHER_TARGET __attribute__((always_inline)) static inline void
encrypt_lanes(const uint32_t *keys, size_t rounds, const uint8_t *input, uint8_t *output, size_t lanes) {
  __m128i blocks[AES_LANES];
  for (size_t i = 0; i < lanes; i++) blocks[i] = load(input + 16 * i) ^ round_key(keys, 0);
  for (size_t round = 1; round < rounds; round++)
    for (size_t i = 0; i < lanes; i++) blocks[i] = _mm_aesenc_si128(blocks[i], round_key(keys, round));
  __m128i last = round_key(keys, rounds);
  for (size_t i = 0; i < lanes; i++) _mm_storeu_si128((__m128i *)output + i, _mm_aesenclast_si128(blocks[i], last));
}

CIPHER_TARGET static void aes_encrypt(const uint32_t *keys, size_t rounds, const uint8_t *input, uint8_t *output,
                                      size_t blocks) {
  size_t at = 0;
  for (; blocks - at >= AES_LANES; at += AES_LANES)
    encrypt_lanes(keys, rounds, input + 16 * at, output + 16 * at, AES_LANES);
  for (; at < blocks; at++) encrypt_lanes(keys, rounds, input + 16 * at, output + 16 * at, 1);
}

bool arch_aes_encrypt(const uint32_t *keys, size_t rounds, const uint8_t *input, uint8_t *output, size_t blocks) {
  if (!has_ciphers()) return false;
  aes_encrypt(keys, rounds, input, output, blocks);
  return true;
}

CIPHER_TARGET static void aes_decrypt(const uint32_t *keys, size_t rounds, const uint8_t *input, uint8_t *output) {
  __m128i block = load(input) ^ round_key(keys, 0);
  for (size_t round = 1; round < rounds; round++) block = _mm_aesdec_si128(block, round_key(keys, round));
  _mm_storeu_si128((__m128i *)output, _mm_aesdeclast_si128(block, round_key(keys, rounds)));
}

bool arch_aes_decrypt(const uint32_t *keys, size_t rounds, const uint8_t *input, uint8_t *output) {
  if (!has_ciphers()) return false;
  aes_decrypt(keys, rounds, input, output);
  return true;
}

CIPHER_TARGET static void carryless_sum(Bits128 first, const uint8_t *blocks, const Bits128 *factors, size_t count,
                                        Bits256 *sum) {
  const __m128i reverse = _mm_setr_epi8(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
  __m128i low = {0}, middle = {0}, high = {0};
  // The first block comes last, so that the others need not wait for the previous sum.
  for (size_t i = count; i-- > 0;) {
    __m128i block = _mm_shuffle_epi8(load(blocks + 16 * i), reverse);
    if (i == 0) block ^= (__m128i)first;
    __m128i factor = load(factors + i);
    low ^= _mm_clmulepi64_si128(block, factor, 0x00);
    middle ^= _mm_clmulepi64_si128(block, factor, 0x01) ^ _mm_clmulepi64_si128(block, factor, 0x10);
    high ^= _mm_clmulepi64_si128(block, factor, 0x11);
  }
  *sum = (Bits256){(Bits128)(low ^ _mm_slli_si128(middle, 8)), (Bits128)(high ^ _mm_srli_si128(middle, 8))};
}

bool arch_carryless_sum(Bits128 first, const uint8_t *blocks, const Bits128 *factors, size_t count, Bits256 *sum) {
  if (!has_ciphers()) return false;
  carryless_sum(first, blocks, factors, count, sum);
  return true;
}
