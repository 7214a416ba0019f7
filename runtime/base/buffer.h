// A growable run of bytes in C memory, empty when zeroed. Free `data`.
#pragma once

#include "runtime/base/base.h"

#include <string.h>

typedef struct {
  uint8_t *data;
  size_t size, capacity;
} Buffer;

// Appends `size` bytes, which are zeroes if `data` is null. Returns their offset.
static inline uint32_t buffer_append(Buffer *buffer, const void *data, size_t size) {
  if (!buffer->data || buffer->size + size > buffer->capacity) {
    buffer->capacity = 2 * (buffer->size + size);
    buffer->data = must_reallocate(buffer->data, buffer->capacity);
  }
  if (data)
    memcpy(buffer->data + buffer->size, data, size);
  else
    memset(buffer->data + buffer->size, 0, size);
  buffer->size += size;
  return (uint32_t)(buffer->size - size);
}

static inline void buffer_align(Buffer *buffer, size_t alignment) {
  buffer_append(buffer, NULL, align_up(buffer->size, alignment) - buffer->size);
}

static inline Bytes buffer_bytes(const Buffer *buffer) { return (Bytes){buffer->data, buffer->size}; }
