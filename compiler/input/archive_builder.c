// Collects entries and the pieces that hold their contents, then lays out the archive and its index.
#include "compiler/input/archive_builder.h"

#include "compiler/driver/build_options.h"
#include "runtime/base/buffer.h"
#include "runtime/base/map.h"

#include <stdlib.h>
#include <string.h>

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
  VECTOR(PackRecord) pack_records;
  VECTOR(Bytes) packs;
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
  if (entry >> PACK_SHIFT) build_error("the program has too many files");
  VECTOR_PUSH(&builder->entries, record);
  VECTOR_PUSH(&builder->names, name);
  if (record.origin != FILES_ORIGIN || name[0] != '/') return;
  size_t parent_length = strrchr(name, '/') - name;
  if (parent_length)
    VECTOR_PUSH(&directory_at(builder, arena_copy(&builder->arena, name, parent_length))->children, entry);
}

ArchiveEntry archive_builder_add_pack(ArchiveBuilder *builder, uint16_t origin, Bytes pack) {
  if (builder->packs.count == MOST_PACKS) build_error("the JDK has too many modules");
  VECTOR_PUSH(&builder->pack_records, (PackRecord){.origin = origin});
  VECTOR_PUSH(&builder->packs, pack);
  builder->origins.items[origin].pack = builder->packs.count;
  return builder->packs.count << PACK_SHIFT;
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
  header->packs = ADD_VECTOR(builder, builder->pack_records);
  header->pack_count = builder->packs.count;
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
  map_free(&builder->directories);
  arena_free(&builder->arena);
  free(builder->pieces.items);
  free(builder->entries.items);
  free(builder->names.items);
  free(builder->origins.items);
  free(builder->pack_records.items);
  free(builder->packs.items);
  free(builder);
}

// The archive so far ends in the records of its packs.
static Bytes append_packs(Buffer *archive, const Bytes *packs) {
  ArchiveHeader header = *(const ArchiveHeader *)archive->data;
  for (uint32_t i = 0; i < header.pack_count; i++) {
    buffer_align(archive, sizeof(uint32_t));
    uint32_t position = buffer_append(archive, packs[i].data, packs[i].size);
    ((PackRecord *)(archive->data + header.packs))[i].position = position;
  }
  return buffer_bytes(archive);
}

Bytes archive_builder_finish(ArchiveBuilder *builder) {
  add_directory_listings(builder);
  add_index(builder);
  Buffer archive = {0};
  buffer_append(&archive, &builder->header, sizeof builder->header);
  VECTOR_EACH (piece, &builder->pieces) buffer_append(&archive, piece->data, piece->size);
  Bytes whole = append_packs(&archive, builder->packs.items);
  archive_builder_free(builder);
  return whole;
}

Bytes archive_with_packs(Bytes archive, const Bytes *packs) {
  const ArchiveHeader *header = (const ArchiveHeader *)archive.data;
  Buffer copy = {0};
  buffer_append(&copy, archive.data, header->packs + header->pack_count * sizeof(PackRecord));
  return append_packs(&copy, packs);
}
