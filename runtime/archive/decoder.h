// The parts of the decoder that turns an entry of a block back into a class file.
#pragma once

#include "runtime/archive/block.h"
#include "runtime/base/buffer.h"
#include "runtime/classfile/classfile.h"

// A place in the code that gets the distance from `origin` to a label.
typedef struct {
  uint32_t offset, origin, label, size;
} LabelUse;

typedef struct {
  const Block *block;
  Cursor cursor;

  // The operand of ldc has one byte, so the pool starts with slots that are kept for what it loads.
  Buffer low_pool, pool, body;
  uint32_t low_count, count;
  uint16_t *indices, *low_indices; // By the block's constants: where the class's pool has them, or 0.
  uint16_t text_indices[ATTRIBUTE_LAYOUT_COUNT + 4];
  uint32_t entry;
  int32_t line;

  // Of the method in hand.
  VECTOR(uint32_t) instructions;
  VECTOR(uint32_t) labels;
  VECTOR(LabelUse) label_uses;
  Buffer lines;
} Decoder;

static inline uint8_t *put_space(Buffer *buffer, size_t size) {
  if (UNLIKELY(buffer->size + size > buffer->capacity)) {
    buffer->capacity = 2 * (buffer->size + size);
    buffer->data = must_reallocate(buffer->data, buffer->capacity);
  }
  buffer->size += size;
  return buffer->data + buffer->size - size;
}

static inline void put(Buffer *buffer, uint32_t value, size_t size) {
  write_big_endian(put_space(buffer, size), value, size);
}

static inline uint32_t take(Decoder *decoder, Stream stream) { return take_number(&decoder->cursor.at[stream]); }

static inline uint32_t take_constant(Decoder *decoder, Stream stream, PoolKind kind) {
  return take_reference(&decoder->cursor, stream, kind);
}

// The index of one of the block's constants in the class's pool, to which it is added at its first use.
uint16_t pool_index(Decoder *decoder, PoolKind kind, uint32_t number);
uint8_t pool_low_index(Decoder *decoder, PoolKind kind, uint32_t number);
uint16_t pool_add_text(Decoder *decoder, const char *text, size_t length);
uint16_t pool_add_class(Decoder *decoder, const char *name, size_t length);

// Texts that no block holds. Those before these are the names of `attribute_layouts`.
typedef enum { TEXT_LINES = ATTRIBUTE_LAYOUT_COUNT, TEXT_VARIABLES, TEXT_OBJECT_TYPE, TEXT_INT_TYPE } FixedText;
uint16_t pool_fixed_text(Decoder *decoder, unsigned which);

// The body of a Code attribute.
void decode_code(Decoder *decoder);
