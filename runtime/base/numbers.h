// Numbers that take as few bytes as they need: 7 bits a byte, low bits first.
#pragma once

#include "runtime/base/buffer.h"

static inline void append_number(Buffer *buffer, uint32_t value) {
  for (; value >= 0x80; value >>= 7) buffer_append(buffer, &(uint8_t){(uint8_t)value | 0x80}, 1);
  buffer_append(buffer, &(uint8_t){(uint8_t)value}, 1);
}

static inline uint32_t take_number(const uint8_t **at) {
  uint32_t value = *(*at)++;
  if (LIKELY(value < 0x80)) return value;
  value &= 0x7F;
  for (unsigned shift = 7;; shift += 7) {
    uint8_t byte = *(*at)++;
    value |= (uint32_t)(byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
}

// These keep small negative numbers short.
static inline uint32_t zigzag(int32_t value) { return (uint32_t)value << 1 ^ (uint32_t)(value >> 31); }
static inline int32_t unzigzag(uint32_t value) { return (int32_t)(value >> 1 ^ -(value & 1)); }
