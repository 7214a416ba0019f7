// An object that has been copied has STATUS_FORWARDED, and the Ref of its copy in place of its class.
#include "runtime/gc/evacuate.h"

#include "runtime/gc/cards.h"
#include "runtime/gc/references.h"

#include <string.h>
#include <sys/param.h>

typedef struct {
  Ref from_start, from_size; // The range that is being emptied.
  Ref young_start;
  uint32_t tenuring_status; // The tenuring age, in its place in the status.
  char *spare_top, *spare_limit, *old_top;
  WorkList work;
} Evacuation;

// The copying loop works on a local copy of this, which no store to the heap can alias.
static Evacuation shared;
static AgeTable ages;

ALWAYS_INLINE bool is_condemned(const Evacuation *state, Ref ref) { return ref - state->from_start < state->from_size; }

// Most objects take one or two overlapping moves.
ALWAYS_INLINE void copy_bytes(char *to, const char *from, size_t size) {
  if (LIKELY(size - 16 <= 16)) {
    memcpy(to, from, 16);
    memcpy(to + size - 16, from + size - 16, 16);
  } else if (size - 32 <= 32) {
    memcpy(to, from, 32);
    memcpy(to + size - 32, from + size - 32, 32);
  } else {
    memcpy(to, from, size);
  }
}

ALWAYS_INLINE Ref forward(Evacuation *state, Object *object) {
  uint32_t status = object->status;
  if (status & STATUS_FORWARDED) return object->class;
  const Class *class = object_class(object);
  size_t size = layout_size(object, class);
  Object *copy;
  if ((status & STATUS_AGE_MASK) < state->tenuring_status && size <= (size_t)(state->spare_limit - state->spare_top)) {
    copy = (Object *)state->spare_top;
    state->spare_top += size;
    status += 1 << STATUS_AGE_SHIFT;
    ages.bytes[(status & STATUS_AGE_MASK) >> STATUS_AGE_SHIFT] += size;
  } else {
    copy = (Object *)state->old_top;
    state->old_top += size;
  }
  copy_bytes((char *)copy, (const char *)object, size);
  copy->status = status;
  *object = (Object){ref_encode(copy), STATUS_FORWARDED};
  if (class->layout != LAYOUT_PRIMITIVE_ARRAY) work_list_push(&state->work, ref_encode(copy));
  return ref_encode(copy);
}

ALWAYS_INLINE void update_slot(Ref *slot, void *context) {
  Evacuation *state = context;
  if (!is_condemned(state, *slot)) return;
  Ref moved = *slot = forward(state, ref_decode(*slot));
  if (ref_encode(slot) < state->young_start && moved >= state->young_start) *card_of(slot) = CARD_DIRTY;
}

ALWAYS_INLINE void scan(Evacuation *state, Object *object) {
  const Class *class = object_class(object);
  if (ref_encode(object) < state->young_start) cards_map_object(object, class);
  if (UNLIKELY(class_is_reference(class))) {
    Ref *referent = referent_slot(object);
    if (!is_condemned(state, *referent) || !references_discover(object)) update_slot(referent, state);
  }
  each_strong_slot(object, class, update_slot, state);
}

static void drain(void) {
  Evacuation state = shared;
  while (!work_list_is_empty(&state.work)) scan(&state, work_list_pop(&state.work));
  shared = state;
}

static Object *keep_alive(RootVisitor *, Object *object) {
  return is_condemned(&shared, ref_encode(object)) ? ref_decode(forward(&shared, object)) : object;
}

static Object *if_alive(RootVisitor *, Object *object) {
  if (!is_condemned(&shared, ref_encode(object))) return object;
  return object->status & STATUS_FORWARDED ? ref_decode(object->class) : NULL;
}

// Objects that were allocated in the old space are treated as if they had just been promoted.
static void push_new_old_objects(void) {
  for (char *next = spaces.old_scanned; next < spaces.old.top;) {
    Object *object = (Object *)next;
    work_list_push(&shared.work, ref_encode(object));
    next += layout_size(object, object_class(object));
  }
}

AgeTable evacuate_young(unsigned tenuring_age) {
  Ref from_start = ref_encode(MIN(spaces.eden.start, spaces.survivors.start));
  shared = (Evacuation){.from_start = from_start,
                        .from_size = ref_encode(MAX(spaces.eden.top, spaces.survivors.top)) - from_start,
                        .young_start = ref_encode(spaces.young_start),
                        .tenuring_status = tenuring_age << STATUS_AGE_SHIFT,
                        .spare_top = spaces.spare.start,
                        .spare_limit = spaces.spare.limit,
                        .old_top = spaces.old.top};
  ages = (AgeTable){0};
  Tracer tracer = {{keep_alive}, {if_alive}, drain};
  push_new_old_objects();
  cards_visit_young(&tracer.keep_alive);
  roots_visit_strong(&tracer.keep_alive);
  drain();
  references_process(&tracer);
  work_list_free(&shared.work);

  spaces.old_scanned = spaces.old.top = shared.old_top;
  spaces.spare.top = shared.spare_top;
  space_truncate(&spaces.eden, spaces.eden.start);
  space_truncate(&spaces.survivors, spaces.survivors.start);
  Space emptied = spaces.survivors;
  spaces.survivors = spaces.spare;
  spaces.spare = emptied;
  return ages;
}
