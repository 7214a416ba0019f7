// Instructions that only some CPUs of an architecture have.
#pragma once

#include "runtime/base/base.h"

// A function with this attribute may run only where arch_has_wide_vectors says so.
#ifdef __x86_64__
#define WIDE_VECTORS __attribute__((target("avx2")))
#else
#define WIDE_VECTORS
#endif
bool arch_has_wide_vectors(void);

// A compiled method with vectorised loops has a second version for newer CPUs, which it takes if this is set.
extern bool arch_runs_wide_code;
void arch_choose_code(void);

// Each of these returns false, having done nothing, on a CPU that has no instructions for it.

// One block of 64 bytes.
bool arch_sha1_block(uint32_t state[5], const uint8_t *block);
bool arch_sha256_block(uint32_t state[8], const uint8_t *block, const uint32_t constants[64]);

// AES on blocks of 16 bytes. `keys` has four words for each round and four more, in the order in which they are used.
// A word's highest byte comes first in the block. Decryption is by the equivalent inverse cipher.
bool arch_aes_encrypt(const uint32_t *keys, size_t rounds, const uint8_t *input, uint8_t *output, size_t blocks);
bool arch_aes_decrypt(const uint32_t *keys, size_t rounds, const uint8_t *input, uint8_t *output);

typedef unsigned __int128 Bits128;
typedef struct {
  Bits128 low, high;
} Bits256;

// The sum of the carry-less products of big-endian blocks and their factors, with `first` added to the first block.
bool arch_carryless_sum(Bits128 first, const uint8_t *blocks, const Bits128 *factors, size_t count, Bits256 *sum);
