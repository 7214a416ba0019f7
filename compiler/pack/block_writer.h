// Fills the streams and the constant pool of one block of a pack. See runtime/archive/pack_format.h.
#pragma once

#include "compiler/image/address_map.h"
#include "runtime/archive/pack_format.h"
#include "runtime/base/buffer.h"
#include "runtime/base/map.h"
#include "runtime/classfile/classfile.h"

typedef struct BlockConstant {
  PoolKind kind;
  uint32_t serial;    // From 1, in order of creation.
  uint32_t reference; // 0 until it is used.
  uint32_t loaded_by; // One more than the last entry whose ldc loaded it.
  uint32_t number;    // The parts of a kind with a PoolShape.
  struct BlockConstant *first, *second;
  Bytes bytes; // Of text and numbers.
} BlockConstant;

typedef struct {
  Arena arena;
  Buffer streams[STREAM_COUNT];
  uint32_t last_named[STREAM_COUNT];
  Map texts[POOL_KIND_COUNT];
  AddressMap serials; // By kind and parts.
  VECTOR(BlockConstant *) constants;
  VECTOR(BlockConstant *) used[POOL_KIND_COUNT]; // By their numbers.
  uint32_t entry_count;                          // Of those that have been begun.
  Place run_start;
} BlockWriter;

// The keys are those of all the entries, in order.
BlockWriter *block_writer_new(const char *const *keys, uint32_t count);
void block_begin_entry(BlockWriter *writer, EntryForm form);
// Frees the writer. Returns the zstd frame, in C memory, and sets the size that it unpacks to.
Bytes block_writer_finish(BlockWriter *writer, int level, uint32_t *size);

void write_number(BlockWriter *writer, Stream stream, uint32_t value);
static inline void write_signed(BlockWriter *writer, Stream stream, int32_t value) {
  write_number(writer, stream, zigzag(value));
}
static inline void write_byte(BlockWriter *writer, Stream stream, uint8_t value) {
  buffer_append(&writer->streams[stream], &value, 1);
}
void write_reference(BlockWriter *writer, Stream stream, BlockConstant *constant);

BlockConstant *block_text(BlockWriter *writer, PoolKind kind, const char *text);
BlockConstant *block_member(BlockWriter *writer, const char *name, const char *descriptor);
BlockConstant *block_method(BlockWriter *writer, const char *owner, const char *name, const char *descriptor);
// Any constant of the file that is neither text nor dynamic.
BlockConstant *block_constant(BlockWriter *writer, const ClassFile *file, uint16_t index);
