// A table from a place in a class to a value. It is empty when zeroed, takes no locks, and only grows.
#pragma once

#include "runtime/class/class.h"

enum { SITE_TABLE_BITS = 10 };

typedef struct SiteEntry {
  struct SiteEntry *next;
  uint64_t key;
  void *value;
} SiteEntry;

typedef struct {
  SiteEntry *buckets[1 << SITE_TABLE_BITS];
} SiteTable;

static inline uint64_t site_key(LowAddress class, uint16_t method_index, uint16_t place) {
  return (uint64_t)place << 48 | (uint64_t)method_index << 32 | class;
}

// Null when the key is absent.
void *site_table_get(SiteTable *table, uint64_t key);
// Takes `value`, which is C memory. If the key has a value already, frees the new one and returns that.
void *site_table_add(SiteTable *table, uint64_t key, void *value);
