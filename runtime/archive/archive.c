// Finds and unpacks the entries of the program's archive.
#include "runtime/archive/format.h"
#include "runtime/archive/pack.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

static const ArchiveHeader *header;

static const void *at(uint32_t position) { return (const char *)header + position; }
static const EntryRecord *record_of(ArchiveEntry entry) { return (const EntryRecord *)at(header->entries) + entry; }
static const OriginRecord *origin_at(uint32_t index) { return (const OriginRecord *)at(header->origins) + index; }
static const PackRecord *pack_record(uint32_t number) { return (const PackRecord *)at(header->packs) + number - 1; }
static const PackHeader *pack_at(uint32_t number) { return at(pack_record(number)->position); }

static uint32_t pack_number(ArchiveEntry entry) { return entry >> PACK_SHIFT; }
static const PackHeader *pack_of(ArchiveEntry entry) { return pack_at(pack_number(entry)); }
static uint32_t number_in_pack(ArchiveEntry entry) { return entry & ((1U << PACK_SHIFT) - 1); }
static const char *record_name(ArchiveEntry entry) { return at(record_of(entry)->name); }

static const OriginRecord *origin_of(ArchiveEntry entry) {
  return origin_at(pack_number(entry) ? pack_record(pack_number(entry))->origin : record_of(entry)->origin);
}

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
    const char *name = record_name(entry);
    if (strncmp(name, search->stem, search->stem_length) == 0 &&
        strcmp(name + search->stem_length, search->suffix) == 0)
      return entry;
  }
  return ARCHIVE_NONE;
}

// The JDK module that has the package of a class, or null.
static const OriginRecord *module_of_class(const char *name) {
  char package[128];
  const char *slash = strrchr(name, '/');
  if (!slash || slash - name >= (ptrdiff_t)sizeof package) return NULL;
  *(char *)mempcpy(package, name, slash - name) = '\0';
  Search search = search_for(package, "");
  for (ArchiveEntry entry; (entry = next_match(&search));)
    if (record_of(entry)->kind == ENTRY_PACKAGE) return origin_of(entry);
  return NULL;
}

static ArchiveEntry find_in_pack(const OriginRecord *module, const char *key) {
  int32_t number = module && module->pack ? pack_find(pack_at(module->pack), key) : PACK_ABSENT;
  return number == PACK_ABSENT ? ARCHIVE_NONE : (uint32_t)module->pack << PACK_SHIFT | number;
}

bool archive_has_dropped(ArchiveEntry entry) {
  if (!pack_number(entry) && record_of(entry)->kind == ENTRY_PACKED) entry = record_of(entry)->position;
  return pack_number(entry) && pack_has_dropped(pack_of(entry), number_in_pack(entry));
}

ArchiveEntry archive_find_class(BuiltinLoader loader, const char *name) {
  if (strcmp(name, "module-info") == 0) return ARCHIVE_NONE;
  Search search = search_for(name, ".class");
  for (ArchiveEntry entry; (entry = next_match(&search));) {
    const OriginRecord *origin = origin_of(entry);
    if (origin->loader == loader && (origin->kind == ORIGIN_MODULE || origin->kind == ORIGIN_CLASS_PATH)) return entry;
  }
  const OriginRecord *module = module_of_class(name);
  return module && module->loader == loader && !strchr(name, '.') ? find_in_pack(module, name) : ARCHIVE_NONE;
}

static bool is_in_module(ArchiveEntry entry, const char *module) {
  const char *own = archive_module(entry);
  return own && strcmp(own, module) == 0;
}

static const OriginRecord *module_named(const char *name) {
  for (uint32_t i = 0; i < header->origin_count; i++)
    if (origin_at(i)->kind == ORIGIN_MODULE && strcmp(at(origin_at(i)->name), name) == 0) return origin_at(i);
  return NULL;
}

static bool is_resource_of(ArchiveEntry entry, const char *module) {
  return record_of(entry)->kind != ENTRY_PACKAGE && is_in_module(entry, module);
}

ArchiveEntry archive_find_resource(const char *module, const char *path) {
  Search search = search_for(path, "");
  for (ArchiveEntry entry; (entry = next_match(&search));)
    if (is_resource_of(entry, module)) return entry;
  Arena arena = {0};
  const char *key = pack_key_of_path(&arena, path);
  const OriginRecord *origin = module_named(module);
  bool is_foreign_class = !strchr(key, '.') && strcmp(key, "module-info") != 0 && module_of_class(key) != origin;
  ArchiveEntry entry = is_foreign_class ? ARCHIVE_NONE : find_in_pack(origin, key);
  arena_free(&arena);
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
  const OriginRecord *module = module_of_class(class_name);
  return module && module->kind == ORIGIN_OMITTED_MODULE ? at(module->name) : NULL;
}

const char *archive_included_module(uint32_t index) {
  for (uint32_t i = 0; i < header->origin_count; i++)
    if (origin_at(i)->kind == ORIGIN_MODULE && index-- == 0) return at(origin_at(i)->name);
  return NULL;
}

// Those with records come first.
ArchiveEntry archive_next_resource(const char *module, ArchiveEntry previous) {
  if (pack_number(previous)) return number_in_pack(previous) + 1 < pack_of(previous)->entry_count ? previous + 1 : 0;
  for (ArchiveEntry entry = previous + 1; entry < header->entry_count; entry++)
    if (is_resource_of(entry, module)) return entry;
  const OriginRecord *origin = module_named(module);
  return origin ? (uint32_t)origin->pack << PACK_SHIFT : ARCHIVE_NONE;
}

const char *archive_name(Arena *arena, ArchiveEntry entry) {
  if (!pack_number(entry)) return record_name(entry);
  return pack_path_of_key(arena, pack_key(arena, pack_of(entry), number_in_pack(entry)));
}

const char *archive_module(ArchiveEntry class) { return origin_name(class, ORIGIN_MODULE); }
const char *archive_code_source(ArchiveEntry class) { return origin_name(class, ORIGIN_CLASS_PATH); }

bool archive_is_directory(ArchiveEntry entry) {
  return !pack_number(entry) && record_of(entry)->kind == ENTRY_DIRECTORY;
}

// A packed class has no size until it is decoded.
size_t archive_size(ArchiveEntry entry) {
  if (!pack_number(entry) && (record_of(entry)->kind != ENTRY_PACKED || !archive_module(entry)))
    return archive_is_directory(entry) ? 0 : record_of(entry)->size;
  Arena arena = {0};
  size_t size = archive_read_resource(&arena, entry).size;
  arena_free(&arena);
  return size;
}

const char *archive_child(ArchiveEntry directory, uint32_t index) {
  const EntryRecord *record = record_of(directory);
  if (record->kind != ENTRY_DIRECTORY || index >= record->size) return NULL;
  const uint32_t *children = at(record->position);
  return strrchr(record_name(children[index]), '/') + 1;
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
  if (pack_number(entry)) return pack_read(arena, pack_of(entry), number_in_pack(entry));
  const EntryRecord *record = record_of(entry);
  switch (record->kind) {
  case ENTRY_STORED: return (Bytes){at(record->position), record->size};
  case ENTRY_DEFLATED: return archive_inflate(arena, (Bytes){at(record->position), record->packed_size}, record->size);
  case ENTRY_PACKED: return archive_read(arena, record->position);
  default: return (Bytes){0};
  }
}
