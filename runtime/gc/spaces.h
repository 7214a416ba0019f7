// The heap's memory. In order of address: the image, the old space, a survivor space, eden, the other survivor space.
// - Eden and either survivor space form one range, so one comparison tells whether an object is being evacuated.
// - The old space's addresses suffice for the whole heap. So a promotion never fails half-way: it exceeds the old
//   space's budget, and a full collection follows.
// - No space can be walked object by object: buffers are left unfilled, and compaction may leave small gaps.
#pragma once

#include "runtime/gc/collector.h"
#include "runtime/heap/object.h"

enum : size_t {
  KB = 1 << 10,
  MB = 1 << 20,
  HUGE_PAGE_SIZE = 2 * MB,
  CARD_SIZE = 1 << CARD_SHIFT,
  REGION_SIZE = 256 * KB
};

typedef struct {
  char *start;
  char *top;       // Objects end here.
  char *limit;     // Allocation stops here.
  char *end;       // Its addresses end here.
  char *untouched; // Memory is zero from here, or from `top` if that is higher.
} Space;

typedef struct {
  Space old, eden;
  Space survivors, spare; // The spare survivor space is empty between collections.
  char *young_start, *young_end;
  // Old objects above this were allocated there since the last collection. No card or map describes them yet.
  char *old_scanned;

  // Side tables, indexed from HEAP_ADDRESS.
  uint64_t *reference_map; // Of the old space: a bit for each four bytes, set where they hold a reference.
  uint64_t *live_map;      // A bit for each eight bytes of a marked object. Clear between collections.
  Ref *destinations;       // For each word of the live map, where compaction puts the first bytes that it marks.
  // For each region, the complement of the first marked object that starts in it, or 0. Clear between collections.
  Ref *region_starts;
} Spaces;

extern Spaces spaces;

// Reserves addresses for the spaces, their tables and the cards. The sizes are multiples of HUGE_PAGE_SIZE.
bool spaces_reserve(size_t old_size, size_t eden_size, size_t survivor_size);

static inline size_t space_used(const Space *space) {
  return __atomic_load_n(&space->top, __ATOMIC_RELAXED) - space->start;
}
static inline size_t spaces_used(void) {
  return space_used(&spaces.old) + space_used(&spaces.survivors) + space_used(&spaces.eden);
}
static inline size_t space_capacity(const Space *space) { return space->limit - space->start; }
static inline bool space_contains(const Space *space, const void *address) {
  return (const char *)address >= space->start && (const char *)address < space->top;
}
static inline bool is_young(const void *address) { return (const char *)address >= spaces.young_start; }
static inline size_t heap_offset(const void *address) { return (uintptr_t)address - HEAP_ADDRESS; }

// Takes memory from below the limit, as collector_allocate describes. Any running thread may call it.
Chunk space_allocate(Space *space, size_t needed, size_t wanted);
// The same, without zeroing it.
Chunk space_claim(Space *space, size_t needed, size_t wanted);
// For threads that fill a space side by side, after each claim. If they met a fresh huge page together, each would have
// one zeroed, so one of them asks for it early.
void space_touch_ahead(const Space *space, Chunk claimed);
// Frees everything from `top` on. Under -XX:CollectEvery, it is overwritten so that stale references fail at once.
void space_truncate(Space *space, char *top);
// Gives the system back the unused pages beyond the first `kept` bytes.
void space_release(Space *space, size_t kept);
// Asks for huge pages beyond the first `skipped` bytes.
void space_use_huge_pages(const Space *space, size_t skipped);

// Zeroes part of a side table, giving its pages back if there are many.
void table_clear(void *start, void *end);
