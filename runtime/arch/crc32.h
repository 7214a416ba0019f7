// The part of CRC-32 (the polynomial of zip) that a processor can speed up.
#pragma once

#include "runtime/base/base.h"

enum { CRC32_FOLDED_SIZE = 16 };

// Folds the first bytes of `data`, entered with the shift register `state`, into a block that leaves the same state
// when it is entered with zero. Returns how many bytes that stands for: 0 if they are few or the processor cannot help.
size_t crc32_fold(uint32_t state, Bytes data, uint8_t folded[CRC32_FOLDED_SIZE]);
