// Rebuilds a class file from the streams of its block.
#include "runtime/archive/decoder.h"

static uint32_t copy_number(Decoder *decoder, size_t size) {
  uint32_t value = take(decoder, STREAM_STRUCTURE);
  put(&decoder->body, value, size);
  return value;
}

static uint32_t put_mentioned(Decoder *decoder, PoolKind kind) {
  uint32_t number = take_constant(decoder, STREAM_MENTIONED, kind);
  put(&decoder->body, pool_index(decoder, kind, number), 2);
  return number;
}

static void put_layout(Decoder *decoder, const char *layout);

static void put_attributes(Decoder *decoder) {
  Buffer *body = &decoder->body;
  uint32_t count = copy_number(decoder, 2);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t which = take(decoder, STREAM_STRUCTURE);
    put(body, pool_fixed_text(decoder, which), 2);
    put_space(body, 4);
    size_t start = body->size;
    put_layout(decoder, attribute_layouts[which].layout);
    write_big_endian(body->data + start - 4, body->size - start, 4);
  }
}

// The low bit of the flags says that the class's name is that of its outer class, a '$' and its simple name.
static void put_inner_class(Decoder *decoder) {
  const Block *block = decoder->block;
  const char *name = block_key(block, put_mentioned(decoder, POOL_CLASS));
  uint32_t flags = take(decoder, STREAM_STRUCTURE);
  if (flags & 1) {
    const char *simple = strrchr(name, '$') + 1, *own = block_key(block, decoder->entry);
    size_t length = simple - 1 - name;
    bool is_own = strncmp(own, name, length) == 0 && !own[length];
    put(&decoder->body,
        is_own ? pool_index(decoder, POOL_CLASS, decoder->entry) : pool_add_class(decoder, name, length), 2);
    put(&decoder->body, pool_add_text(decoder, simple, strlen(simple)), 2);
  } else {
    put_layout(decoder, INNER_CLASS_LAYOUT);
  }
  put(&decoder->body, flags >> 1, 2);
}

static void put_layout(Decoder *decoder, const char *layout) {
  for (; *layout; layout++) {
    switch (*layout) {
    case '+':
    case '*':
      for (uint32_t count = copy_number(decoder, *layout == '+' ? 1 : 2); count--;) put_layout(decoder, layout + 1);
      return;
    case '?':
      if (take(decoder, STREAM_STRUCTURE)) break;
      put(&decoder->body, 0, 2);
      layout++;
      break;
    case 'n': copy_number(decoder, 2); break;
    case 'K': put_mentioned(decoder, take(decoder, STREAM_STRUCTURE)); break;
    case 'A': put_attributes(decoder); break;
    case 'v': put_layout(decoder, element_layout(copy_number(decoder, 1))); break;
    case 'I': put_inner_class(decoder); break;
    case 'X': decode_code(decoder); break;
    default: put_mentioned(decoder, layout_kind(*layout));
    }
  }
}

static void put_members(Decoder *decoder) {
  for (uint32_t count = copy_number(decoder, 2); count--;) {
    copy_number(decoder, 2);
    const Definition *member =
        block_definition(decoder->block, POOL_MEMBER, take_constant(decoder, STREAM_DECLARED, POOL_MEMBER));
    put(&decoder->body, pool_index(decoder, POOL_NAME, member->first), 2);
    put(&decoder->body, pool_index(decoder, POOL_TYPE, member->second), 2);
    put_attributes(decoder);
  }
}

static void begin_class(Decoder *decoder) {
  static Buffer indices;
  size_t size = 2 * sizeof(uint16_t) * decoder->block->constant_count;
  indices.size = decoder->low_pool.size = decoder->pool.size = decoder->body.size = 0;
  decoder->indices = memset(put_space(&indices, size), 0, size);
  decoder->low_indices = decoder->indices + decoder->block->constant_count;
  memset(decoder->text_indices, 0, sizeof decoder->text_indices);
  memset(decoder->cursor.last_named, 0, sizeof decoder->cursor.last_named);
  decoder->line = 0;
  decoder->low_count = 1;
  decoder->count = 1 + take(decoder, STREAM_STRUCTURE);
}

// Leaves the file in `low_pool`, `pool` and `body`.
static void decode_class(Decoder *decoder) {
  begin_class(decoder);
  put(&decoder->low_pool, CLASSFILE_MAGIC, 4);
  put(&decoder->low_pool, take(decoder, STREAM_STRUCTURE), 4);
  put_space(&decoder->low_pool, 2);
  copy_number(decoder, 2);
  put(&decoder->body, pool_index(decoder, POOL_CLASS, decoder->entry), 2);
  put_layout(decoder, "?C*C");
  put_members(decoder);
  put_members(decoder);
  put_attributes(decoder);
  write_big_endian(decoder->low_pool.data + 8, decoder->count, 2);
}

static Bytes take_file(Decoder *decoder) {
  Bytes file = {decoder->cursor.at[STREAM_FILES], take(decoder, STREAM_STRUCTURE)};
  decoder->cursor.at[STREAM_FILES] += file.size;
  return file;
}

static void seek(Decoder *decoder, const Block *block, uint32_t entry) {
  const Run *run = &block->runs.items[block->runs.count - 1];
  while (run->first_entry > entry) run--;
  decoder->block = block;
  for (Stream stream = 0; stream < ENTRY_STREAM_COUNT; stream++)
    decoder->cursor.at[stream] = block->streams[stream] + run->place.offsets[stream];
  memcpy(decoder->cursor.used, run->place.used, sizeof decoder->cursor.used);
  for (decoder->entry = run->first_entry; decoder->entry < entry; decoder->entry++) {
    if (block->forms[decoder->entry] == FORM_CLASS) decode_class(decoder);
    if (block->forms[decoder->entry] == FORM_FILE) take_file(decoder);
  }
}

Bytes block_read(Arena *arena, const Block *block, uint32_t entry) {
  static Decoder decoder; // It keeps its buffers.
  seek(&decoder, block, entry);
  if (block->forms[entry] == FORM_FILE) {
    Bytes file = take_file(&decoder);
    return (Bytes){arena_copy(arena, file.data, file.size), file.size};
  }
  decode_class(&decoder);
  const Buffer *parts[] = {&decoder.low_pool, &decoder.pool, &decoder.body};
  size_t size = parts[0]->size + parts[1]->size + parts[2]->size;
  uint8_t *file = arena_allocate(arena, size), *end = file;
  for (size_t i = 0; i < COUNT_OF(parts); i++) end = mempcpy(end, parts[i]->data, parts[i]->size);
  return (Bytes){file, size};
}
