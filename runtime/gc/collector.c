// Decides when to collect. One thread stops the others, and either evacuates the young spaces or compacts the whole
// heap. The serial and the parallel collector differ only in whether workers help it, and epsilon never collects.
#include "runtime/base/clock.h"
#include "runtime/gc/compact.h"
#include "runtime/gc/log.h"
#include "runtime/gc/mark.h"
#include "runtime/gc/references.h"
#include "runtime/gc/sizing.h"
#include "runtime/gc/verify.h"
#include "runtime/heap/heap.h"
#include "runtime/stack/records.h"
#include "runtime/thread/monitor_table.h"
#include "runtime/thread/park.h"
#include "runtime/thread/threads.h"
#include "runtime/vm/options.h"

#include <errno.h>
#include <sys/param.h>

typedef enum { CAUSE_ALLOCATION, CAUSE_LAST_RESORT, CAUSE_REQUEST, CAUSE_STRESS } Cause;

static const char *const cause_names[] = {[CAUSE_ALLOCATION] = "Allocation Failure",
                                          [CAUSE_LAST_RESORT] = "Allocation Failure",
                                          [CAUSE_REQUEST] = "System.gc()",
                                          [CAUSE_STRESS] = "CollectEvery"};

typedef struct {
  Cause cause;
  bool full;
  size_t request; // The size of the allocation that waits.
} Collection;

enum { SOFT_MILLIS_PER_FREE_MB = 1000, STRESS_COLLECTIONS_PER_FULL = 8 };

// Guards the old space and the sizes. Eden needs no lock. Whoever collects holds it.
static VmLock heap_lock;
static bool never_collect;
static unsigned collection_count;
HeapHistory heap_history;

void heap_never_collect(void) { never_collect = true; }

void heap_start(void) {
  sizing_start(never_collect);
  if (vm_options.collector == COLLECTOR_EPSILON) {
    never_collect = true;
    vm_options.exit_on_out_of_memory = true; // No handler could free anything.
    spaces.eden.limit = spaces.eden.start;
  }
  if (vm_options.log_gc) log_start();
}

// For a program that has shown that it allocates a lot. The spaces that may stay small begin with small pages.
static void use_huge_pages(void) {
  static bool done;
  if (done) return;
  done = true;
  space_use_huge_pages(&spaces.eden, 0);
  space_use_huge_pages(&spaces.old, HUGE_PAGE_SIZE);
  space_use_huge_pages(&spaces.survivors, HUGE_PAGE_SIZE);
  space_use_huge_pages(&spaces.spare, HUGE_PAGE_SIZE);
}

static void collect_young(const Collection *collection) {
  jlong start = monotonic_nanos();
  references_begin(KEEP_SOFT_REFERENCES);
  Survival survival = evacuate_young(sizing_tenuring_age());
  if (collection->cause == CAUSE_ALLOCATION) sizing_note_pause(&survival, start, monotonic_nanos());
  sizing_after_young(&survival);
  if (vm_options.log_gc && vm_options.log_gc_ages) log_ages(&survival);
}

static void collect_all(const Collection *collection) {
  static size_t last_live;
  size_t free_mb = (sizing_maximum() - MIN(last_live, sizing_maximum())) / MB;
  references_begin(collection->cause == CAUSE_LAST_RESORT ? CLEAR_SOFT_REFERENCES
                                                          : (jlong)free_mb * SOFT_MILLIS_PER_FREE_MB);
  size_t used_before = spaces_used();
  mark_heap();
  // Gaps would count against a heap that is nearly full, and a request is for all the memory back.
  bool is_roomy = spaces_used() + collection->request < sizing_maximum() / 4 * 3;
  compact_heap(is_roomy && (collection->cause == CAUSE_ALLOCATION || collection->cause == CAUSE_STRESS));
  last_live = space_used(&spaces.old);
  bool fits = sizing_fits(collection->request, current_thread->out_of_memory);
  sizing_after_full(used_before, fits ? collection->request : 0, collection->cause == CAUSE_REQUEST);
}

static HeapUsage usage_of(size_t used) {
  size_t committed = sizing_committed();
  return (HeapUsage){MIN(used, committed), committed};
}

static void record_collection(const Collection *collection, HeapUsage before, jlong start) {
  CollectionTotals *totals = &heap_history.collections[collection->full];
  jlong end = monotonic_nanos();
  heap_history.after_last = usage_of(spaces_used());
  *totals = (CollectionTotals){totals->count + 1,       totals->nanos + end - start,       start, end, before,
                               heap_history.after_last, collection->cause == CAUSE_REQUEST};
  if (before.used > heap_history.peak.used) heap_history.peak = before;
  event_signal(&heap_history.event);
}

static void collect_at_safepoint(void *context) {
  const Collection *collection = context;
  jlong start = monotonic_nanos();
  HeapUsage before = usage_of(spaces_used());
  if (vm_options.log_gc) log_begin_collection(collection_count, collection->full, cause_names[collection->cause]);
  if (vm_options.verify_heap) verify_heap("before a collection");
  if (collection->cause == CAUSE_ALLOCATION) use_huge_pages();
  for (Thread *thread = all_threads; thread; thread = thread->next) {
    thread->allocation_top = thread->allocation_end = NULL;
    thread->buffer_size /= 4;
  }
  monitors_deflate();
  if (collection->full)
    collect_all(collection);
  else
    collect_young(collection);
  monitors_rehash();
  if (vm_options.verify_heap) verify_heap("after a collection");
  references_end();
  if (vm_options.log_gc) log_end_collection();
  record_collection(collection, before, start);
  collection_count++;
}

// Keeps errno, which a native may be about to put into an exception.
static void collect(Cause cause, bool full, size_t request) {
  int saved = errno;
  at_safepoint(collect_at_safepoint, &(Collection){cause, full, request});
  errno = saved;
}

void heap_collect(void) {
  if (never_collect) return;
  SCOPED_LOCK(&heap_lock);
  collect(CAUSE_REQUEST, true, 0);
}

static Chunk allocate_old(size_t size) {
  if (size >= 2 * HUGE_PAGE_SIZE) use_huge_pages();
  return space_allocate(&spaces.old, size, size);
}

static Chunk allocate_within_budget(size_t needed, size_t wanted) {
  if (!sizing_is_large(needed)) return space_allocate(&spaces.eden, needed, wanted);
  return sizing_old_has_room(needed) ? allocate_old(needed) : (Chunk){0};
}

// The full collection has left room in the old space, whatever other threads have taken from eden since.
static Chunk allocate_after_full(size_t needed, size_t wanted) {
  if (!sizing_fits(needed, current_thread->out_of_memory)) return (Chunk){0};
  Chunk chunk = sizing_is_large(needed) ? (Chunk){0} : space_allocate(&spaces.eden, needed, wanted);
  return chunk.start ? chunk : allocate_old(needed);
}

static Chunk allocate_for_ever(size_t size) {
  if (space_used(&spaces.old) > HUGE_PAGE_SIZE) use_huge_pages();
  return sizing_fits(size, current_thread->out_of_memory) ? allocate_old(size) : (Chunk){0};
}

static Chunk allocate_or_collect(size_t needed, size_t wanted) {
  SCOPED_LOCK(&heap_lock);
  if (never_collect) return allocate_for_ever(wanted);
  Chunk chunk = allocate_within_budget(needed, wanted);
  while (!chunk.start && !sizing_is_large(needed) && sizing_old_has_room(0)) {
    collect(CAUSE_ALLOCATION, false, needed);
    chunk = allocate_within_budget(needed, wanted);
  }
  if (chunk.start) return chunk;
  collect(CAUSE_ALLOCATION, true, needed);
  chunk = allocate_after_full(needed, wanted);
  if (chunk.start || !references_kept_soft()) return chunk;
  collect(CAUSE_LAST_RESORT, true, needed);
  return allocate_after_full(needed, wanted);
}

// Starts once there is a main thread, by when the classes that the collector names are loaded.
static void collect_for_stress(void) {
  static unsigned allocations;
  if (never_collect || !current_thread->java_thread) return;
  if (__atomic_add_fetch(&allocations, 1, __ATOMIC_RELAXED) % vm_options.collect_every) return;
  SCOPED_LOCK(&heap_lock);
  if (!sizing_fits(MB, false)) return; // A full heap must fail in the usual way, while it has its reserve.
  collect(CAUSE_STRESS, collection_count % STRESS_COLLECTIONS_PER_FULL == 0 || !sizing_old_has_room(0), 0);
}

Chunk collector_allocate(size_t needed, size_t wanted) {
  if (UNLIKELY(vm_options.collect_every)) collect_for_stress();
  Chunk chunk = sizing_is_large(needed) ? (Chunk){0} : space_allocate(&spaces.eden, needed, wanted);
  return chunk.start ? chunk : allocate_or_collect(needed, wanted);
}

size_t heap_maximum(void) {
  SCOPED_LOCK(&heap_lock);
  return sizing_maximum();
}

HeapUsage heap_usage(void) {
  SCOPED_LOCK(&heap_lock);
  return usage_of(spaces_used() - (current_thread->allocation_end - current_thread->allocation_top));
}
