// Follows the chain of frame pointers, in which compiled frames are those whose calls are in the site table.
#include "runtime/stack/walk.h"

#include "runtime/interp/interpreter.h"
#include "runtime/stack/sites.h"

__attribute__((weak)) const SiteTable compiled_sites;

#define FIRST_FRAME(thread) ((thread) == current_thread ? __builtin_frame_address(0) : (thread)->last_frame)

typedef struct {
  const NativeFrame *frame;
  const StackRecord *record; // The innermost one that the walk has not passed.
} FrameCursor;

// Steps over any frames of foreign code, which start with the first frame above a RECORD_FOREIGN.
static inline bool has_caller(const Thread *thread, FrameCursor *at) {
  for (; at->record && (uintptr_t)at->record < (uintptr_t)at->frame; at->record = at->record->outer)
    if (UNLIKELY(at->record->kind == RECORD_FOREIGN)) at->frame = at->record->data;
  return at->frame && at->frame != thread->base_frame;
}

static bool walk_site(Site site, FrameVisitor *visit, void *context) {
  for (SitePlace place = site_place(site); place.scope;) {
    uint16_t bci = place.bci;
    const SiteMethod *method = site_step_out(&place);
    if (!visit(&(JavaFrame){low_pointer(method->owner), method->index, bci, method->flags}, context)) return false;
  }
  return true;
}

// Shows the interpreter activations below `limit`, and moves `*record` past them.
static bool walk_activations(Thread *thread, const StackRecord **record, uintptr_t limit, FrameVisitor *visit,
                             void *context) {
  for (; *record && (uintptr_t)*record < limit; *record = (*record)->outer)
    if ((*record)->kind == RECORD_INTERPRETER && !interpreter_walk(thread, *record, visit, context)) return false;
  return true;
}

void stack_walk(Thread *thread, FrameVisitor *visit, void *context) {
  const StackRecord *record = thread->records;
  for (FrameCursor at = {FIRST_FRAME(thread), thread->records}; has_caller(thread, &at);
       at.frame = frame_links(at.frame)->caller) {
    const NativeFrame *frame = at.frame;
    Site site = site_at(frame_links(frame)->return_address);
    if (!site.bucket) continue;
    if (!walk_activations(thread, &record, (uintptr_t)frame, visit, context) || !walk_site(site, visit, context))
      return;
  }
  walk_activations(thread, &record, UINTPTR_MAX, visit, context);
}

// A derived pointer is kept as its distance from its object while the object moves.
static void visit_compiled_frame(uintptr_t *frame_pointer, const SiteShape *shape, RootVisitor *visitor) {
  const int16_t *pairs = shape->slots + shape->root_count;
  const int16_t *end = pairs + 2 * (size_t)shape->derived_count;
  for (const int16_t *pair = pairs; pair < end; pair += 2) frame_pointer[pair[0]] -= frame_pointer[pair[1]];
  for (uint32_t i = 0; i < shape->root_count; i++) visit_pointer(visitor, (Object **)&frame_pointer[shape->slots[i]]);
  for (const int16_t *pair = pairs; pair < end; pair += 2) frame_pointer[pair[0]] += frame_pointer[pair[1]];
}

void stack_visit_roots(Thread *thread, RootVisitor *visitor) {
  for (FrameCursor at = {FIRST_FRAME(thread), thread->records}; has_caller(thread, &at);
       at.frame = frame_links(at.frame)->caller) {
    const NativeFrame *frame = at.frame;
    const SiteShape *shape = site_shape(site_at(frame_links(frame)->return_address));
    if (shape) visit_compiled_frame((uintptr_t *)frame_links(frame)->caller, shape, visitor);
  }
  for (const StackRecord *record = thread->records; record; record = record->outer)
    if (record->kind == RECORD_ROOT)
      for (uint32_t i = 0; i < record->count; i++) visit_pointer(visitor, (Object **)record->data + i);
  interpreter_visit_roots(thread, visitor);
}
