#include "compiler/image/address_map.h"

#include <stdlib.h>

typedef struct AddressEntry {
  const void *key;
  uint32_t value; // 0 in a free entry.
} AddressEntry;

// The key's entry, or the free one where it belongs.
static AddressEntry *probe(const AddressMap *map, const void *key) {
  for (uint32_t at = (uintptr_t)key * 0x9E3779B97F4A7C15U >> 32;; at++) {
    AddressEntry *entry = &map->entries[at & (map->capacity - 1)];
    if (!entry->value || entry->key == key) return entry;
  }
}

static void grow(AddressMap *map) {
  AddressMap old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : 16;
  map->entries = must_allocate(map->capacity * sizeof(AddressEntry));
  for (uint32_t i = 0; i < old.capacity; i++)
    if (old.entries[i].value) *probe(map, old.entries[i].key) = old.entries[i];
  free(old.entries);
}

uint32_t address_map_get(const AddressMap *map, const void *key) { return map->count ? probe(map, key)->value : 0; }

void address_map_put(AddressMap *map, const void *key, uint32_t value) {
  if (2 * (map->count + 1) > map->capacity) grow(map);
  AddressEntry *entry = probe(map, key);
  map->count += !entry->value;
  *entry = (AddressEntry){key, value};
}

void address_map_free(AddressMap *map) {
  free(map->entries);
  *map = (AddressMap){0};
}
