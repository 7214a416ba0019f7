// A hash map from text to pointers. It is empty when zeroed, borrows its keys, and is not thread-safe.
#pragma once

#include "runtime/base/base.h"

typedef struct {
  const char *key; // Null in a free entry.
  void *value;
  uint32_t hash;
} MapEntry;

typedef struct {
  MapEntry *entries;
  uint32_t capacity; // Zero or a power of two.
  uint32_t count;
} Map;

// Null when the key is absent.
void *map_get(const Map *map, const char *key);
void map_put(Map *map, const char *key, void *value);
void map_free(Map *map);
