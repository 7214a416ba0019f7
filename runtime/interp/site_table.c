// Each bucket is a list whose entries never change once a compare-and-swap has put them at its head.
#include "runtime/interp/site_table.h"

typedef struct SiteEntry {
  struct SiteEntry *next;
  uint64_t key;
  void *value;
} SiteEntry;

enum { BUCKET_BITS = 5 };

static SiteEntry **bucket_of(Class *class, uint64_t key) {
  void **slot = &class_members(class)->interpreter_data;
  void *buckets = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
  if (!buckets) {
    void *fresh = class_allocate(class, sizeof(SiteEntry *) << BUCKET_BITS);
    if (__atomic_compare_exchange_n(slot, &buckets, fresh, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) buckets = fresh;
  }
  return (SiteEntry **)buckets + (key * 0x9E3779B97F4A7C15U >> (64 - BUCKET_BITS));
}

static void *find(const SiteEntry *entry, uint64_t key) {
  while (entry && entry->key != key) entry = entry->next;
  return entry ? entry->value : NULL;
}

void *site_table_get(Class *class, uint64_t key) {
  return find(__atomic_load_n(bucket_of(class, key), __ATOMIC_ACQUIRE), key);
}

void *site_table_add(Class *class, uint64_t key, void *value) {
  SiteEntry **bucket = bucket_of(class, key);
  SiteEntry *entry = class_allocate(class, sizeof(SiteEntry));
  *entry = (SiteEntry){__atomic_load_n(bucket, __ATOMIC_ACQUIRE), key, value};
  void *first;
  while (!(first = find(entry->next, key)))
    if (__atomic_compare_exchange_n(bucket, &entry->next, entry, true, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
      return value;
  return first;
}
