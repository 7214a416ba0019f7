// Finds and unpacks the entries of the program's archive.
#include "runtime/archive/format.h"

#include <pthread.h>
#include <string.h>
#include <zstd.h>
#define ZLIB_CONST
#include <zlib.h>

static const ArchiveHeader *header;

static const void *at(uint32_t position) { return (const char *)header + position; }
static const EntryRecord *record_of(ArchiveEntry entry) { return (const EntryRecord *)at(header->entries) + entry; }
static const OriginRecord *origin_at(uint32_t index) { return (const OriginRecord *)at(header->origins) + index; }
static const OriginRecord *origin_of(ArchiveEntry entry) { return origin_at(record_of(entry)->origin); }

static const char *origin_name(ArchiveEntry entry, OriginKind kind) {
  return entry && origin_of(entry)->kind == kind ? at(origin_of(entry)->name) : NULL;
}

void archive_open(Bytes archive) { header = (const ArchiveHeader *)archive.data; }

ArchiveProgram archive_program(void) {
  return (ArchiveProgram){at(header->main_class), at(header->class_path), at(header->options)};
}

// A search for the entries whose name is `stem` followed by `suffix`.
typedef struct {
  const char *stem, *suffix;
  size_t stem_length;
  uint32_t slot;
} Search;

static Search search_for(const char *stem, const char *suffix) {
  return (Search){stem, suffix, strlen(stem), hash_text(hash_text(HASH_SEED, stem), suffix)};
}

static ArchiveEntry next_match(Search *search) {
  const uint32_t *slots = at(header->slots);
  for (ArchiveEntry entry; (entry = slots[search->slot++ & header->slot_mask]);) {
    const char *name = archive_name(entry);
    if (strncmp(name, search->stem, search->stem_length) == 0 &&
        strcmp(name + search->stem_length, search->suffix) == 0)
      return entry;
  }
  return ARCHIVE_NONE;
}

ArchiveEntry archive_find_class(BuiltinLoader loader, const char *name) {
  if (strcmp(name, "module-info") == 0) return ARCHIVE_NONE;
  Search search = search_for(name, ".class");
  for (ArchiveEntry entry; (entry = next_match(&search));) {
    const OriginRecord *origin = origin_of(entry);
    if (origin->loader == loader && (origin->kind == ORIGIN_MODULE || origin->kind == ORIGIN_CLASS_PATH)) return entry;
  }
  return ARCHIVE_NONE;
}

static bool is_in_module(ArchiveEntry entry, const char *module) {
  const char *own = archive_module(entry);
  return own && strcmp(own, module) == 0;
}

ArchiveEntry archive_find_resource(const char *module, const char *path) {
  Search search = search_for(path, "");
  ArchiveEntry entry;
  do entry = next_match(&search);
  while (entry && !is_in_module(entry, module));
  return entry;
}

static ArchiveEntry find_by_origin(const char *name, OriginKind kind) {
  Search search = search_for(name, "");
  ArchiveEntry entry;
  do entry = next_match(&search);
  while (entry && origin_of(entry)->kind != kind);
  return entry;
}

ArchiveEntry archive_find_file(const char *path) { return find_by_origin(path, ORIGIN_FILES); }

bool archive_has_service_file(const char *name) { return find_by_origin(name, ORIGIN_CLASS_PATH) != ARCHIVE_NONE; }

const char *archive_omitted_module(const char *class_name) {
  const char *slash = strrchr(class_name, '/');
  if (!slash) return NULL;
  Arena arena = {0};
  ArchiveEntry package = find_by_origin(arena_copy(&arena, class_name, slash - class_name), ORIGIN_OMITTED_MODULE);
  arena_free(&arena);
  return origin_name(package, ORIGIN_OMITTED_MODULE);
}

const char *archive_included_module(uint32_t index) {
  for (uint32_t i = 0; i < header->origin_count; i++)
    if (origin_at(i)->kind == ORIGIN_MODULE && index-- == 0) return at(origin_at(i)->name);
  return NULL;
}

ArchiveEntry archive_next_resource(const char *module, ArchiveEntry previous) {
  for (ArchiveEntry entry = previous + 1; entry < header->entry_count; entry++)
    if (is_in_module(entry, module)) return entry;
  return ARCHIVE_NONE;
}

const char *archive_name(ArchiveEntry entry) { return at(record_of(entry)->name); }
const char *archive_module(ArchiveEntry class) { return origin_name(class, ORIGIN_MODULE); }
const char *archive_code_source(ArchiveEntry class) { return origin_name(class, ORIGIN_CLASS_PATH); }
bool archive_is_directory(ArchiveEntry entry) { return record_of(entry)->kind == ENTRY_DIRECTORY; }
size_t archive_size(ArchiveEntry entry) { return archive_is_directory(entry) ? 0 : record_of(entry)->size; }

const char *archive_child(ArchiveEntry directory, uint32_t index) {
  const EntryRecord *record = record_of(directory);
  if (record->kind != ENTRY_DIRECTORY || index >= record->size) return NULL;
  const uint32_t *children = at(record->position);
  return strrchr(archive_name(children[index]), '/') + 1;
}

// Classes that load together mostly lie together, so the blocks that were used last stay unpacked.
// No holder of the lock waits for anything, so a running Java thread may take it.
typedef struct {
  const void *frame;
  uint8_t *bytes;
} UnpackedBlock;

static pthread_mutex_t block_lock = PTHREAD_MUTEX_INITIALIZER;
static UnpackedBlock recent_blocks[8]; // The latest first.
static ZSTD_DCtx *decompressor;

static void unpack_block(const EntryRecord *record, void *bytes, size_t capacity) {
  if (!decompressor && !(decompressor = ZSTD_createDCtx())) fatal("out of native memory");
  size_t result = ZSTD_decompressDCtx(decompressor, bytes, capacity, at(record->position), record->packed_size);
  if (ZSTD_isError(result)) fatal("this executable is damaged: %s", ZSTD_getErrorName(result));
}

static const uint8_t *shared_block(const EntryRecord *record) {
  const void *frame = at(record->position);
  size_t index = 0;
  while (index < COUNT_OF(recent_blocks) - 1 && recent_blocks[index].frame != frame) index++;
  UnpackedBlock block = recent_blocks[index];
  if (block.frame != frame) {
    block = (UnpackedBlock){frame, block.bytes ? block.bytes : must_reallocate(NULL, ARCHIVE_BLOCK_SIZE)};
    unpack_block(record, block.bytes, ARCHIVE_BLOCK_SIZE);
  }
  memmove(recent_blocks + 1, recent_blocks, index * sizeof block);
  recent_blocks[0] = block;
  return block.bytes;
}

static Bytes read_from_block(Arena *arena, const EntryRecord *record) {
  uint8_t *bytes = arena_allocate(arena, record->size);
  pthread_mutex_lock(&block_lock);
  if (record->size > ARCHIVE_BLOCK_SIZE)
    unpack_block(record, bytes, record->size);
  else
    memcpy(bytes, shared_block(record) + record->within, record->size);
  pthread_mutex_unlock(&block_lock);
  return (Bytes){bytes, record->size};
}

Bytes archive_inflate(Arena *arena, Bytes stream, size_t size) {
  enum { BEST_DEFLATE_RATIO = 1032 };
  if (size > UINT32_MAX || stream.size > UINT32_MAX || size / BEST_DEFLATE_RATIO > stream.size) return (Bytes){0};
  uint8_t *bytes = arena_allocate(arena, size);
  z_stream state = {.next_in = stream.data, .avail_in = stream.size, .next_out = bytes, .avail_out = size};
  if (inflateInit2(&state, -MAX_WBITS) != Z_OK) fatal("out of native memory");
  int status = inflate(&state, Z_FINISH);
  inflateEnd(&state);
  return status != Z_DATA_ERROR && state.total_out == size ? (Bytes){bytes, size} : (Bytes){0};
}

Bytes archive_read(Arena *arena, ArchiveEntry entry) {
  const EntryRecord *record = record_of(entry);
  switch (record->kind) {
  case ENTRY_STORED: return (Bytes){at(record->position), record->size};
  case ENTRY_DEFLATED: return archive_inflate(arena, (Bytes){at(record->position), record->packed_size}, record->size);
  case ENTRY_IN_BLOCK: return read_from_block(arena, record);
  default: return (Bytes){0};
  }
}
