#include "runtime/thread/monitor_table.h"

#include "runtime/heap/heap.h"
#include "runtime/thread/futex.h"

#include <stdlib.h>

enum { BUCKET_BITS = 13 };

static Monitor *buckets[1 << BUCKET_BITS];
static VECTOR(Monitor *) monitors;
static uint32_t inflation_lock; // Never held across a safepoint.

static Monitor **bucket_of(const Object *object) {
  return &buckets[ref_encode(object) * 0x9E3779B1U >> (32 - BUCKET_BITS)];
}

static void insert(Monitor *monitor) {
  Monitor **bucket = bucket_of(monitor->object);
  monitor->next = *bucket;
  __atomic_store_n(bucket, monitor, __ATOMIC_RELEASE);
}

static Monitor *find(const Object *object) {
  if ((__atomic_load_n(&object->status, __ATOMIC_ACQUIRE) & STATUS_LOCK_MASK) != STATUS_INFLATED) return NULL;
  Monitor *monitor = __atomic_load_n(bucket_of(object), __ATOMIC_ACQUIRE);
  while (monitor->object != object) monitor = monitor->next;
  return monitor;
}

// The monitor is in the table, and as held as the thin or biased lock, before the status leads anyone to it.
static Monitor *create(Object *object) {
  Monitor *monitor = must_allocate(sizeof *monitor);
  monitor->object = object;
  VECTOR_PUSH(&monitors, monitor);
  insert(monitor);
  uint32_t status = __atomic_load_n(&object->status, __ATOMIC_RELAXED), kept;
  do {
    uint32_t state = status & STATUS_LOCK_MASK;
    monitor->word = state == STATUS_UNLOCKED ? FUTEX_FREE : FUTEX_HELD;
    kept = status & (state == STATUS_BIASED ? STATUS_AGE_MASK : ~STATUS_LOCK_MASK);
  } while (!__atomic_compare_exchange_n(&object->status, &status, kept | STATUS_INFLATED, true, __ATOMIC_ACQ_REL,
                                        __ATOMIC_RELAXED));
  return monitor;
}

static Monitor *find_or_create(Object *object) {
  futex_lock(&inflation_lock);
  Monitor *monitor = find(object) ?: create(object);
  futex_unlock(&inflation_lock);
  return monitor;
}

Monitor *monitor_inflate(Object *object) {
  Monitor *monitor = find(object);
  if (LIKELY(monitor)) return monitor;
  if (multithreaded) object_identity_hash(object); // Ends any bias, and keeps a new one out.
  return find_or_create(object);
}

void monitor_inflate_held(Object *object) { find_or_create(object); }

void monitors_deflate(void) {
  uint32_t kept = 0;
  VECTOR_EACH (entry, &monitors) {
    Monitor *monitor = *entry;
    *bucket_of(monitor->object) = NULL;
    if (monitor->users || __atomic_load_n(&monitor->word, __ATOMIC_RELAXED) != FUTEX_FREE) {
      monitors.items[kept++] = monitor;
    } else {
      monitor->object->status &= ~STATUS_LOCK_MASK;
      free(monitor);
    }
  }
  monitors.count = kept;
}

void monitors_visit_roots(RootVisitor *visitor) {
  VECTOR_EACH (entry, &monitors) visit_pointer(visitor, &(*entry)->object);
}

void monitors_rehash(void) {
  VECTOR_EACH (entry, &monitors) insert(*entry);
}
