// Builds a class's constant pool from the constants of its block.
#include "runtime/archive/decoder.h"

static const uint8_t *bytes_of(const Decoder *decoder, const Definition *definition) {
  return decoder->block->bytes + definition->first;
}

static size_t begin_text(Decoder *decoder) {
  put(&decoder->pool, CONSTANT_UTF8 << 16, 3);
  return decoder->pool.size;
}

static uint16_t end_text(Decoder *decoder, size_t start) {
  write_big_endian(decoder->pool.data + start - 2, decoder->pool.size - start, 2);
  return decoder->count++;
}

static void put_bytes(Buffer *buffer, const void *bytes, size_t size) { memcpy(put_space(buffer, size), bytes, size); }

uint16_t pool_add_text(Decoder *decoder, const char *text, size_t length) {
  size_t start = begin_text(decoder);
  put_bytes(&decoder->pool, text, length);
  return end_text(decoder, start);
}

uint16_t pool_add_class(Decoder *decoder, const char *name, size_t length) {
  put(&decoder->pool, CONSTANT_CLASS << 16 | pool_add_text(decoder, name, length), 3);
  return decoder->count++;
}

uint16_t pool_fixed_text(Decoder *decoder, unsigned which) {
  static const char *const texts[] = {"LineNumberTable", "LocalVariableTable", "Ljava/lang/Object;", "I"};
  if (decoder->text_indices[which]) return decoder->text_indices[which];
  const char *text = which < TEXT_LINES ? attribute_layouts[which].name : texts[which - TEXT_LINES];
  return decoder->text_indices[which] = pool_add_text(decoder, text, strlen(text));
}

static uint16_t add_name(Decoder *decoder, const Definition *name) {
  return pool_add_text(decoder, (const char *)bytes_of(decoder, name), name->second);
}

static uint16_t add_type(Decoder *decoder, const Definition *type) {
  size_t start = begin_text(decoder);
  uint32_t next_class = type->second;
  for (const uint8_t *at = bytes_of(decoder, type); *at; at++) {
    put(&decoder->pool, *at == CLASS_MARK ? 'L' : *at, 1);
    if (*at != CLASS_MARK) continue;
    const Block *block = decoder->block;
    const Definition *class = block_definition(block, POOL_CLASS, block->type_classes.items[next_class++]);
    put_bytes(&decoder->pool, bytes_of(decoder, class), class->second);
  }
  return end_text(decoder, start);
}

static void put_character(Buffer *pool, jchar character) {
  uint32_t last = 0x80 | (character & 0x3F);
  if (character && character < 0x80)
    put(pool, character, 1);
  else if (character < 0x800)
    put(pool, 0xC000 | (character >> 6) << 8 | last, 2);
  else
    put(pool, 0xE08000 | (character >> 12) << 16 | (character >> 6 & 0x3F) << 8 | last, 3);
}

static void put_windowed(Buffer *pool, const uint8_t *at) {
  jchar window = (jchar)(*at++ << 7);
  for (; *at; at++) {
    if (*at == STRING_IN_WINDOW) {
      size_t size = at[1] < 0x80 ? 1 : at[1] < 0xE0 ? 2 : 3;
      put_bytes(pool, at + 1, size);
      at += size;
    } else {
      put_character(pool, *at < 0x80 ? *at : window + *at - 0x80);
    }
  }
}

static void put_table(Buffer *pool, const uint8_t *at) {
  uint32_t size = take_number(&at);
  jchar character = 0;
  for (const uint8_t *end = at + size; at < end;) put_character(pool, character += unzigzag(take_number(&at)));
}

static uint16_t add_string_text(Decoder *decoder, const Definition *string) {
  size_t start = begin_text(decoder);
  const uint8_t *text = bytes_of(decoder, string);
  if (*text == STRING_IN_WINDOW)
    put_windowed(&decoder->pool, text + 1);
  else if (*text == STRING_TABLE)
    put_table(&decoder->pool, decoder->block->bytes + string->second);
  else
    put_bytes(&decoder->pool, text + (*text == STRING_PLAIN), string->second - (*text == STRING_PLAIN));
  return end_text(decoder, start);
}

static void put_pair(Decoder *decoder, Buffer *pool, PoolKind kind, const Definition *parts) {
  const PoolShape *shape = &pool_shapes[kind];
  uint16_t first = shape->first == POOL_NONE ? parts->number : pool_index(decoder, shape->first, parts->first);
  uint16_t second = pool_index(decoder, shape->second, parts->second);
  switch (kind) {
  case POOL_FIELD_HANDLE:
  case POOL_METHOD_HANDLE: put(pool, CONSTANT_METHOD_HANDLE << 8 | first, 2); break;
  case POOL_METHOD_TYPE: put(pool, CONSTANT_METHOD_TYPE, 1); break;
  case POOL_CALL_SITE: put(pool, CONSTANT_INVOKE_DYNAMIC << 16 | first, 3); break;
  case POOL_METHOD: put(pool, (parts->number ? CONSTANT_INTERFACE_METHOD : CONSTANT_METHOD) << 16 | first, 3); break;
  case POOL_FIELD: put(pool, CONSTANT_FIELD << 16 | first, 3); break;
  default: put(pool, CONSTANT_NAME_AND_TYPE << 16 | first, 3);
  }
  put(pool, second, 2);
}

// Adds what the constant refers to first. Returns its index, which `count` has before and is past afterwards.
static uint16_t add_constant(Decoder *decoder, Buffer *pool, uint32_t *count, PoolKind kind, uint32_t number) {
  const Definition *definition = block_definition(decoder->block, kind, number);
  switch (kind) {
  case POOL_NAME: return add_name(decoder, definition);
  case POOL_TYPE: return add_type(decoder, definition);
  case POOL_CLASS: put(pool, CONSTANT_CLASS << 16 | add_name(decoder, definition), 3); break;
  case POOL_STRING: put(pool, CONSTANT_STRING << 16 | add_string_text(decoder, definition), 3); break;
  case POOL_NUMBER:
    put_bytes(pool, bytes_of(decoder, definition), definition->second);
    if (definition->second > 5) return (*count += 2) - 2;
    break;
  default: put_pair(decoder, pool, kind, definition);
  }
  return (*count)++;
}

uint16_t pool_index(Decoder *decoder, PoolKind kind, uint32_t number) {
  uint16_t *index = &decoder->indices[decoder->block->first_constant[kind] + number];
  if (!*index) *index = add_constant(decoder, &decoder->pool, &decoder->count, kind, number);
  return *index;
}

uint8_t pool_low_index(Decoder *decoder, PoolKind kind, uint32_t number) {
  uint32_t constant = decoder->block->first_constant[kind] + number;
  uint16_t *index = &decoder->low_indices[constant];
  if (!*index) *index = add_constant(decoder, &decoder->low_pool, &decoder->low_count, kind, number);
  if (!decoder->indices[constant]) decoder->indices[constant] = *index;
  return (uint8_t)*index;
}
