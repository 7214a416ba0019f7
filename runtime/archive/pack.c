// A pack's only index is the first key of each block: whoever finds an entry is about to read it.
#include "runtime/archive/pack.h"

#include "runtime/archive/block.h"
#include "runtime/base/search.h"

#include <pthread.h>
#include <string.h>

#define CLASS_SUFFIX ".class"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(Block *) recent_blocks; // The latest first.
static size_t recent_size, recent_limit = 6 << 20;

void pack_keep_all_blocks(void) { recent_limit = SIZE_MAX; }

static void forget_old_blocks(size_t wanted) {
  while (recent_blocks.count && recent_size + wanted > recent_limit) {
    Block *oldest = recent_blocks.items[--recent_blocks.count];
    recent_size -= oldest->packed->size;
    block_free(oldest);
  }
}

// Takes the lock.
static const Block *open_block(const PackHeader *pack, const PackBlock *packed) {
  pthread_mutex_lock(&lock);
  uint32_t index = 0;
  while (index < recent_blocks.count && recent_blocks.items[index]->packed != packed) index++;
  if (index == recent_blocks.count) {
    forget_old_blocks(packed->size);
    index = recent_blocks.count;
    VECTOR_PUSH(&recent_blocks, block_unpack(pack, packed));
    recent_size += packed->size;
  }
  Block *block = recent_blocks.items[index];
  memmove(recent_blocks.items + 1, recent_blocks.items, index * sizeof block);
  return recent_blocks.items[0] = block;
}

static void close_block(const Block **) { pthread_mutex_unlock(&lock); }
#define OPEN_BLOCK(name, pack, packed) [[gnu::cleanup(close_block)]] const Block *name = open_block(pack, packed)

static const PackBlock *block_of(const PackHeader *pack, uint32_t entry) {
  return &pack->blocks[LAST_WHERE(i, pack->block_count, pack->blocks[i].first_entry <= entry)];
}

// The length of the text without the suffix, or 0 if it has none.
static size_t length_before(const char *text, const char *suffix) {
  size_t length = strlen(text), suffix_length = strlen(suffix);
  return length > suffix_length && strcmp(text + length - suffix_length, suffix) == 0 ? length - suffix_length : 0;
}

static bool may_have(const PackHeader *pack, const char *key) {
  if (!length_before(key, RESOURCE_KEY_SUFFIX)) return pack->block_count;
  const uint32_t *hashes = (const uint32_t *)(pack->blocks + pack->block_count), hash = hash_text(HASH_SEED, key);
  for (uint32_t i = 0; i < pack->resource_count; i++)
    if (hashes[i] == hash) return true;
  return false;
}

int32_t pack_find(const PackHeader *pack, const char *key) {
  if (!may_have(pack, key)) return PACK_ABSENT;
  const PackBlock *packed =
      &pack->blocks[LAST_WHERE(i, pack->block_count, strcmp((const char *)pack + pack->blocks[i].first_key, key) <= 0)];
  OPEN_BLOCK(block, pack, packed);
  uint32_t entry = LAST_WHERE(i, block->entry_count, strcmp(block_key(block, i), key) <= 0);
  return strcmp(block_key(block, entry), key) == 0 ? (int32_t)(packed->first_entry + entry) : PACK_ABSENT;
}

bool pack_has_dropped(const PackHeader *pack, uint32_t entry) {
  OPEN_BLOCK(block, pack, block_of(pack, entry));
  return block->forms[entry - block->packed->first_entry] == FORM_DROPPED;
}

const char *pack_key(Arena *arena, const PackHeader *pack, uint32_t entry) {
  OPEN_BLOCK(block, pack, block_of(pack, entry));
  return arena_text(arena, block_key(block, entry - block->packed->first_entry));
}

Bytes pack_read(Arena *arena, const PackHeader *pack, uint32_t entry) {
  OPEN_BLOCK(block, pack, block_of(pack, entry));
  entry -= block->packed->first_entry;
  return block->forms[entry] == FORM_DROPPED ? (Bytes){0} : block_read(arena, block, entry);
}

const char *pack_key_of_path(Arena *arena, const char *path) {
  size_t length = length_before(path, CLASS_SUFFIX);
  if (length && !memchr(path, '.', length)) return arena_copy(arena, path, length);
  return arena_format(arena, "%s" RESOURCE_KEY_SUFFIX, path);
}

const char *pack_path_of_key(Arena *arena, const char *key) {
  size_t length = length_before(key, RESOURCE_KEY_SUFFIX);
  return length ? arena_copy(arena, key, length) : arena_format(arena, "%s" CLASS_SUFFIX, key);
}
