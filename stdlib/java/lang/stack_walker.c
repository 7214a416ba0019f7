// The natives of StackWalker. The stack is read once, when a walk begins, and handed to Java in batches.
// A StackFrameInfo's `classOrMemberName` is a stored backtrace of its one frame.
#include "runtime/class/native.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/stack/throw.h"
#include "stdlib/java/lang/stack_trace.h"

#include <stdlib.h>

#define WALKER "java/lang/StackStreamFactory$AbstractStackWalker"
#define CLASS_INFO "java/lang/ClassFrameInfo"
#define FRAME_INFO "java/lang/StackFrameInfo"

// The library's mode bits, and those of MemberName's flags.
enum { CLASS_INFO_ONLY = 0x2, SHOW_HIDDEN_FRAMES = 0x20, FILL_LIVE_STACK_FRAMES = 0x100 };
enum { MEMBER_CALLER_SENSITIVE = 0x100000, MEMBER_HIDDEN = 0x400000 };

// Its address is the `anchor` that Java passes back, and only while callStackWalk runs.
typedef struct {
  VECTOR(JavaFrame) frames;
  uint32_t next;
  jint mode;
} Walk;

static void walk_free(Walk *walk) { free(walk->frames.items); }

static bool is_walker_frame(const JavaFrame *frame) {
  const Class *owner = frame->owner;
  return owner == CLASS("java/lang/StackWalker") || owner == CLASS(WALKER) || owner->super == CLASS(WALKER);
}

static bool collect_frame(const JavaFrame *frame, void *context) {
  Walk *walk = context;
  if (!walk->frames.count && is_walker_frame(frame)) return true;
  if (!(frame->flags & METHOD_HIDDEN) || walk->mode & SHOW_HIDDEN_FRAMES) VECTOR_PUSH(&walk->frames, *frame);
  return true;
}

static void fill_info(Object *info, const JavaFrame *frame, jint mode) {
  const Method *method = frame_method(frame);
  FIELD_AT(jint, info, FIELD(CLASS_INFO, "flags")) |=
      method->access | (method->flags & METHOD_CALLER_SENSITIVE ? MEMBER_CALLER_SENSITIVE : 0) |
      (frame->flags & METHOD_HIDDEN ? MEMBER_HIDDEN : 0);
  if (mode & CLASS_INFO_ONLY) {
    set_ref(info, FIELD(CLASS_INFO, "classOrMemberName"), class_mirror(frame->owner));
    return;
  }
  ROOT(info);
  Backtrace single;
  single.depth = 1;
  single.frames[0] = (BacktraceFrame){low_address(frame->owner), frame->method_index, frame->bci};
  Object *stored = backtrace_store(&single);
  set_ref(info, FIELD(CLASS_INFO, "classOrMemberName"), stored);
  FIELD_AT(jint, info, FIELD(FRAME_INFO, "bci")) = frame->bci == NATIVE_BCI ? 0 : frame->bci;
}

// Returns the number of frames.
static jint fill_batch(Walk *walk, RefArray *infos, jint start, jint end) {
  ROOT(infos);
  jint at = start;
  for (; at < end && walk->next < walk->frames.count; at++)
    fill_info(array_get(infos, at), &walk->frames.items[walk->next++], walk->mode);
  return at - start;
}

static Object *call_stack_walk(Object *self, jint mode, jint skipped, Object *, Object *continuation, jint end,
                               jint start, RefArray *infos) {
  if (mode & FILL_LIVE_STACK_FRAMES || continuation)
    throw_new("java/lang/UnsupportedOperationException", "cannot walk %s",
              continuation ? "a continuation" : "locals and operands");
  ROOT(self);
  Walk walk = {.next = (uint32_t)skipped, .mode = mode};
  DEFER(walk_free, &walk);
  stack_walk(current_thread, collect_frame, &walk);
  jint count = fill_batch(&walk, infos, start, end);
  return call_java(METHOD(WALKER, "doStackWalk", "(JIIII)Ljava/lang/Object;"), self, (jlong)&walk, skipped, count,
                   start, start + count)
      .l;
}
NATIVE(WALKER, "callStackWalk",
       "(IILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;",
       call_stack_walk, 0);

static jint fetch_stack_frames(Object *, jint, jlong anchor, jint, jint end, jint start, RefArray *infos) {
  return fill_batch((Walk *)anchor, infos, start, end);
}
NATIVE(WALKER, "fetchStackFrames", "(IJIII[Ljava/lang/Object;)I", fetch_stack_frames, 0);

static jint static_int(uint32_t offset) {
  return FIELD_AT(jint, class_mirror(CLASS("java/lang/StackStreamFactory")), offset);
}

static jboolean check_modes(void) {
  return static_int(FIELD("java/lang/StackStreamFactory", "CLASS_INFO_ONLY")) == CLASS_INFO_ONLY &&
         static_int(FIELD("java/lang/StackStreamFactory", "SHOW_HIDDEN_FRAMES")) == SHOW_HIDDEN_FRAMES &&
         static_int(FIELD("java/lang/StackStreamFactory", "FILL_LIVE_STACK_FRAMES")) == FILL_LIVE_STACK_FRAMES;
}
NATIVE("java/lang/StackStreamFactory", "checkStackWalkModes", "()Z", check_modes, NATIVE_LEAF | NATIVE_PURE);

static JavaFrame frame_of(const Object *info) {
  return backtrace_frame(get_ref(info, FIELD(CLASS_INFO, "classOrMemberName")), 0);
}

static Object *declaring_class(Object *info) { return class_mirror(frame_of(info).owner); }
NATIVE(FRAME_INFO, "declaringClass", "()Ljava/lang/Class;", declaring_class, NATIVE_REPLACES | NATIVE_LEAF);

static void expand_info(Object *info) {
  ROOT(info);
  JavaFrame frame = frame_of(info);
  Object *text = string_intern_utf8(frame_method(&frame)->name);
  set_ref(info, FIELD(FRAME_INFO, "name"), text);
  text = string_new(frame_method(&frame)->descriptor);
  if (!get_ref(info, FIELD(FRAME_INFO, "type"))) set_ref(info, FIELD(FRAME_INFO, "type"), text);
}
NATIVE(FRAME_INFO, "expandStackFrameInfo", "()V", expand_info, 0);

static void init_element(Object *element, Object *info) { stack_trace_describe(element, frame_of(info)); }
NATIVE("java/lang/StackTraceElement", "initStackTraceElement", "(Ljava/lang/StackTraceElement;L" FRAME_INFO ";)V",
       init_element, 0);
