#include "runtime/gc/spaces.h"

#include "runtime/thread/thread.h"
#include "runtime/vm/options.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

enum { LARGEST_PAGE_SIZE = 64 * KB, POISON = 0xDB };

Spaces spaces;

static bool reserve_at(uintptr_t address, size_t size) {
  void *memory = mmap((void *)address, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
  if (memory != MAP_FAILED && memory != (void *)address) munmap(memory, size); // An old kernel took it as a hint.
  return memory == (void *)address;
}

static void *take(char **next, size_t size) {
  *next += size;
  return *next - size;
}

static Space take_space(char **next, size_t size) {
  char *start = take(next, size);
  return (Space){.start = start, .top = start, .limit = start, .end = start + size, .untouched = start};
}

bool spaces_reserve(size_t old_size, size_t eden_size, size_t survivor_size) {
  size_t size = old_size + eden_size + 2 * survivor_size;
  size_t reference_map_size = old_size / 32 + KB, live_map_size = size / 64 + KB, destinations_size = size / 128;
  size_t regions_size = size / REGION_SIZE * sizeof(Ref);
  size_t total = size + reference_map_size + live_map_size + destinations_size + regions_size;
  if (!reserve_at(HEAP_ADDRESS, total)) return false;
  if (!reserve_at(CARD_TABLE_ADDRESS, (HEAP_ADDRESS + size) >> CARD_SHIFT)) {
    munmap((void *)HEAP_ADDRESS, total);
    return false;
  }
  char *next = (char *)HEAP_ADDRESS;
  spaces.old = take_space(&next, old_size);
  spaces.old.limit = spaces.old.end;
  spaces.old_scanned = spaces.old.start;
  spaces.young_start = next;
  spaces.survivors = take_space(&next, survivor_size);
  spaces.eden = take_space(&next, eden_size);
  spaces.spare = take_space(&next, survivor_size);
  spaces.young_end = next;
  spaces.reference_map = take(&next, reference_map_size);
  spaces.live_map = take(&next, live_map_size);
  spaces.destinations = take(&next, destinations_size);
  spaces.region_starts = take(&next, regions_size);
  return true;
}

Chunk space_claim(Space *space, size_t needed, size_t wanted) {
  char *top = __atomic_load_n(&space->top, __ATOMIC_RELAXED);
  size_t size;
  do {
    size = MIN(wanted, (size_t)(space->limit - top));
    if (size < needed) return (Chunk){0};
  } while (!__atomic_compare_exchange_n(&space->top, &top, top + size, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
  return (Chunk){top, size};
}

Chunk space_allocate(Space *space, size_t needed, size_t wanted) {
  Chunk chunk = space_claim(space, needed, wanted);
  if (chunk.start && chunk.start < space->untouched)
    memset(chunk.start, 0, MIN(chunk.size, (size_t)(space->untouched - chunk.start)));
  return chunk;
}

void space_touch_ahead(const Space *space, Chunk claimed) {
  char *page = (char *)align_up((uintptr_t)claimed.start, HUGE_PAGE_SIZE), *next = page + HUGE_PAGE_SIZE;
  if (page < claimed.start + claimed.size && next >= space->untouched && next < space->limit)
    madvise(next, HUGE_PAGE_SIZE, MADV_POPULATE_WRITE);
}

void space_truncate(Space *space, char *top) {
  if (vm_options.collect_every && top < space->top) memset(top, POISON, space->top - top);
  space->untouched = MAX(space->untouched, space->top);
  space->top = top;
}

void space_release(Space *space, size_t kept) {
  if (vm_options.collect_every) return; // Keeps the poison.
  char *from = space->start + align_up(MAX(kept, space_used(space)), HUGE_PAGE_SIZE);
  if (from >= space->untouched) return;
  if (madvise(from, align_up(space->untouched - from, HUGE_PAGE_SIZE), MADV_DONTNEED) == 0) space->untouched = from;
}

void space_use_huge_pages(const Space *space, size_t skipped) {
  if (space->start + skipped < space->end)
    madvise(space->start + skipped, space->end - space->start - skipped, MADV_HUGEPAGE);
}

void table_clear(void *start, void *end) {
  char *first_page = (char *)align_up((uintptr_t)start, LARGEST_PAGE_SIZE);
  char *last_page = (char *)((uintptr_t)end & -(uintptr_t)LARGEST_PAGE_SIZE);
  if (last_page > first_page + 4 * MB && madvise(first_page, last_page - first_page, MADV_DONTNEED) == 0) {
    memset(start, 0, first_page - (char *)start);
    start = last_page;
  }
  memset(start, 0, (char *)end - (char *)start);
}
