// The checksum and cryptography instructions, which are optional: a Raspberry Pi 3 or 4 has only the former.
#include "runtime/arch/extensions.h"
#include "runtime/arch/crc32.h"

#include <arm_acle.h>
#include <arm_neon.h>
#include <string.h>
#include <sys/auxv.h>

#define WITH(feature) __attribute__((target(feature)))

static bool cpu_has(unsigned long capability) { return getauxval(AT_HWCAP) & capability; }

bool arch_has_wide_vectors(void) { return false; }
void arch_choose_code(void) {}

// The state so far, added to the start of the last block, stands for all that came before it.
WITH("crc") static size_t fold(uint32_t state, Bytes data, uint8_t *folded) {
  size_t done = 0;
  for (uint64_t word; data.size - done >= CRC32_FOLDED_SIZE + sizeof word; done += sizeof word) {
    memcpy(&word, data.data + done, sizeof word);
    state = __crc32d(state, word);
  }
  vst1q_u8(folded, vld1q_u8(data.data + done) ^ vreinterpretq_u8_u32((uint32x4_t){state}));
  return done + CRC32_FOLDED_SIZE;
}

size_t crc32_fold(uint32_t state, Bytes data, uint8_t folded[CRC32_FOLDED_SIZE]) {
  return data.size >= 4UL * CRC32_FOLDED_SIZE && cpu_has(HWCAP_CRC32) ? fold(state, data, folded) : 0;
}

static inline uint8x16_t load_swapped_words(const void *address) { return vrev32q_u8(vld1q_u8(address)); }

WITH("sha2") static void sha1_block(uint32_t state[5], const uint8_t *block) {
  static const uint32_t CONSTANTS[] = {0x5A827999, 0x6ED9EBA1, 0x8F1BBCDC, 0xCA62C1D6};
  uint32x4_t abcd = vld1q_u32(state);
  uint32_t e = state[4];
  uint32x4_t words[4];
#pragma unroll
  for (size_t i = 0; i < 20; i++) {
    uint32x4_t *word = &words[i % 4];
    *word = i < 4 ? vreinterpretq_u32_u8(load_swapped_words(block + 16 * i))
                  : vsha1su1q_u32(vsha1su0q_u32(*word, words[(i + 1) % 4], words[(i + 2) % 4]), words[(i + 3) % 4]);
    uint32x4_t input = *word + CONSTANTS[i / 5];
    uint32_t next_e = vsha1h_u32(abcd[0]);
    abcd = i / 5 == 0   ? vsha1cq_u32(abcd, e, input)
           : i / 5 == 2 ? vsha1mq_u32(abcd, e, input)
                        : vsha1pq_u32(abcd, e, input);
    e = next_e;
  }
  vst1q_u32(state, vld1q_u32(state) + abcd);
  state[4] += e;
}

bool arch_sha1_block(uint32_t state[5], const uint8_t *block) {
  if (!cpu_has(HWCAP_SHA1)) return false;
  sha1_block(state, block);
  return true;
}

WITH("sha2") static void sha256_block(uint32_t state[8], const uint8_t *block, const uint32_t constants[64]) {
  uint32x4_t abcd = vld1q_u32(state);
  uint32x4_t efgh = vld1q_u32(state + 4);
  uint32x4_t words[4];
#pragma unroll
  for (size_t i = 0; i < 16; i++) {
    uint32x4_t *word = &words[i % 4];
    *word = i < 4 ? vreinterpretq_u32_u8(load_swapped_words(block + 16 * i))
                  : vsha256su1q_u32(vsha256su0q_u32(*word, words[(i + 1) % 4]), words[(i + 2) % 4], words[(i + 3) % 4]);
    uint32x4_t input = *word + vld1q_u32(constants + 4 * i);
    uint32x4_t next_abcd = vsha256hq_u32(abcd, efgh, input);
    efgh = vsha256h2q_u32(efgh, abcd, input);
    abcd = next_abcd;
  }
  vst1q_u32(state, vld1q_u32(state) + abcd);
  vst1q_u32(state + 4, vld1q_u32(state + 4) + efgh);
}

bool arch_sha256_block(uint32_t state[8], const uint8_t *block, const uint32_t constants[64]) {
  if (!cpu_has(HWCAP_SHA2)) return false;
  sha256_block(state, block, constants);
  return true;
}

WITH("aes")
static inline void aes_block(const uint32_t *keys, size_t rounds, const uint8_t *input, uint8_t *output,
                             bool decrypts) {
  uint8x16_t state = vld1q_u8(input);
  for (size_t round = 1; round < rounds; round++, keys += 4)
    state = decrypts ? vaesimcq_u8(vaesdq_u8(state, load_swapped_words(keys)))
                     : vaesmcq_u8(vaeseq_u8(state, load_swapped_words(keys)));
  state = decrypts ? vaesdq_u8(state, load_swapped_words(keys)) : vaeseq_u8(state, load_swapped_words(keys));
  vst1q_u8(output, state ^ load_swapped_words(keys + 4));
}

WITH("aes")
bool arch_aes_encrypt(const uint32_t *keys, size_t rounds, const uint8_t *input, uint8_t *output, size_t blocks) {
  if (!cpu_has(HWCAP_AES)) return false;
  for (size_t i = 0; i < blocks; i++) aes_block(keys, rounds, input + 16 * i, output + 16 * i, false);
  return true;
}

WITH("aes") bool arch_aes_decrypt(const uint32_t *keys, size_t rounds, const uint8_t *input, uint8_t *output) {
  if (!cpu_has(HWCAP_AES)) return false;
  aes_block(keys, rounds, input, output, true);
  return true;
}

WITH("aes") static inline Bits128 multiply(Bits128 a, Bits128 b) { return vmull_p64((uint64_t)a, (uint64_t)b); }

WITH("aes")
bool arch_carryless_sum(Bits128 first, const uint8_t *blocks, const Bits128 *factors, size_t count, Bits256 *sum) {
  if (!cpu_has(HWCAP_PMULL)) return false;
  Bits128 low = 0, middle = 0, high = 0;
  for (size_t i = 0; i < count; i++, first = 0) {
    uint64_t halves[2];
    memcpy(halves, blocks + 16 * i, sizeof halves);
    Bits128 block = ((Bits128)__builtin_bswap64(halves[0]) << 64 | __builtin_bswap64(halves[1])) ^ first;
    low ^= multiply(block, factors[i]);
    middle ^= multiply(block >> 64, factors[i]) ^ multiply(block, factors[i] >> 64);
    high ^= multiply(block >> 64, factors[i] >> 64);
  }
  *sum = (Bits256){low ^ middle << 64, high ^ middle >> 64};
  return true;
}
