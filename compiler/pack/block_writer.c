#include "compiler/pack/block_writer.h"

#include "runtime/classfile/descriptor.h"

#include <stdlib.h>
#include <zstd.h>

enum {
  RUN_SIZE = 2048,      // Of the entries' streams. A start costs some 20 bytes, and a read decodes from the last one.
  SHORTEST_TABLE = 120, // In characters.
  SHORTEST_OWN_CODE = 400, // Of a stream that repays entropy tables of its own.
};

void write_number(BlockWriter *writer, Stream stream, uint32_t value) {
  append_number(&writer->streams[stream], value);
}

static void use_constant(BlockWriter *writer, BlockConstant *constant) {
  VECTOR_PUSH(&writer->used[constant->kind], constant);
  constant->reference = writer->used[constant->kind].count;
}

void write_reference(BlockWriter *writer, Stream stream, BlockConstant *constant) {
  uint32_t value = constant->reference;
  if (!value) {
    use_constant(writer, constant);
  } else if (stream_is_relative(stream)) {
    value = zigzag((int32_t)(constant->reference - 1 - writer->last_named[stream])) + 1;
    writer->last_named[stream] = constant->reference - 1;
  }
  write_number(writer, stream, value);
}

static BlockConstant *new_constant(BlockWriter *writer, BlockConstant constant) {
  constant.serial = writer->constants.count + 1;
  VECTOR_PUSH(&writer->constants, arena_copy(&writer->arena, &constant, sizeof constant));
  return writer->constants.items[constant.serial - 1];
}

BlockConstant *block_text(BlockWriter *writer, PoolKind kind, const char *text) {
  BlockConstant *constant = map_get(&writer->texts[kind], text);
  if (constant) return constant;
  text = arena_text(&writer->arena, text);
  constant = new_constant(writer, (BlockConstant){.kind = kind, .bytes = {(const uint8_t *)text, strlen(text)}});
  map_put(&writer->texts[kind], text, constant);
  return constant;
}

static BlockConstant *of_parts(BlockWriter *writer, PoolKind kind, uint16_t number, BlockConstant *first,
                               BlockConstant *second) {
  const void *key = (const void *)((uint64_t)kind << 60 | (uint64_t)number << 44 |
                                   (uint64_t)(first ? first->serial : 0) << 22 | second->serial);
  uint32_t serial = address_map_get(&writer->serials, key);
  if (serial) return writer->constants.items[serial - 1];
  BlockConstant *constant =
      new_constant(writer, (BlockConstant){.kind = kind, .number = number, .first = first, .second = second});
  address_map_put(&writer->serials, key, constant->serial);
  return constant;
}

BlockConstant *block_member(BlockWriter *writer, const char *name, const char *descriptor) {
  BlockConstant *first = block_text(writer, POOL_NAME, name);
  return of_parts(writer, POOL_MEMBER, 0, first, block_text(writer, POOL_TYPE, descriptor));
}

BlockConstant *block_method(BlockWriter *writer, const char *owner, const char *name, const char *descriptor) {
  BlockConstant *first = block_text(writer, POOL_CLASS, owner);
  return of_parts(writer, POOL_METHOD, 0, first, block_member(writer, name, descriptor));
}

static BlockConstant *of_number(BlockWriter *writer, const Constant *number) {
  bool is_wide = number->tag == CONSTANT_LONG || number->tag == CONSTANT_DOUBLE;
  uint64_t bits = is_wide ? (uint64_t)number->number.j : (uint64_t)number->number.i << 32;
  BlockConstant *constant =
      block_text(writer, POOL_NUMBER, arena_format(&writer->arena, "%d %llx", number->tag, (unsigned long long)bits));
  uint8_t bytes[9] = {number->tag};
  memcpy(bytes + 1, &(uint64_t){__builtin_bswap64(bits)}, sizeof bits);
  constant->bytes = (Bytes){arena_copy(&writer->arena, bytes, sizeof bytes), is_wide ? 9 : 5};
  return constant;
}

static BlockConstant *of_reference(BlockWriter *writer, const ClassFile *file, uint16_t index) {
  const Constant *constant = &file->constants[index];
  BlockConstant *owner = block_constant(writer, file, constant->first);
  unsigned count =
      constant->tag == CONSTANT_INTERFACE_METHOD ? 1 + descriptor_parameter_slots(constant_descriptor(file, index)) : 0;
  return of_parts(writer, constant->tag == CONSTANT_FIELD ? POOL_FIELD : POOL_METHOD, count, owner,
                  block_constant(writer, file, constant->second));
}

BlockConstant *block_constant(BlockWriter *writer, const ClassFile *file, uint16_t index) {
  const Constant *constant = &file->constants[index];
  switch (constant->tag) {
  case CONSTANT_CLASS: return block_text(writer, POOL_CLASS, constant_text(file, index));
  case CONSTANT_STRING: return block_text(writer, POOL_STRING, constant_text(file, index));
  case CONSTANT_NAME_AND_TYPE:
    return block_member(writer, constant_utf8(file, constant->first), constant_utf8(file, constant->second));
  case CONSTANT_FIELD ... CONSTANT_INTERFACE_METHOD: return of_reference(writer, file, index);
  case CONSTANT_METHOD_TYPE:
    return of_parts(writer, POOL_METHOD_TYPE, 0, NULL, block_text(writer, POOL_TYPE, constant_text(file, index)));
  case CONSTANT_METHOD_HANDLE:
    return of_parts(writer, constant->first <= REF_PUT_STATIC ? POOL_FIELD_HANDLE : POOL_METHOD_HANDLE, constant->first,
                    NULL, block_constant(writer, file, constant->second));
  case CONSTANT_INVOKE_DYNAMIC:
    return of_parts(writer, POOL_CALL_SITE, constant->first, NULL, block_constant(writer, file, constant->second));
  default: return of_number(writer, constant);
  }
}

BlockWriter *block_writer_new(const char *const *keys, uint32_t count) {
  BlockWriter *writer = must_allocate(sizeof *writer);
  for (uint32_t i = 0; i < count; i++) use_constant(writer, block_text(writer, POOL_CLASS, keys[i]));
  return writer;
}

void block_begin_entry(BlockWriter *writer, EntryForm form) {
  Place place, *start = &writer->run_start;
  size_t run_size = 0;
  memset(writer->last_named, 0, sizeof writer->last_named);
  for (Stream i = 0; i < ENTRY_STREAM_COUNT; i++)
    run_size += (place.offsets[i] = writer->streams[i].size) - start->offsets[i];
  for (PoolKind i = 0; i < POOL_KIND_COUNT; i++) place.used[i] = writer->used[i].count;
  bool starts_run = !writer->entry_count++ || run_size >= RUN_SIZE;
  write_byte(writer, STREAM_DIRECTORY, starts_run ? form | FORM_STARTS_RUN : form);
  if (!starts_run) return;
  for (Stream i = 0; i < ENTRY_STREAM_COUNT; i++)
    write_number(writer, STREAM_DIRECTORY, place.offsets[i] - start->offsets[i]);
  for (PoolKind i = 0; i < POOL_KIND_COUNT; i++) write_number(writer, STREAM_DIRECTORY, place.used[i] - start->used[i]);
  *start = place;
}

static void define_parts(BlockWriter *writer, const BlockConstant *constant) {
  const PoolShape *shape = &pool_shapes[constant->kind];
  if (shape->has_number) write_number(writer, STREAM_SMALL_PARTS, constant->number);
  if (constant->first) write_reference(writer, shape->first_stream, constant->first);
  write_reference(writer, shape->second_stream, constant->second);
}

// Any text comes back whole, however this divides it: a type variable can look like the start of a class.
static void define_type(BlockWriter *writer, const char *text) {
  for (; *text; text++) {
    size_t length = *text == 'L' ? strcspn(text + 1, ";<:") : 0;
    bool is_class = length && memchr(text + 1, '/', length);
    write_byte(writer, STREAM_TYPES, is_class ? CLASS_MARK : *text);
    if (!is_class) continue;
    write_reference(writer, STREAM_TYPE_CLASSES,
                    block_text(writer, POOL_CLASS, arena_copy(&writer->arena, text + 1, length)));
    text += length;
  }
  write_byte(writer, STREAM_TYPES, 0);
}

static jchar take_character(const uint8_t **text) {
  const uint8_t *at = *text;
  *text += *at < 0x80 ? 1 : *at < 0xE0 ? 2 : 3;
  if (*at < 0x80) return *at;
  return *at < 0xE0 ? (*at & 0x1F) << 6 | (at[1] & 0x3F) : *at << 12 | (at[1] & 0x3F) << 6 | (at[2] & 0x3F);
}

static void define_table(BlockWriter *writer, const uint8_t *text) {
  Buffer table = {0};
  for (jchar last = 0; *text;) {
    jchar character = take_character(&text);
    append_number(&table, zigzag((int16_t)(character - last)));
    last = character;
  }
  write_byte(writer, STREAM_STRINGS, STRING_TABLE);
  write_number(writer, STREAM_TABLES, table.size);
  buffer_append(&writer->streams[STREAM_TABLES], table.data, table.size);
  free(table.data);
}

static void define_in_window(BlockWriter *writer, const uint8_t *text, uint8_t window) {
  write_byte(writer, STREAM_STRINGS, STRING_IN_WINDOW);
  write_byte(writer, STREAM_STRINGS, window);
  while (*text) {
    const uint8_t *start = text;
    jchar character = take_character(&text);
    if (character >> 7 == window) {
      write_byte(writer, STREAM_STRINGS, 0x80 | character);
      continue;
    }
    if (character <= STRING_IN_WINDOW || character >= 0x80) write_byte(writer, STREAM_STRINGS, STRING_IN_WINDOW);
    buffer_append(&writer->streams[STREAM_STRINGS], start, text - start);
  }
}

// Long strings without spaces are the tables of charsets. Other text outside ASCII is mostly in one small alphabet.
static void define_string(BlockWriter *writer, Bytes text) {
  enum { FIRST_WINDOW = 0x380 >> 7, WINDOW_LIMIT = 0x2000 >> 7 }; // From Greek to the general punctuation.
  size_t length = 0, outside_ascii = 0, in_window = 0, spaces = 0;
  unsigned window = 0;
  for (const uint8_t *at = text.data; *at; length++) {
    jchar character = take_character(&at);
    if (!window && character >> 7 >= FIRST_WINDOW && character >> 7 < WINDOW_LIMIT) window = character >> 7;
    outside_ascii += character >= 0x80;
    in_window += window && character >> 7 == window;
    spaces += character == ' ';
  }
  if (length >= SHORTEST_TABLE && outside_ascii > length / 3 && spaces < length / 32) {
    define_table(writer, text.data);
  } else if (in_window > outside_ascii / 2) {
    define_in_window(writer, text.data, window);
  } else {
    if (text.size && *text.data <= STRING_PLAIN) write_byte(writer, STREAM_STRINGS, STRING_PLAIN);
    buffer_append(&writer->streams[STREAM_STRINGS], text.data, text.size);
  }
  write_byte(writer, STREAM_STRINGS, 0);
}

static void define(BlockWriter *writer, const BlockConstant *constant) {
  Bytes bytes = constant->bytes;
  switch (constant->kind) {
  case POOL_TYPE: define_type(writer, (const char *)bytes.data); break;
  case POOL_CLASS: buffer_append(&writer->streams[STREAM_CLASSES], bytes.data, bytes.size + 1); break;
  case POOL_NAME: buffer_append(&writer->streams[STREAM_NAMES], bytes.data, bytes.size + 1); break;
  case POOL_STRING: define_string(writer, bytes); break;
  case POOL_NUMBER: buffer_append(&writer->streams[STREAM_NUMBERS], bytes.data, bytes.size); break;
  default: define_parts(writer, constant);
  }
}

static BlockHeader define_constants(BlockWriter *writer) {
  BlockHeader header = {.entry_count = writer->entry_count};
  for (PoolKind kind = 0; kind < POOL_KIND_COUNT; kind++) header.used_by_entries[kind] = writer->used[kind].count;
  for (PoolKind kind = 0; kind < POOL_KIND_COUNT; kind++) {
    VECTOR_EACH (constant, &writer->used[kind]) define(writer, *constant);
    header.constant_counts[kind] = writer->used[kind].count;
  }
  for (Stream stream = 0; stream < STREAM_COUNT; stream++) header.stream_sizes[stream] = writer->streams[stream].size;
  return header;
}

static void compress(ZSTD_CCtx *context, ZSTD_outBuffer *output, Bytes bytes, ZSTD_EndDirective directive) {
  ZSTD_inBuffer input = {bytes.data, bytes.size, 0};
  for (size_t left = 1; directive == ZSTD_e_continue ? input.pos < input.size : left;) {
    left = ZSTD_compressStream2(context, output, &input, directive);
    if (ZSTD_isError(left)) fatal("cannot compress: %s", ZSTD_getErrorName(left));
  }
}

static void block_writer_free(BlockWriter *writer) {
  for (Stream stream = 0; stream < STREAM_COUNT; stream++) free(writer->streams[stream].data);
  for (PoolKind kind = 0; kind < POOL_KIND_COUNT; kind++) {
    map_free(&writer->texts[kind]);
    free(writer->used[kind].items);
  }
  address_map_free(&writer->serials);
  free(writer->constants.items);
  arena_free(&writer->arena);
  free(writer);
}

// A flush makes zstd choose new codes, which then suit one stream.
Bytes block_writer_finish(BlockWriter *writer, int level, uint32_t *size) {
  BlockHeader header = define_constants(writer);
  *size = sizeof header;
  for (Stream stream = 0; stream < STREAM_COUNT; stream++) *size += header.stream_sizes[stream];
  size_t capacity = ZSTD_compressBound(*size) + 64 * STREAM_COUNT;
  ZSTD_outBuffer output = {must_reallocate(NULL, capacity), capacity, 0};
  ZSTD_CCtx *context = ZSTD_createCCtx();
  if (!context) fatal("out of memory");
  ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setPledgedSrcSize(context, *size);
  compress(context, &output, (Bytes){(const uint8_t *)&header, sizeof header}, ZSTD_e_continue);
  for (Stream stream = 0; stream < STREAM_COUNT; stream++) {
    Bytes bytes = buffer_bytes(&writer->streams[stream]);
    compress(context, &output, bytes, bytes.size >= SHORTEST_OWN_CODE ? ZSTD_e_flush : ZSTD_e_continue);
  }
  compress(context, &output, (Bytes){0}, ZSTD_e_end);
  ZSTD_freeCCtx(context);
  block_writer_free(writer);
  return (Bytes){must_reallocate(output.dst, output.pos), output.pos};
}
