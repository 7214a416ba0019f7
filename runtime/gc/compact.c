// An object's new address is the count of live bytes before it, which a table and one word of the live map give. So
// headers hold no forwarding address, and one pass both updates and moves the objects.
#include "runtime/gc/compact.h"

#include "runtime/gc/cards.h"
#include "runtime/gc/mark.h"
#include "runtime/gc/trace.h"

#include <string.h>

// Objects below this stay where they are. So do null and the image.
static Ref first_moved;

static char *address_of(size_t index) { return (char *)HEAP_ADDRESS + index * OBJECT_ALIGNMENT; }

// Returns where the next space's objects go.
static Ref plan_space(const Space *space, Ref destination) {
  for (size_t word = live_index(space->start) / 64; word * 64 < live_index(space->top); word++) {
    if (!spaces.live_map[word]) continue;
    spaces.destinations[word] = destination;
    destination += __builtin_popcountll(spaces.live_map[word]);
  }
  return destination;
}

ALWAYS_INLINE Ref destination_of(const Object *object) {
  size_t index = live_index(object);
  uint64_t earlier = spaces.live_map[index / 64] & ((1ULL << index % 64) - 1);
  return spaces.destinations[index / 64] + __builtin_popcountll(earlier);
}

ALWAYS_INLINE void update_slot(Ref *slot, void *) {
  if (*slot >= first_moved) *slot = destination_of(ref_decode(*slot));
}

static Object *update_root(RootVisitor *, Object *object) {
  return ref_encode(object) >= first_moved ? ref_decode(destination_of(object)) : object;
}

// Moves a run of adjacent live objects, a piece at a time so that it is still in the cache when it is updated.
static void move_run(const char *from, const char *end, char *to) {
  enum { PIECE_SIZE = 16 * KB };
  char *moved = to, *last = to + (end - from);
  for (char *next = to; next < last;) {
    // Enough for any header that gives a size.
    while (moved < last && moved < next + sizeof(Mirror)) {
      size_t size = last - moved < (ptrdiff_t)PIECE_SIZE ? (size_t)(last - moved) : PIECE_SIZE;
      if (from != to) memmove(moved, from + (moved - to), size);
      moved += size;
    }
    Object *object = (Object *)next;
    const Class *class = object_class(object);
    next += layout_size(object, class);
    if (next > moved) {
      if (from != to) memmove(moved, from + (moved - to), next - moved);
      moved = next;
    }
    each_slot(object, class, update_slot, NULL);
    cards_map_object(object, class);
  }
}

static char *move_space(const Space *space, char *to) {
  size_t end = live_index(space->top);
  for (size_t next = live_index(space->start); (next = bitmap_find(spaces.live_map, next, end, true)) < end;) {
    size_t first = next;
    next = bitmap_find(spaces.live_map, first, end, false);
    move_run(address_of(first), address_of(next), to);
    to += (next - first) * OBJECT_ALIGNMENT;
  }
  return to;
}

void compact_heap(void) {
  Space *sources[] = {&spaces.old, &spaces.survivors, &spaces.eden};
  char *first_gap = address_of(bitmap_find(spaces.live_map, 0, live_index(spaces.old.top), false));
  first_moved = ref_encode(first_gap);
  Ref destination = ref_encode(spaces.old.start);
  for (size_t i = 0; i < COUNT_OF(sources); i++) destination = plan_space(sources[i], destination);

  RootVisitor updater = {update_root};
  roots_visit_strong(&updater);
  roots_visit_weak(&updater);
  cards_visit_image(&updater);
  cards_reset(first_gap);
  char *top = spaces.old.start;
  for (size_t i = 0; i < COUNT_OF(sources); i++) top = move_space(sources[i], top);

  mark_clear();
  space_truncate(&spaces.old, top);
  space_truncate(&spaces.survivors, spaces.survivors.start);
  space_truncate(&spaces.eden, spaces.eden.start);
  spaces.old_scanned = top;
}
