// Divides the entries into blocks, and encodes those on several threads.
#include "compiler/pack/pack_writer.h"

#include "compiler/driver/files.h"
#include "compiler/pack/encoder.h"

#include <pack_sources.h>
#include <pthread.h>
#include <stdlib.h>
#include <zstd.h>

enum { COMPRESSION_LEVEL = 19, CORE_SIZE = 128 << 10, COLD_SIZE = 800 << 10, LARGE_RESOURCE = 16 << 10 };

// A block's size, in bytes of the files that it holds, trades the size of the pack for the time of a first load.
// Data is read once, a large piece at a time; few programs run the rest; and most run the core.
static const struct {
  const char *prefix;
  size_t size;
} block_sizes[] = {
    {"/", 32 << 10}, // A file of the JDK's folder.
    {"sun/text/resources/cldr/ext/", 2 << 20},
    {"sun/util/resources/cldr/ext/", 4 << 20},
    {"java/lang/classfile/", COLD_SIZE},
    {"java/security/", COLD_SIZE},
    {"java/", CORE_SIZE},
    {"jdk/internal/classfile/", COLD_SIZE},
    {"jdk/internal/foreign/", COLD_SIZE},
    {"jdk/internal/icu/", COLD_SIZE},
    {"jdk/internal/", CORE_SIZE},
    {"sun/nio/cs/ext/", COLD_SIZE},
    {"sun/nio/", CORE_SIZE},
    {"sun/text/", CORE_SIZE},
    {"sun/util/", CORE_SIZE},
    {"", COLD_SIZE},
};

typedef struct {
  uint32_t first_entry, entry_count;
  uint32_t size;
  Bytes frame;
} PlannedBlock;

typedef struct {
  const PackEntries *entries;
  VECTOR(PlannedBlock) blocks;
  uint32_t next_block;
} Plan;

static int by_key(const void *a, const void *b) {
  return strcmp(((const PackEntry *)a)->key, ((const PackEntry *)b)->key);
}

void pack_sort(PackEntries *entries) {
  if (entries->count) qsort(entries->items, entries->count, sizeof *entries->items, by_key);
}

static size_t block_size_for(const PackEntry *entry) {
  if (entry->contents.size >= LARGE_RESOURCE && text_ends_with(entry->key, RESOURCE_KEY_SUFFIX)) return 1;
  size_t index = 0;
  while (!text_after(entry->key, block_sizes[index].prefix)) index++;
  return block_sizes[index].size;
}

static void plan_blocks(Plan *plan) {
  size_t filled = 0, limit = 0;
  VECTOR_EACH (entry, plan->entries) {
    size_t own_limit = block_size_for(entry);
    if (own_limit < limit || !filled) limit = own_limit;
    if (!plan->blocks.count || (filled && filled + entry->contents.size / 2 >= limit)) {
      VECTOR_PUSH(&plan->blocks, (PlannedBlock){.first_entry = entry - plan->entries->items});
      filled = 0;
      limit = own_limit;
    }
    plan->blocks.items[plan->blocks.count - 1].entry_count++;
    filled += entry->keeps_code ? entry->contents.size / 2 : entry->contents.size;
  }
}

static void encode_entry(BlockWriter *writer, const PackEntry *entry) {
  Arena arena = {0};
  ClassError error;
  const ClassFile *file = entry->contents.data && !text_ends_with(entry->key, RESOURCE_KEY_SUFFIX)
                              ? classfile_parse(&arena, entry->contents, true, &error)
                              : NULL;
  if (!entry->contents.data) {
    block_begin_entry(writer, FORM_DROPPED);
  } else if (file && strcmp(file->name, entry->key) == 0 && can_encode(file)) {
    encode_class(writer, file, entry->keeps_code);
  } else {
    block_begin_entry(writer, FORM_FILE);
    write_number(writer, STREAM_STRUCTURE, entry->contents.size);
    buffer_append(&writer->streams[STREAM_FILES], entry->contents.data, entry->contents.size);
  }
  arena_free(&arena);
}

static void encode_block(const PackEntry *entries, PlannedBlock *block) {
  const char **keys = must_allocate(block->entry_count * sizeof *keys);
  for (uint32_t i = 0; i < block->entry_count; i++) keys[i] = entries[i].key;
  BlockWriter *writer = block_writer_new(keys, block->entry_count);
  free(keys);
  for (uint32_t i = 0; i < block->entry_count; i++) encode_entry(writer, &entries[i]);
  block->frame = block_writer_finish(writer, COMPRESSION_LEVEL, &block->size);
  if (block->size >> 24) build_error("the JDK's %s is too large", entries->key);
}

static void *encode_blocks(void *context) {
  Plan *plan = context;
  for (uint32_t i; (i = __atomic_fetch_add(&plan->next_block, 1, __ATOMIC_RELAXED)) < plan->blocks.count;)
    encode_block(plan->entries->items + plan->blocks.items[i].first_entry, &plan->blocks.items[i]);
  return NULL;
}

// A thread that cannot start leaves its share to the others.
static void encode_in_parallel(Plan *plan, unsigned jobs) {
  VECTOR(pthread_t) workers = {0};
  pthread_t worker;
  while (workers.count + 1 < jobs && workers.count + 1 < plan->blocks.count &&
         pthread_create(&worker, NULL, encode_blocks, plan) == 0)
    VECTOR_PUSH(&workers, worker);
  encode_blocks(plan);
  VECTOR_EACH (each, &workers) pthread_join(*each, NULL);
  free(workers.items);
}

Bytes pack_write(const PackEntries *entries, unsigned jobs) {
  Plan plan = {.entries = entries};
  plan_blocks(&plan);
  encode_in_parallel(&plan, jobs);

  Buffer pack = {0};
  buffer_append(&pack, &(PackHeader){entries->count, plan.blocks.count, 0}, sizeof(PackHeader));
  buffer_append(&pack, NULL, plan.blocks.count * sizeof(PackBlock));
  VECTOR_EACH (entry, entries) {
    if (!text_ends_with(entry->key, RESOURCE_KEY_SUFFIX)) continue;
    buffer_append(&pack, &(uint32_t){hash_text(HASH_SEED, entry->key)}, sizeof(uint32_t));
    ((PackHeader *)pack.data)->resource_count++;
  }
  for (uint32_t i = 0; i < plan.blocks.count; i++) {
    const PlannedBlock *block = &plan.blocks.items[i];
    const char *key = entries->items[block->first_entry].key;
    uint32_t first_key = buffer_append(&pack, key, strlen(key) + 1);
    ((PackHeader *)pack.data)->blocks[i] =
        (PackBlock){block->first_entry, first_key, 0, block->frame.size, block->size};
  }
  for (uint32_t i = 0; i < plan.blocks.count; i++) {
    Bytes frame = plan.blocks.items[i].frame;
    uint32_t position = buffer_append(&pack, frame.data, frame.size);
    ((PackHeader *)pack.data)->blocks[i].position = position;
    free((void *)frame.data);
  }
  free(plan.blocks.items);
  return buffer_bytes(&pack);
}

CacheKey pack_cache_key(CacheKey inputs) {
  return cache_key_add_text(cache_key_add_text(inputs, PACK_SOURCES_HASH), ZSTD_versionString());
}
