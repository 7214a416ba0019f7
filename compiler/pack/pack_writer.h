// Makes a pack, which runtime/archive/pack.h reads.
#pragma once

#include "compiler/driver/cache.h"

typedef struct {
  const char *key;
  Bytes contents;         // Absent for an entry that is dropped.
  const bool *keeps_code; // By method, or null for a whole class.
  uint32_t method_count;
} PackEntry;

typedef VECTOR(PackEntry) PackEntries;

// Puts the entries in the order that a pack has them.
void pack_sort(PackEntries *entries);
// The entries are sorted. The result is in C memory.
Bytes pack_write(const PackEntries *entries, unsigned jobs);
// The key of a pack that is made from inputs with this key.
CacheKey pack_cache_key(CacheKey inputs);
