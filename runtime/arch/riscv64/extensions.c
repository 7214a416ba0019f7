// RV64GC has no instructions for any of these.
#include "runtime/arch/extensions.h"
#include "runtime/arch/crc32.h"

bool arch_has_wide_vectors(void) { return false; }
void arch_choose_code(void) {}
bool arch_sha1_block(uint32_t[5], const uint8_t *) { return false; }
bool arch_sha256_block(uint32_t[8], const uint8_t *, const uint32_t[64]) { return false; }
bool arch_aes_encrypt(const uint32_t *, size_t, const uint8_t *, uint8_t *, size_t) { return false; }
bool arch_aes_decrypt(const uint32_t *, size_t, const uint8_t *, uint8_t *) { return false; }
bool arch_carryless_sum(Bits128, const uint8_t *, const Bits128 *, size_t, Bits256 *) { return false; }
size_t crc32_fold(uint32_t, Bytes, uint8_t[CRC32_FOLDED_SIZE]) { return 0; }
