#include "runtime/diagnose/frames.h"

#include "runtime/class/known.h"
#include "runtime/heap/strings.h"
#include "runtime/stack/backtrace.h"

jint frame_line(const JavaFrame *frame) {
  const Method *method = frame_method(frame);
  if (method->access & ACC_NATIVE || frame->bci == NATIVE_BCI) return LINE_NATIVE;
  if (!method->code) return LINE_UNKNOWN;
  return classfile_line_at(class_members(frame->owner)->file, method->code, frame->bci);
}

const char *class_source_file(Class *class) {
  const ClassFile *file = class_members(class)->file;
  Bytes attribute = classfile_attribute(file, file->attributes, "SourceFile");
  return attribute.data ? constant_utf8(file, read_u16(attribute.data)) : NULL;
}

typedef struct {
  FILE *out;
  unsigned count;
} Printer;

static bool print_frame(const JavaFrame *frame, void *context) {
  Printer *printer = context;
  if (frame->flags & METHOD_HIDDEN) return true;
  Arena arena = {0};
  jint line = frame_line(frame);
  const char *place = line == LINE_NATIVE ? "Native Method" : class_source_file(frame->owner);
  if (place && line >= 0) place = arena_format(&arena, "%s:%d", place, line);
  fprintf(printer->out, "\tat %s.%s(%s)\n", class_external_name(&arena, frame->owner), frame_method(frame)->name,
          place ?: "Unknown Source");
  arena_free(&arena);
  return ++printer->count < BACKTRACE_LIMIT;
}

void frames_print(FILE *out, Thread *thread) {
  if (thread->base_frame) stack_walk(thread, print_frame, &(Printer){out, 0});
}

const char *thread_name(Arena *arena, const Thread *thread) {
  const Object *name = thread->java_thread ? get_ref(thread->java_thread, FIELD("java/lang/Thread", "name")) : NULL;
  return name ? string_to_utf8(arena, name) : "";
}
