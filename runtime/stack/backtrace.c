// Takes backtraces, and keeps them in the heap.
#include "runtime/stack/backtrace.h"

#include "runtime/class/known.h"
#include "runtime/heap/heap.h"
#include "runtime/stack/throw.h"

#include <string.h>

static_assert(sizeof(BacktraceFrame) == sizeof(jlong));

typedef struct {
  Backtrace *backtrace;
  const Class *throwable;
  uint8_t skipping; // The kinds of frame that still count as making the throwable.
  bool starts_hidden;
} Capture;

// A throwable is made by calls of fillInStackTrace, below which are its constructors.
static bool makes_throwable(Capture *capture, const JavaFrame *frame) {
  uint8_t kind = frame->flags & capture->skipping;
  if (!kind || !class_is_subtype(capture->throwable, frame->owner)) {
    capture->skipping = 0;
    return false;
  }
  if (kind == METHOD_CONSTRUCTOR) capture->skipping = METHOD_CONSTRUCTOR;
  return true;
}

static bool capture_frame(const JavaFrame *frame, void *context) {
  Capture *capture = context;
  Backtrace *backtrace = capture->backtrace;
  if (capture->skipping && makes_throwable(capture, frame)) return true;
  if (frame->flags & METHOD_HIDDEN) {
    capture->starts_hidden |= backtrace->depth == 0;
    return true;
  }
  backtrace->frames[backtrace->depth++] = (BacktraceFrame){low_address(frame->owner), frame->method_index, frame->bci};
  return backtrace->depth < BACKTRACE_LIMIT;
}

static void capture_stack(Thread *thread, Capture capture) {
  capture.backtrace->depth = 0;
  stack_walk(thread, capture_frame, &capture);
  if (capture.starts_hidden && capture.backtrace->depth) capture.backtrace->frames[0].owner |= BACKTRACE_CALLED_HIDDEN;
}

void backtrace_capture(Thread *thread, Backtrace *backtrace) {
  capture_stack(thread, (Capture){.backtrace = backtrace});
}

static Class *owner_of(BacktraceFrame frame) { return low_pointer(frame.owner & ~BACKTRACE_CALLED_HIDDEN); }

static bool needs_keeping(BacktraceFrame frame) {
  return frame.owner >= METASPACE_ADDRESS && owner_of(frame)->flags & CLASS_UNLOADABLE;
}

Object *backtrace_store(const Backtrace *backtrace) {
  LongArray *frames = heap_new_array(CLASS("[J"), backtrace->depth);
  memcpy(frames->elements, backtrace->frames, (size_t)backtrace->depth * sizeof(BacktraceFrame));
  jint kept = 0;
  for (jint i = 0; i < backtrace->depth; i++) kept += needs_keeping(backtrace->frames[i]);
  if (!kept) return &frames->header;

  ROOT(frames);
  RefArray *holder = heap_new_array(CLASS("[Ljava/lang/Object;"), 1 + kept);
  array_set(holder, 0, frames);
  for (jint i = 0; i < backtrace->depth; i++)
    if (needs_keeping(backtrace->frames[i])) array_set(holder, kept--, class_mirror(owner_of(backtrace->frames[i])));
  return &holder->header;
}

typedef struct {
  Object *stored;
  Backtrace backtrace;
} Filling;

static void store_filling(void *context) {
  Filling *filling = context;
  filling->stored = backtrace_store(&filling->backtrace);
}

void backtrace_fill(Object *throwable) {
  ROOT(throwable);
  Filling filling; // Not zeroed as a whole: most of it stays unused.
  filling.stored = NULL;
  capture_stack(current_thread, (Capture){.backtrace = &filling.backtrace,
                                          .throwable = object_class(throwable),
                                          .skipping = METHOD_FILLS_TRACE | METHOD_CONSTRUCTOR});
  try_call(store_filling, &filling);
  set_ref(throwable, FIELD("java/lang/Throwable", "backtrace"), filling.stored);
  FIELD_AT(jint, throwable, FIELD("java/lang/Throwable", "depth")) = filling.stored ? filling.backtrace.depth : 0;
}

static const LongArray *frames_of(const Object *stored) {
  if (object_class(stored)->layout == LAYOUT_REF_ARRAY) return array_get((const RefArray *)stored, 0);
  return (const LongArray *)stored;
}

static BacktraceFrame frame_at(const Object *stored, jint index) {
  return ((const BacktraceFrame *)frames_of(stored)->elements)[index];
}

jint backtrace_depth(const Object *stored) { return frames_of(stored)->length; }

JavaFrame backtrace_frame(const Object *stored, jint index) {
  BacktraceFrame frame = frame_at(stored, index);
  return (JavaFrame){.owner = owner_of(frame), .method_index = frame.method_index, .bci = frame.bci};
}

bool backtrace_starts_hidden(const Object *stored) {
  return backtrace_depth(stored) && frame_at(stored, 0).owner & BACKTRACE_CALLED_HIDDEN;
}
