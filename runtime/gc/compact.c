// An object's new address is the count of live bytes before it, which a table and one word of the live map give. So
// headers hold no forwarding address, and each piece of the heap is updated, and then moved while it is in the cache.
// Workers take the pieces in order. One moves when the earlier ones that lie where it goes have moved.
#include "runtime/gc/compact.h"

#include "runtime/base/search.h"
#include "runtime/gc/cards.h"
#include "runtime/gc/mark.h"
#include "runtime/gc/trace.h"
#include "runtime/gc/workers.h"
#include "runtime/thread/futex.h"

#include <string.h>

enum { BYTES_PER_GAP_BYTE = 32 };

// The live objects that start in one region.
typedef struct {
  char *from, *end;
  char *to, *to_end;
  uint32_t is_done;
} Piece;

static VECTOR(Piece) pieces; // In order of address.
static uint32_t next_piece;
static uint32_t edge_lock; // For the words of the reference map that two pieces share.

// Objects below this stay where they are. So do null and the image.
static Ref first_moved;

static char *address_of(size_t index) { return (char *)HEAP_ADDRESS + index * OBJECT_ALIGNMENT; }

static void cut_into_pieces(const Space *space) {
  uint32_t first = pieces.count;
  for (char *region = space->start; region < space->top; region += REGION_SIZE) {
    Ref *start = &spaces.region_starts[heap_offset(region) / REGION_SIZE];
    if (!*start) continue;
    char *from = (char *)ref_decode(~*start);
    *start = 0;
    if (pieces.count > first) pieces.items[pieces.count - 1].end = from;
    VECTOR_PUSH(&pieces, (Piece){.from = from, .end = space->top, .to = from});
  }
}

// The pieces are those of the old space. Returns the end of the last one that stays.
static char *choose_first_moved(bool leave_gaps) {
  char *chosen = spaces.old.start;
  size_t live = 0;
  VECTOR_EACH (piece, &pieces) {
    size_t own = bitmap_count(spaces.live_map, live_index(piece->from), live_index(piece->end)) * OBJECT_ALIGNMENT;
    live += own;
    size_t dead = heap_offset(piece->end) - live;
    bool is_dense = own >= (size_t)(piece->end - piece->from) / 2;
    if (!dead || (leave_gaps && is_dense && dead <= live / BYTES_PER_GAP_BYTE)) chosen = piece->end;
  }
  return chosen;
}

ALWAYS_INLINE size_t live_before(size_t index) {
  return __builtin_popcountll(spaces.live_map[index / 64] & ((1ULL << index % 64) - 1));
}

// Returns where the next piece goes.
static char *plan_piece(Piece *piece, char *to) {
  piece->to = to;
  size_t first = live_index(piece->from), end = live_index(piece->end);
  Ref destination = ref_encode(to) - live_before(first);
  for (size_t word = first / 64; word < (end + 63) / 64; word++) {
    if (!spaces.live_map[word]) continue;
    spaces.destinations[word] = destination;
    destination += __builtin_popcountll(spaces.live_map[word]);
  }
  return piece->to_end = to + bitmap_count(spaces.live_map, first, end) * OBJECT_ALIGNMENT;
}

// Returns the new top of the old space.
static char *plan(bool leave_gaps) {
  cut_into_pieces(&spaces.old);
  char *top = choose_first_moved(leave_gaps);
  first_moved = ref_encode(top);
  bool eden_is_lower = spaces.eden.start < spaces.survivors.start;
  cut_into_pieces(eden_is_lower ? &spaces.eden : &spaces.survivors);
  cut_into_pieces(eden_is_lower ? &spaces.survivors : &spaces.eden);
  VECTOR_EACH (piece, &pieces) {
    if (ref_encode(piece->from) < first_moved)
      piece->to_end = piece->end;
    else
      top = plan_piece(piece, top);
  }
  return top;
}

ALWAYS_INLINE Ref destination_of(const Object *object) {
  return spaces.destinations[live_index(object) / 64] + live_before(live_index(object));
}

ALWAYS_INLINE void update_slot(Ref *slot, void *) {
  if (*slot >= first_moved) *slot = destination_of(ref_decode(*slot));
}

static Object *update_root(RootVisitor *, Object *object) {
  return ref_encode(object) >= first_moved ? ref_decode(destination_of(object)) : object;
}

// Updates a run of adjacent live objects, and maps them for where they go.
static void update_run(const Piece *piece, char *from, const char *end, char *to) {
  for (size_t size; from < end; from += size, to += size) {
    Object *object = (Object *)from;
    const Class *class = object_class(object);
    size = layout_size(object, class);
    each_slot(object, class, update_slot, NULL);
    bool is_at_edge = to < piece->to + MAP_WORD_SPAN || to + size + MAP_WORD_SPAN > piece->to_end;
    if (UNLIKELY(is_at_edge)) futex_lock(&edge_lock);
    cards_map_object(object, class, to);
    if (UNLIKELY(is_at_edge)) futex_unlock(&edge_lock);
  }
}

static void move_run(const Piece *, char *from, const char *end, char *to) {
  if (to != from) memmove(to, from, end - from);
}

ALWAYS_INLINE void each_run(const Piece *piece, void (*visit)(const Piece *, char *from, const char *end, char *to)) {
  bool stays = ref_encode(piece->from) < first_moved;
  char *to = piece->to;
  size_t end = live_index(piece->end);
  for (size_t next = live_index(piece->from); (next = bitmap_find(spaces.live_map, next, end, true)) < end;) {
    char *from = address_of(next);
    next = bitmap_find(spaces.live_map, next, end, false);
    visit(piece, from, address_of(next), stays ? from : to);
    to += address_of(next) - from;
  }
}

static void await_room(const Piece *piece) {
  Piece *other = &pieces.items[LAST_WHERE(i, pieces.count, pieces.items[i].from <= piece->to)];
  for (; other < piece && other->from < piece->to_end; other++)
    if (other->end > piece->to) workers_await(&other->is_done, false);
}

static void compact_pieces(void) {
  for (uint32_t index; (index = __atomic_fetch_add(&next_piece, 1, __ATOMIC_RELAXED)) < pieces.count;) {
    Piece *piece = &pieces.items[index];
    each_run(piece, update_run);
    if (ref_encode(piece->from) >= first_moved) {
      await_room(piece);
      each_run(piece, move_run);
    }
    workers_announce(&piece->is_done, true);
  }
}

void compact_heap(bool leave_gaps) {
  char *top = plan(leave_gaps);
  RootVisitor updater = {update_root};
  roots_visit_strong(&updater);
  roots_visit_weak(&updater);
  cards_visit_image(&updater);
  cards_reset(top);
  next_piece = 0;
  workers_run(workers_for(heap_offset(top)), compact_pieces);
  pieces.count = 0;

  mark_clear();
  if (heap_offset(top) < space_used(&spaces.old) / 2) // Gives its pages back.
    table_clear(spaces.destinations, &spaces.destinations[live_index(spaces.old.top) / 64]);
  space_truncate(&spaces.old, top);
  space_truncate(&spaces.survivors, spaces.survivors.start);
  space_truncate(&spaces.eden, spaces.eden.start);
  spaces.old_scanned = top;
}
