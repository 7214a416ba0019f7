// Each bucket is a list whose entries never change once a compare-and-swap has put them at its head.
#include "runtime/interp/site_table.h"

#include <stdlib.h>

static SiteEntry **bucket_of(SiteTable *table, uint64_t key) {
  return &table->buckets[key * 0x9E3779B97F4A7C15U >> (64 - SITE_TABLE_BITS)];
}

static void *find(const SiteEntry *entry, uint64_t key) {
  while (entry && entry->key != key) entry = entry->next;
  return entry ? entry->value : NULL;
}

void *site_table_get(SiteTable *table, uint64_t key) {
  return find(__atomic_load_n(bucket_of(table, key), __ATOMIC_ACQUIRE), key);
}

void *site_table_add(SiteTable *table, uint64_t key, void *value) {
  SiteEntry **bucket = bucket_of(table, key);
  SiteEntry *entry = must_allocate(sizeof(SiteEntry));
  *entry = (SiteEntry){__atomic_load_n(bucket, __ATOMIC_ACQUIRE), key, value};
  void *first;
  while (!(first = find(entry->next, key)))
    if (__atomic_compare_exchange_n(bucket, &entry->next, entry, true, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
      return value;
  free(entry);
  free(value);
  return first;
}
