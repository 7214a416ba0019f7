#include "runtime/base/map.h"

#include <stdlib.h>
#include <string.h>

// The key's entry, or the free one where it belongs.
static MapEntry *probe(const Map *map, const char *key, uint32_t hash) {
  for (uint32_t at = hash;; at++) {
    MapEntry *entry = &map->entries[at & (map->capacity - 1)];
    if (!entry->key || (entry->hash == hash && strcmp(entry->key, key) == 0)) return entry;
  }
}

static void grow(Map *map) {
  Map old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : 16;
  map->entries = must_allocate(map->capacity * sizeof(MapEntry));
  for (uint32_t i = 0; i < old.capacity; i++)
    if (old.entries[i].key) *probe(map, old.entries[i].key, old.entries[i].hash) = old.entries[i];
  free(old.entries);
}

void *map_get(const Map *map, const char *key) {
  return map->count ? probe(map, key, hash_text(HASH_SEED, key))->value : NULL;
}

void map_put(Map *map, const char *key, void *value) {
  if (2 * (map->count + 1) > map->capacity) grow(map);
  uint32_t hash = hash_text(HASH_SEED, key);
  MapEntry *entry = probe(map, key, hash);
  map->count += !entry->key;
  *entry = (MapEntry){key, value, hash};
}

void map_free(Map *map) {
  free(map->entries);
  *map = (Map){0};
}
