// An object is marked when it is scanned, and may be on work lists several times until then. So reaching an object does
// not read it, a short queue before the scan gives its prefetch time to arrive, and a race takes one atomic
// instruction.
#include "runtime/gc/mark.h"

#include "runtime/class/loader.h"
#include "runtime/gc/cards.h"
#include "runtime/gc/references.h"
#include "runtime/gc/stealing.h"
#include "runtime/gc/workers.h"

enum { QUEUE_LENGTH = 16 };

// The marking loop works on a local copy of this, which no store to the map can alias.
typedef struct {
  uint64_t *live_map;
  Ref *region_starts;
  WorkList work;
} Marking;

static Marking leader; // That of the thread that collects, while it works alone.

ALWAYS_INLINE bool is_marked(const Marking *state, const Object *object) {
  return (uintptr_t)object < HEAP_ADDRESS || bitmap_get(state->live_map, live_index(object));
}

ALWAYS_INLINE void reach(Marking *state, Object *object) {
  if (!is_marked(state, object)) work_list_push(&state->work, ref_encode(object));
}

ALWAYS_INLINE void reach_slot(Ref *slot, void *state) { reach(state, ref_decode(*slot)); }

// Returns false if it was marked already.
ALWAYS_INLINE bool mark(Marking *state, const Object *object, size_t size, bool racing) {
  size_t first = live_index(object), end = first + size / OBJECT_ALIGNMENT, next_word = (first | 63) + 1;
  uint64_t *word = &state->live_map[first / 64], bits = bitmap_word_mask(first, end);
  if (*word & bits) return false;
  if (!racing)
    *word |= bits;
  else if (__atomic_fetch_or(word, bits, __ATOMIC_RELAXED) & bits)
    return false;
  if (UNLIKELY(end > next_word)) bitmap_set_run(state->live_map, next_word, end - next_word, racing);
  return true;
}

ALWAYS_INLINE void scan(Marking *state, Object *object, bool racing) {
  const Class *class = object_class(object);
  if (!mark(state, object, layout_size(object, class), racing)) return;
  Ref *start = &state->region_starts[heap_offset(object) / REGION_SIZE];
  if (UNLIKELY(~ref_encode(object) > __atomic_load_n(start, __ATOMIC_RELAXED))) {
    if (racing)
      __atomic_fetch_max(start, ~ref_encode(object), __ATOMIC_RELAXED);
    else
      *start = ~ref_encode(object);
  }
  if (UNLIKELY(class_is_reference(class)) && !references_discover(object))
    reach(state, ref_decode(*referent_slot(object)));
  if (UNLIKELY(class->flags & CLASS_UNLOADABLE)) reach(state, class_mirror(class));
  each_strong_slot(object, class, reach_slot, state);
}

ALWAYS_INLINE bool step(Marking *tracer, bool racing) {
  Marking state = *tracer;
  Object *queue[QUEUE_LENGTH];
  size_t added = 0;
  for (size_t taken = 0;; taken++) {
    while (added - taken < QUEUE_LENGTH && added < STEP_LENGTH && !work_list_is_empty(&state.work))
      __builtin_prefetch(queue[added++ % QUEUE_LENGTH] = work_list_pop(&state.work));
    if (added == taken) break;
    scan(&state, queue[taken % QUEUE_LENGTH], racing);
  }
  *tracer = state;
  return added;
}

static bool step_alone(void *tracer) { return step(tracer, false); }
static bool step_racing(void *tracer) { return step(tracer, true); }

static void help(void) {
  Marking state = leader;
  trace_share(step_racing, &state, &state.work);
}

static void drain(void) {
  if (trace_alone(step_alone, &leader)) return;
  unsigned workers = workers_for(spaces_used());
  if (workers > 1) trace_together(workers, &leader.work, help);
  while (step_alone(&leader)) {
  }
}

static Object *keep_alive(RootVisitor *, Object *object) {
  reach(&leader, object);
  return object;
}

static Object *if_alive(RootVisitor *, Object *object) { return is_marked(&leader, object) ? object : NULL; }

void mark_heap(void) {
  leader = (Marking){spaces.live_map, spaces.region_starts, {0}};
  Tracer tracer = {{keep_alive}, {if_alive}, drain};
  cards_visit_image(&tracer.keep_alive);
  roots_mark_for_unloading(&tracer.keep_alive);
  drain();
  references_process(&tracer);
  classes_unload(&tracer.if_alive);
  work_list_free(&leader.work);
}

static void clear_space(const Space *space) {
  table_clear(&spaces.live_map[live_index(space->start) / 64], &spaces.live_map[(live_index(space->top) + 63) / 64]);
}

void mark_clear(void) {
  clear_space(&spaces.old);
  clear_space(&spaces.eden);
  clear_space(&spaces.survivors);
}
