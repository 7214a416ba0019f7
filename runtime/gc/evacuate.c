// An object that has been copied has STATUS_FORWARDED, and the Ref of its copy in place of its class.
//
// One thread copies straight to the tops of the spaces. Several each fill buffers of their own, and race for an object
// with a compare-and-swap of its header. The winner copies it afterwards: the others need only its new address.
#include "runtime/gc/evacuate.h"

#include "runtime/gc/cards.h"
#include "runtime/gc/references.h"
#include "runtime/gc/stealing.h"
#include "runtime/gc/workers.h"
#include "runtime/thread/futex.h"

#include <string.h>
#include <sys/param.h>

// Buffers are aligned so that no two workers write the same word of the reference map.
enum : size_t { BUFFER_SIZE = 32 * KB, LARGEST_BUFFERED = BUFFER_SIZE / 16, BUFFER_ALIGNMENT = MAP_WORD_SPAN };

typedef struct {
  char *top, *limit;
} CopyBuffer;

// The copying loop works on a local copy of this, which no store to the heap can alias.
typedef struct {
  RootVisitor card_visitor;
  Ref from_start, from_size; // The range that is being emptied.
  Ref young_start;
  uint32_t tenuring_status; // The tenuring age, in its place in the status.
  CopyBuffer spare, old;
  WorkList work;
  Survival *survival;
} Evacuation;

static Evacuation leader; // That of the thread that collects, while it works alone.
static size_t last_kept;  // What the survivor space holds, without the gaps in it.
static uint32_t lock;     // Among workers: guards the leader's `survival`, and the forwarding of large objects.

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

ALWAYS_INLINE bool has_room(CopyBuffer buffer, size_t size) { return size <= (size_t)(buffer.limit - buffer.top); }

ALWAYS_INLINE Object *take(CopyBuffer *buffer, size_t size) {
  buffer->top += size;
  return (Object *)(buffer->top - size);
}

ALWAYS_INLINE bool may_stay_young(const Evacuation *state, Object header) {
  return (header.status & STATUS_AGE_MASK) < state->tenuring_status;
}

ALWAYS_INLINE Ref fill_copy(Evacuation *state, Object *copy, const Object *object, Object header, size_t size) {
  const Class *class = low_pointer(header.class);
  copy_bytes((char *)copy, (const char *)object, size);
  if (header.status & STATUS_AGE_MASK) state->survival->survived_again += size;
  if (ref_encode(copy) >= state->young_start) {
    header.status += 1 << STATUS_AGE_SHIFT;
    state->survival->by_age[(header.status & STATUS_AGE_MASK) >> STATUS_AGE_SHIFT] += size;
    *copy = header;
  } else {
    *copy = header;
    cards_map_object(copy, class, copy);
  }
  if (class->layout != LAYOUT_PRIMITIVE_ARRAY) work_list_push(&state->work, ref_encode(copy));
  return ref_encode(copy);
}

ALWAYS_INLINE Ref forward_alone(Evacuation *state, Object *object) {
  Object header = *object;
  if (header.status & STATUS_FORWARDED) return header.class;
  size_t size = layout_size(object, low_pointer(header.class));
  Object *copy = may_stay_young(state, header) && has_room(state->spare, size) ? take(&state->spare, size)
                                                                               : take(&state->old, size);
  Ref moved = fill_copy(state, copy, object, header, size);
  *object = (Object){moved, STATUS_FORWARDED};
  return moved;
}

typedef union {
  Object header;
  uint64_t bits;
} HeaderWord;

ALWAYS_INLINE HeaderWord load_header(const Object *object) {
  return (HeaderWord){.bits = __atomic_load_n((const uint64_t *)object, __ATOMIC_RELAXED)};
}

// If that fails, `seen` becomes the forwarding header of the winner.
ALWAYS_INLINE bool try_forward(Object *object, HeaderWord *seen, const Object *copy) {
  HeaderWord forwarded = {.header = {ref_encode(copy), STATUS_FORWARDED}};
  return __atomic_compare_exchange_n((uint64_t *)object, &seen->bits, forwarded.bits, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED);
}

static CopyBuffer new_buffer(Space *space, size_t needed) {
  Chunk chunk = space_claim(space, needed, BUFFER_SIZE);
  space_touch_ahead(space, chunk);
  return (CopyBuffer){chunk.start, chunk.start + chunk.size};
}

// Losing a race for a large object would waste its room, so there is none. Returns null if it has been forwarded.
static Object *claim_large(Object *object, size_t size, bool young) {
  futex_lock(&lock);
  HeaderWord seen = load_header(object);
  char *copy = NULL;
  if (!(seen.header.status & STATUS_FORWARDED)) {
    size_t padded = align_up(size, BUFFER_ALIGNMENT);
    if (young) copy = space_claim(&spaces.spare, size, size).start;
    if (!copy) copy = space_claim(&spaces.old, padded, padded).start;
    try_forward(object, &seen, (Object *)copy);
  }
  futex_unlock(&lock);
  return (Object *)copy;
}

ALWAYS_INLINE Ref forward_racing(Evacuation *state, Object *object) {
  HeaderWord seen = load_header(object);
  Object header = seen.header;
  if (header.status & STATUS_FORWARDED) return header.class;
  size_t size = layout_size(object, low_pointer(header.class));
  bool young = may_stay_young(state, header);
  if (UNLIKELY(size > LARGEST_BUFFERED)) {
    Object *copy = claim_large(object, size, young);
    return copy ? fill_copy(state, copy, object, header, size) : load_header(object).header.class;
  }
  if (young && UNLIKELY(!has_room(state->spare, size))) {
    state->spare = new_buffer(&spaces.spare, size);
    young = state->spare.top;
    if (!young) state->tenuring_status = 0; // The spare space is full.
  }
  if (!young && UNLIKELY(!has_room(state->old, size))) state->old = new_buffer(&spaces.old, BUFFER_SIZE);
  if (!try_forward(object, &seen, (Object *)(young ? state->spare.top : state->old.top))) return seen.header.class;
  return fill_copy(state, young ? take(&state->spare, size) : take(&state->old, size), object, header, size);
}

ALWAYS_INLINE void update_slot(Evacuation *state, Ref *slot, bool racing) {
  if (!is_condemned(state, *slot)) return;
  Ref moved = *slot = racing ? forward_racing(state, ref_decode(*slot)) : forward_alone(state, ref_decode(*slot));
  if (ref_encode(slot) < state->young_start && moved >= state->young_start) *card_of(slot) = CARD_DIRTY;
}

ALWAYS_INLINE void update_alone(Ref *slot, void *state) { update_slot(state, slot, false); }
ALWAYS_INLINE void update_racing(Ref *slot, void *state) { update_slot(state, slot, true); }

ALWAYS_INLINE void scan(Evacuation *state, Object *object, SlotVisitor *update) {
  const Class *class = object_class(object);
  if (UNLIKELY(class_is_reference(class))) {
    Ref *referent = referent_slot(object);
    if (!is_condemned(state, *referent) || !references_discover(object)) update(referent, state);
  }
  each_strong_slot(object, class, update, state);
}

ALWAYS_INLINE bool step(Evacuation *tracer, SlotVisitor *update) {
  if (work_list_is_empty(&tracer->work)) return cards_visit_next_young(&tracer->card_visitor);
  Evacuation state = *tracer;
  for (int i = 0; i < STEP_LENGTH && !work_list_is_empty(&state.work); i++)
    scan(&state, work_list_pop(&state.work), update);
  *tracer = state;
  return true;
}

static bool step_alone(void *tracer) { return step(tracer, update_alone); }
static bool step_racing(void *tracer) { return step(tracer, update_racing); }

static Object *visit_card_alone(RootVisitor *visitor, Object *object) {
  Evacuation *state = (Evacuation *)visitor;
  state->survival->remembered++;
  return is_condemned(state, ref_encode(object)) ? ref_decode(forward_alone(state, object)) : object;
}

static Object *visit_card_racing(RootVisitor *visitor, Object *object) {
  Evacuation *state = (Evacuation *)visitor;
  state->survival->remembered++;
  return is_condemned(state, ref_encode(object)) ? ref_decode(forward_racing(state, object)) : object;
}

static void help(void) {
  Survival survival = {0};
  Evacuation state = leader;
  state.card_visitor.visit = visit_card_racing;
  state.spare = state.old = (CopyBuffer){0};
  state.survival = &survival;
  trace_share(step_racing, &state, &state.work);
  futex_lock(&lock);
  for (int age = 0; age <= MAXIMUM_AGE; age++) leader.survival->by_age[age] += survival.by_age[age];
  leader.survival->survived_again += survival.survived_again;
  leader.survival->remembered += survival.remembered;
  futex_unlock(&lock);
}

static void take_spaces(void) {
  leader.spare = (CopyBuffer){spaces.spare.top, spaces.spare.limit};
  leader.old = (CopyBuffer){spaces.old.top, spaces.old.limit};
}

static void return_spaces(void) {
  spaces.spare.top = leader.spare.top;
  spaces.old.top = leader.old.top;
}

// Buffers waste up to an eighth, which a heap that is nearly full has no addresses for.
static unsigned affordable_workers(void) {
  size_t young = space_used(&spaces.eden) + space_used(&spaces.survivors);
  unsigned workers = workers_for(young);
  return has_room(leader.old, young + young / 4 + 2 * BUFFER_SIZE * workers) ? workers : 1;
}

static void drain(void) {
  if (trace_alone(step_alone, &leader)) return;
  unsigned workers = affordable_workers();
  if (workers == 1) {
    while (step_alone(&leader)) {
    }
    return;
  }
  leader.old.top = (char *)align_up((uintptr_t)leader.old.top, BUFFER_ALIGNMENT);
  return_spaces();
  trace_together(workers, &leader.work, help);
  take_spaces();
}

static Object *keep_alive(RootVisitor *, Object *object) {
  leader.survival->roots++;
  return is_condemned(&leader, ref_encode(object)) ? ref_decode(forward_alone(&leader, object)) : object;
}

static Object *if_alive(RootVisitor *, Object *object) {
  if (!is_condemned(&leader, ref_encode(object))) return object;
  return object->status & STATUS_FORWARDED ? ref_decode(object->class) : NULL;
}

// Objects that were allocated in the old space are treated as if they had just been promoted.
static void push_new_old_objects(void) {
  for (char *next = spaces.old_scanned; next < spaces.old.top;) {
    Object *object = (Object *)next;
    cards_map_object(object, object_class(object), object);
    work_list_push(&leader.work, ref_encode(object));
    next += layout_size(object, object_class(object));
  }
}

Survival evacuate_young(unsigned tenuring_age) {
  Survival survival = {.eden = space_used(&spaces.eden), .survivors = space_used(&spaces.survivors) ? last_kept : 0};
  char *old_top = spaces.old.top;
  Ref from_start = ref_encode(MIN(spaces.eden.start, spaces.survivors.start));
  leader = (Evacuation){.card_visitor = {visit_card_alone},
                        .from_start = from_start,
                        .from_size = ref_encode(MAX(spaces.eden.top, spaces.survivors.top)) - from_start,
                        .young_start = ref_encode(spaces.young_start),
                        .tenuring_status = tenuring_age << STATUS_AGE_SHIFT,
                        .survival = &survival};
  take_spaces();
  cards_begin_young(&leader.card_visitor);
  push_new_old_objects();
  roots_visit_strong(&(RootVisitor){keep_alive});
  drain();
  references_process(&(Tracer){{keep_alive}, {if_alive}, drain});
  work_list_free(&leader.work);
  return_spaces();
  leader.survival = NULL;

  last_kept = 0;
  for (int age = 0; age <= MAXIMUM_AGE; age++) last_kept += survival.by_age[age];
  survival.promoted = spaces.old.top - old_top;
  spaces.old_scanned = spaces.old.top;
  space_truncate(&spaces.eden, spaces.eden.start);
  space_truncate(&spaces.survivors, spaces.survivors.start);
  Space emptied = spaces.survivors;
  spaces.survivors = spaces.spare;
  spaces.spare = emptied;
  return survival;
}
