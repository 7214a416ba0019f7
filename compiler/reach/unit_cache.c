#include "compiler/reach/unit_cache.h"

#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"
#include "compiler/image/address_map.h"
#include "compiler/ir/profile.h"
#include "compiler/ir/vm_queries.h"
#include "compiler/opt/hints.h"
#include "runtime/base/buffer.h"

#include <stdlib.h>

// An entry is a run of these. Each is followed by its edges, scopes, code and symbols, every part aligned to 4 bytes.
typedef struct {
  uint32_t size, method_index;
  CacheKey context, ir_key;
  uint32_t edge_count, scope_count, code_size, symbol_count;
} Record;

// Followed by its text. Its parents come just before it, the outermost first.
typedef struct {
  uint32_t number;
  SymbolKind kind;
  bool has_child;
  uint16_t unused;
} StoredSymbol;

typedef struct {
  CacheKey key, context;
  uint32_t method_count;
  const Record **records; // By method index.
  const Unit **added;     // The same.
  bool is_changed;
} Pack;

struct UnitCache {
  CacheKey backend, library_context, application_context;
  AddressMap pack_numbers;
  VECTOR(Pack) packs;
};

static CacheKey add_texts(CacheKey key, const TextList *texts) {
  VECTOR_EACH (text, texts) key = cache_key_add_text(key, *text);
  return cache_key_add_text(key, "");
}

static CacheKey add_bytes(CacheKey key, Bytes bytes) { return cache_key_add(key, bytes.data, bytes.size); }

UnitCache *unit_cache_new(const BuildOptions *options, const Inputs *inputs) {
  UnitCache *cache = must_allocate(sizeof *cache);
  // The levels 1 to 3 compile the library alike.
  char mode[] = {strchr("123", options->optimization) ? '2' : options->optimization, options->records_profile,
                 options->profiles.count > 0};
  cache->backend = cache_key_add(backend_version(), mode, sizeof mode);
  CacheKey context = add_bytes(inputs->library, file_contents("/proc/self/exe"));
  context = add_bytes(add_bytes(context, hints()->text), file_contents(installation_path("base_heap.txt")));
  CacheKey profiles = profiles_key();
  context = cache_key_add(context, &profiles, sizeof profiles);
  // With a profile, the library is compiled for the application.
  if (options->profiles.count) context = cache_key_add(context, &inputs->application, sizeof inputs->application);
  cache->library_context = add_texts(add_texts(context, &options->interpret), &options->skip_passes);
  cache->application_context = cache_key_add(cache->library_context, &inputs->application, sizeof inputs->application);
  cache->application_context = cache_key_add(cache->application_context, &options->optimization, 1);
  if (options->debug_info) cache->application_context = cache_key_add_text(cache->application_context, "-g");
  return cache;
}

// Applications that have classes of the same name should not take turns at one entry.
static CacheKey pack_key(const UnitCache *cache, const Class *class) {
  CacheKey key = cache_key_add_text(cache->backend, class->name);
  while (class->flags & CLASS_GENERATED) class = class->host;
  if (class_is_library(class) || class->origin == ARCHIVE_NONE) return key;
  return cache_key_add_text(key, strrchr(archive_code_source(class->origin), '/'));
}

static Pack *pack_of(UnitCache *cache, Class *class) {
  uint32_t number = address_map_get(&cache->pack_numbers, class);
  if (number) return &cache->packs.items[number - 1];
  uint32_t count = class_members(class)->method_count;
  Pack pack = {.key = pack_key(cache, class),
               .context = class_is_library(class) ? cache->library_context : cache->application_context,
               .method_count = count,
               .records = must_allocate(count * sizeof(Record *)),
               .added = must_allocate(count * sizeof(Unit *))};
  Bytes entry = cache_read(pack.key);
  for (size_t at = 0; at < entry.size;) {
    const Record *record = (const Record *)(entry.data + at);
    if (record->method_index < count) pack.records[record->method_index] = record;
    at += record->size;
  }
  VECTOR_PUSH(&cache->packs, pack);
  address_map_put(&cache->pack_numbers, class, cache->packs.count);
  return &cache->packs.items[cache->packs.count - 1];
}

static const Edge *record_edges(const Record *record) { return (const Edge *)(record + 1); }
static const UnitScope *record_scopes(const Record *record) {
  return (const UnitScope *)(record_edges(record) + record->edge_count);
}
static const uint8_t *record_code(const Record *record) {
  return (const uint8_t *)(record_scopes(record) + record->scope_count);
}

static Bytes code_of(const Record *record) {
  return (Bytes){record->code_size ? record_code(record) : NULL, record->code_size};
}

static bool read_symbols(const Record *record, Unit *unit) {
  const uint8_t *at = record_code(record) + align_up(record->code_size, 4);
  for (Symbol *parent = NULL; unit->symbols.count < record->symbol_count;) {
    const StoredSymbol *stored = (const StoredSymbol *)at;
    const char *text = (const char *)(stored + 1);
    Symbol *symbol = symbol_get(stored->kind, parent, stored->number, text);
    if (!symbol) return false;
    parent = stored->has_child ? symbol : NULL;
    if (!stored->has_child) VECTOR_PUSH(&unit->symbols, symbol);
    at += sizeof *stored + align_up(strlen(text) + 1, 4);
  }
  return true;
}

static bool keys_equal(const CacheKey *a, const CacheKey *b) { return memcmp(a, b, sizeof *a) == 0; }

bool unit_cache_find(UnitCache *cache, Unit *unit) {
  const Pack *pack = pack_of(cache, unit->method->owner);
  const Record *record = pack->records[unit->method->index];
  if (!record || !keys_equal(&record->context, &pack->context)) return false;
  if (!read_symbols(record, unit)) {
    unit->symbols.count = 0;
    return false;
  }
  for (uint32_t i = 0; i < record->edge_count; i++) VECTOR_PUSH(&unit->edges, record_edges(record)[i]);
  for (uint32_t i = 0; i < record->scope_count; i++) VECTOR_PUSH(&unit->scopes, record_scopes(record)[i]);
  unit->code = code_of(record);
  return true;
}

bool unit_cache_find_code(UnitCache *cache, Unit *unit) {
  const Record *record = pack_of(cache, unit->method->owner)->records[unit->method->index];
  if (record && keys_equal(&record->ir_key, &unit->ir_key)) unit->code = code_of(record);
  return unit->code.data;
}

void unit_cache_add(UnitCache *cache, const Unit *unit) {
  Pack *pack = pack_of(cache, unit->method->owner);
  pack->added[unit->method->index] = unit;
  pack->is_changed = true;
}

static void write_symbol(Buffer *out, const Symbol *symbol, bool has_child) {
  if (symbol->parent) write_symbol(out, symbol->parent, true);
  buffer_append(out, &(StoredSymbol){symbol->number, symbol->kind, has_child, 0}, sizeof(StoredSymbol));
  buffer_append(out, symbol->text, strlen(symbol->text) + 1);
  buffer_align(out, 4);
}

static void write_unit(Buffer *out, const Unit *unit, CacheKey context) {
  Record record = {0,
                   unit->method->index,
                   context,
                   unit->ir_key,
                   unit->edges.count,
                   unit->scopes.count,
                   (uint32_t)unit->code.size,
                   unit->symbols.count};
  uint32_t start = buffer_append(out, &record, sizeof record);
  buffer_append(out, unit->edges.items, unit->edges.count * sizeof(Edge));
  buffer_append(out, unit->scopes.items, unit->scopes.count * sizeof(UnitScope));
  buffer_append(out, unit->code.data, unit->code.size);
  buffer_align(out, 4);
  VECTOR_EACH (symbol, &unit->symbols) write_symbol(out, *symbol, false);
  ((Record *)(out->data + start))->size = (uint32_t)(out->size - start);
}

void unit_cache_save(UnitCache *cache) {
  Buffer entry = {0};
  VECTOR_EACH (pack, &cache->packs) {
    if (!pack->is_changed) continue;
    entry.size = 0;
    for (uint32_t i = 0; i < pack->method_count; i++) {
      if (pack->added[i])
        write_unit(&entry, pack->added[i], pack->context);
      else if (pack->records[i])
        buffer_append(&entry, pack->records[i], pack->records[i]->size);
    }
    cache_write(pack->key, buffer_bytes(&entry));
  }
  free(entry.data);
}
