// Unpacks a block, and finds its constants and the places where decoding can start.
#include "runtime/archive/block.h"

#include "runtime/classfile/classfile.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

typedef struct {
  Block *block;
  Cursor cursor;
} Indexer;

static void index_entries(Indexer *indexer) {
  Block *block = indexer->block;
  const uint8_t **at = &indexer->cursor.at[STREAM_DIRECTORY];
  Place place = {0};
  for (uint32_t entry = 0; entry < block->entry_count; entry++) {
    uint8_t form = *(*at)++;
    block->forms[entry] = form & ~FORM_STARTS_RUN;
    if (!(form & FORM_STARTS_RUN)) continue;
    for (size_t i = 0; i < COUNT_OF(place.offsets); i++) place.offsets[i] += take_number(at);
    for (size_t i = 0; i < COUNT_OF(place.used); i++) place.used[i] += take_number(at);
    VECTOR_PUSH(&block->runs, (Run){place, entry});
  }
}

static Definition take_parts(Indexer *indexer, const PoolShape *shape) {
  Definition parts = {0};
  if (shape->has_number) parts.number = take_number(&indexer->cursor.at[STREAM_SMALL_PARTS]);
  if (shape->first != POOL_NONE) parts.first = take_reference(&indexer->cursor, shape->first_stream, shape->first);
  parts.second = take_reference(&indexer->cursor, shape->second_stream, shape->second);
  return parts;
}

static Definition take_text(Indexer *indexer, Stream stream) {
  const uint8_t *text = indexer->cursor.at[stream];
  size_t length = strlen((const char *)text);
  indexer->cursor.at[stream] += length + 1;
  return (Definition){.first = text - indexer->block->bytes, .second = length};
}

static Definition take_type(Indexer *indexer) {
  Block *block = indexer->block;
  const uint8_t *at = indexer->cursor.at[STREAM_TYPES];
  Definition type = {.first = at - block->bytes, .second = block->type_classes.count};
  for (; *at; at++)
    if (*at == CLASS_MARK)
      VECTOR_PUSH(&block->type_classes, take_reference(&indexer->cursor, STREAM_TYPE_CLASSES, POOL_CLASS));
  indexer->cursor.at[STREAM_TYPES] = at + 1;
  return type;
}

static Definition take_string(Indexer *indexer) {
  Definition string = take_text(indexer, STREAM_STRINGS);
  if (indexer->block->bytes[string.first] != STRING_TABLE) return string;
  string.second = indexer->cursor.at[STREAM_TABLES] - indexer->block->bytes;
  uint32_t size = take_number(&indexer->cursor.at[STREAM_TABLES]);
  indexer->cursor.at[STREAM_TABLES] += size;
  return string;
}

static Definition take_numeric(Indexer *indexer) {
  const uint8_t *at = indexer->cursor.at[STREAM_NUMBERS];
  uint32_t size = *at == CONSTANT_LONG || *at == CONSTANT_DOUBLE ? 9 : 5;
  indexer->cursor.at[STREAM_NUMBERS] += size;
  return (Definition){.first = at - indexer->block->bytes, .second = size};
}

static Definition take_definition(Indexer *indexer, PoolKind kind) {
  switch (kind) {
  case POOL_TYPE: return take_type(indexer);
  case POOL_CLASS: return take_text(indexer, STREAM_CLASSES);
  case POOL_NAME: return take_text(indexer, STREAM_NAMES);
  case POOL_STRING: return take_string(indexer);
  case POOL_NUMBER: return take_numeric(indexer);
  default: return take_parts(indexer, &pool_shapes[kind]);
  }
}

static void index_constants(Indexer *indexer, const BlockHeader *header) {
  Block *block = indexer->block;
  for (PoolKind kind = 0; kind < POOL_KIND_COUNT; kind++) {
    block->first_constant[kind] = block->constant_count;
    block->constant_count += header->constant_counts[kind];
    indexer->cursor.used[kind] = header->used_by_entries[kind];
  }
  Definition *next = block->definitions = must_reallocate(NULL, block->constant_count * sizeof(Definition));
  for (PoolKind kind = 0; kind < POOL_KIND_COUNT; kind++)
    for (uint32_t i = 0; i < header->constant_counts[kind]; i++) *next++ = take_definition(indexer, kind);
}

static const uint8_t *decompress(const PackHeader *pack, const PackBlock *packed) {
  static ZSTD_DCtx *context;
  if (!context && !(context = ZSTD_createDCtx())) fatal("out of native memory");
  uint8_t *bytes = must_reallocate(NULL, packed->size);
  size_t result =
      ZSTD_decompressDCtx(context, bytes, packed->size, (const char *)pack + packed->position, packed->packed_size);
  if (ZSTD_isError(result)) fatal("this executable is damaged: %s", ZSTD_getErrorName(result));
  return bytes;
}

Block *block_unpack(const PackHeader *pack, const PackBlock *packed) {
  const uint8_t *bytes = decompress(pack, packed);
  const BlockHeader *header = (const BlockHeader *)bytes;
  Block *block = must_allocate(sizeof *block + header->entry_count);
  *block =
      (Block){.packed = packed, .bytes = bytes, .entry_count = header->entry_count, .forms = (EntryForm *)(block + 1)};
  Indexer indexer = {.block = block};
  bytes += sizeof *header;
  for (Stream stream = 0; stream < STREAM_COUNT; bytes += header->stream_sizes[stream++])
    block->streams[stream] = indexer.cursor.at[stream] = bytes;
  index_entries(&indexer);
  index_constants(&indexer, header);
  return block;
}

void block_free(Block *block) {
  if (!block) return;
  free((void *)block->bytes);
  free(block->definitions);
  free(block->type_classes.items);
  free(block->runs.items);
  free(block);
}
