// Collects entries and the pieces that hold their contents, then lays out the archive and its index.
#include "compiler/input/archive_builder.h"

#include "compiler/driver/build_options.h"
#include "runtime/base/map.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

// Packs the JDK at tens of megabytes a second. The highest levels save a tenth more, and take ten times as long.
enum { COMPRESSION_LEVEL = 9 };

typedef struct {
  ArchiveEntry entry;
  VECTOR(ArchiveEntry) children;
} Directory;

struct ArchiveBuilder {
  Arena arena;
  ArchiveHeader header;
  VECTOR(Bytes) pieces; // They follow the header, in order.
  size_t size;
  VECTOR(EntryRecord) entries;
  TextList names; // Of the entries.
  VECTOR(OriginRecord) origins;
  Map directories;

  ZSTD_CCtx *compressor;
  VECTOR(ArchiveEntry) block_entries; // Those of the block that is being filled.
  size_t block_size;
  uint8_t block[ARCHIVE_BLOCK_SIZE];
};

uint32_t archive_builder_add_bytes(ArchiveBuilder *builder, Bytes bytes) {
  size_t position = builder->size;
  builder->size += bytes.size;
  if (builder->size > INT32_MAX) build_error("the program is too large: its jars and class folders exceed 2 GB");
  if (bytes.size) VECTOR_PUSH(&builder->pieces, bytes);
  return position;
}

static uint32_t add_text(ArchiveBuilder *builder, const char *text) {
  return archive_builder_add_bytes(builder, (Bytes){(const uint8_t *)text, strlen(text) + 1});
}

static uint32_t add_table(ArchiveBuilder *builder, const void *table, size_t size) {
  static const uint8_t padding[sizeof(uint32_t)];
  archive_builder_add_bytes(builder, (Bytes){padding, align_up(builder->size, sizeof padding) - builder->size});
  return archive_builder_add_bytes(builder, (Bytes){arena_copy(&builder->arena, table, size), size});
}

#define ADD_VECTOR(builder, vector) add_table(builder, (vector).items, (vector).count * sizeof *(vector).items)

ArchiveBuilder *archive_builder_new(void) {
  ArchiveBuilder *builder = must_allocate(sizeof *builder);
  builder->size = sizeof(ArchiveHeader);
  archive_builder_add_origin(builder, ORIGIN_FILES, LOADER_BOOT, "");
  archive_builder_add_entry(builder, "", (EntryRecord){0});
  return builder;
}

uint16_t archive_builder_add_origin(ArchiveBuilder *builder, OriginKind kind, BuiltinLoader loader, const char *name) {
  if (builder->origins.count > UINT16_MAX) build_error("the class path has too many elements");
  VECTOR_PUSH(&builder->origins, (OriginRecord){.name = add_text(builder, name), .kind = kind, .loader = loader});
  return builder->origins.count - 1;
}

static Directory *directory_at(ArchiveBuilder *builder, const char *path) {
  Directory *directory = map_get(&builder->directories, path);
  if (directory) return directory;
  directory = ARENA_NEW(&builder->arena, Directory, 1);
  directory->entry = builder->entries.count;
  map_put(&builder->directories, path, directory);
  archive_builder_add_entry(builder, path, (EntryRecord){.kind = ENTRY_DIRECTORY});
  return directory;
}

void archive_builder_add_directory(ArchiveBuilder *builder, const char *path) { directory_at(builder, path); }

void archive_builder_add_entry(ArchiveBuilder *builder, const char *name, EntryRecord record) {
  ArchiveEntry entry = builder->entries.count;
  VECTOR_PUSH(&builder->entries, record);
  VECTOR_PUSH(&builder->names, name);
  if (record.origin != FILES_ORIGIN || name[0] != '/') return;
  size_t parent_length = strrchr(name, '/') - name;
  if (parent_length)
    VECTOR_PUSH(&directory_at(builder, arena_copy(&builder->arena, name, parent_length))->children, entry);
}

static void write_block(ArchiveBuilder *builder, Bytes contents) {
  if (!builder->block_entries.count) return;
  if (!builder->compressor && !(builder->compressor = ZSTD_createCCtx())) build_error("out of memory");
  size_t capacity = ZSTD_compressBound(contents.size);
  void *frame = must_reallocate(NULL, capacity);
  size_t size =
      ZSTD_compressCCtx(builder->compressor, frame, capacity, contents.data, contents.size, COMPRESSION_LEVEL);
  if (ZSTD_isError(size)) fatal("cannot compress: %s", ZSTD_getErrorName(size));
  uint32_t position = archive_builder_add_bytes(builder, (Bytes){arena_copy(&builder->arena, frame, size), size});
  free(frame);
  VECTOR_EACH (entry, &builder->block_entries) {
    builder->entries.items[*entry].position = position;
    builder->entries.items[*entry].packed_size = size;
  }
  builder->block_entries.count = 0;
  builder->block_size = 0;
}

static void end_block(ArchiveBuilder *builder) { write_block(builder, (Bytes){builder->block, builder->block_size}); }

void archive_builder_add_compressed(ArchiveBuilder *builder, uint16_t origin, const char *name, Bytes contents) {
  if (builder->block_size + contents.size >= ARCHIVE_BLOCK_SIZE) end_block(builder);
  VECTOR_PUSH(&builder->block_entries, builder->entries.count);
  EntryRecord record = {.kind = ENTRY_IN_BLOCK, .origin = origin, .size = contents.size, .within = builder->block_size};
  archive_builder_add_entry(builder, name, record);
  if (contents.size >= ARCHIVE_BLOCK_SIZE) {
    write_block(builder, contents);
  } else {
    memcpy(builder->block + builder->block_size, contents.data, contents.size);
    builder->block_size += contents.size;
  }
}

void archive_builder_add_pack(ArchiveBuilder *builder, uint16_t origin, Bytes pack) {
  const ArchiveHeader *header = (const ArchiveHeader *)pack.data;
  const EntryRecord *records = (const EntryRecord *)(pack.data + header->entries);
  uint32_t block_in_pack = 0, block = 0;
  for (uint32_t i = 1; i < header->entry_count; i++) {
    EntryRecord record = records[i];
    if (record.kind != ENTRY_IN_BLOCK) continue;
    if (record.position != block_in_pack) {
      block_in_pack = record.position;
      block = archive_builder_add_bytes(builder, (Bytes){pack.data + record.position, record.packed_size});
    }
    record.position = block;
    record.origin = origin;
    archive_builder_add_entry(builder, (const char *)pack.data + record.name, record);
  }
}

static void add_directory_listings(ArchiveBuilder *builder) {
  for (ArchiveEntry entry = 1; entry < builder->entries.count; entry++) {
    EntryRecord *record = &builder->entries.items[entry];
    if (record->kind != ENTRY_DIRECTORY) continue;
    Directory *directory = map_get(&builder->directories, builder->names.items[entry]);
    record->position = ADD_VECTOR(builder, directory->children);
    record->size = directory->children.count;
    free(directory->children.items);
  }
}

static void add_index(ArchiveBuilder *builder) {
  ArchiveHeader *header = &builder->header;
  uint32_t slot_count = 2;
  while (slot_count < 2 * builder->entries.count) slot_count *= 2;
  uint32_t *slots = ARENA_NEW(&builder->arena, uint32_t, slot_count);
  for (ArchiveEntry entry = 1; entry < builder->entries.count; entry++) {
    const char *name = builder->names.items[entry];
    builder->entries.items[entry].name = add_text(builder, name);
    uint32_t slot = hash_text(HASH_SEED, name);
    while (slots[slot & (slot_count - 1)]) slot++;
    slots[slot & (slot_count - 1)] = entry;
  }
  header->slots = add_table(builder, slots, slot_count * sizeof *slots);
  header->slot_mask = slot_count - 1;
  header->entries = ADD_VECTOR(builder, builder->entries);
  header->entry_count = builder->entries.count;
  header->origins = ADD_VECTOR(builder, builder->origins);
  header->origin_count = builder->origins.count;
}

void archive_builder_set_program(ArchiveBuilder *builder, const ArchiveProgram *program) {
  ArchiveHeader *header = &builder->header;
  header->main_class = add_text(builder, program->main_class);
  header->class_path = add_text(builder, program->class_path);
  header->options = builder->size;
  for (const char *option = program->options; *option; option += strlen(option) + 1) add_text(builder, option);
  add_text(builder, "");
}

static void archive_builder_free(ArchiveBuilder *builder) {
  ZSTD_freeCCtx(builder->compressor);
  map_free(&builder->directories);
  arena_free(&builder->arena);
  free(builder->pieces.items);
  free(builder->entries.items);
  free(builder->names.items);
  free(builder->origins.items);
  free(builder->block_entries.items);
  free(builder);
}

Bytes archive_builder_finish(ArchiveBuilder *builder) {
  end_block(builder);
  add_directory_listings(builder);
  add_index(builder);

  uint8_t *archive = must_reallocate(NULL, builder->size);
  uint8_t *end = mempcpy(archive, &builder->header, sizeof builder->header);
  VECTOR_EACH (piece, &builder->pieces) end = mempcpy(end, piece->data, piece->size);
  archive_builder_free(builder);
  return (Bytes){archive, end - archive};
}
