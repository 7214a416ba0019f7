// The part of the digests that other C code uses.
#pragma once

#include <stdint.h>

// Compresses 64 bytes into the state.
void sha1_add_block(uint32_t state[5], const uint8_t *block);
