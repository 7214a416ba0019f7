// An object's first bit is set when it is reached, and the rest when it is scanned. So reaching an object does not read
// it, and a short queue before the scan gives its prefetch time to arrive.
#include "runtime/gc/mark.h"

#include "runtime/class/loader.h"
#include "runtime/gc/cards.h"
#include "runtime/gc/references.h"

enum { QUEUE_LENGTH = 8 };

typedef struct {
  uint64_t *live_map;
  WorkList work;
} Marking;

// The marking loop works on a local copy of this, which no store to the map can alias.
static Marking shared;

ALWAYS_INLINE void reach(Marking *state, Object *object) {
  if ((uintptr_t)object < HEAP_ADDRESS || bitmap_get(state->live_map, live_index(object))) return;
  bitmap_set(state->live_map, live_index(object));
  work_list_push(&state->work, ref_encode(object));
}

ALWAYS_INLINE void reach_slot(Ref *slot, void *state) { reach(state, ref_decode(*slot)); }

ALWAYS_INLINE void scan(Marking *state, Object *object) {
  const Class *class = object_class(object);
  bitmap_set_run(state->live_map, live_index(object), layout_size(object, class) / OBJECT_ALIGNMENT);
  if (UNLIKELY(class_is_reference(class)) && !references_discover(object)) reach_slot(referent_slot(object), state);
  if (UNLIKELY(class->flags & CLASS_UNLOADABLE)) reach(state, class_mirror(class));
  each_strong_slot(object, class, reach_slot, state);
}

static void drain(void) {
  Marking state = shared;
  Object *queue[QUEUE_LENGTH];
  for (size_t added = 0, taken = 0;; taken++) {
    while (added - taken < QUEUE_LENGTH && !work_list_is_empty(&state.work))
      __builtin_prefetch(queue[added++ % QUEUE_LENGTH] = work_list_pop(&state.work));
    if (added == taken) break;
    scan(&state, queue[taken % QUEUE_LENGTH]);
  }
  shared = state;
}

static Object *keep_alive(RootVisitor *, Object *object) {
  reach(&shared, object);
  return object;
}

static Object *if_alive(RootVisitor *, Object *object) {
  return (uintptr_t)object < HEAP_ADDRESS || bitmap_get(spaces.live_map, live_index(object)) ? object : NULL;
}

void mark_heap(void) {
  shared.live_map = spaces.live_map;
  Tracer tracer = {{keep_alive}, {if_alive}, drain};
  cards_visit_image(&tracer.keep_alive);
  roots_mark_for_unloading(&tracer.keep_alive);
  drain();
  references_process(&tracer);
  classes_unload(&tracer.if_alive);
  work_list_free(&shared.work);
}

static void clear_space(const Space *space) {
  table_clear(&spaces.live_map[live_index(space->start) / 64], &spaces.live_map[(live_index(space->top) + 63) / 64]);
}

void mark_clear(void) {
  clear_space(&spaces.old);
  clear_space(&spaces.eden);
  clear_space(&spaces.survivors);
}
