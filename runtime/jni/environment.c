// The way in from foreign code, and the function table.
#include "runtime/class/names.h"
#include "runtime/jni/functions.h"
#include "runtime/stack/walk.h"

#include <stdlib.h>

#define JNI_FUNCTION(name) .name = jni_##name,
const struct JNINativeInterface_ jni_functions = {JNI_ALL_FUNCTIONS};
#undef JNI_FUNCTION

enum { RESERVED_ENTRIES = 4 };
#define JNI_FUNCTION(name) 0,
static_assert(sizeof((char[]){JNI_ALL_FUNCTIONS}) + RESERVED_ENTRIES == sizeof jni_functions / sizeof(void *),
              "<jni.h> has functions that are not in functions.h");

static bool is_in_critical_region(const Thread *thread) { return thread->jni && thread->jni->critical_regions; }

void foreign_enter(StackRecord *entry) {
  Thread *thread = current_thread;
  if (UNLIKELY(!thread)) foreign_fatal("a JNI function was called on a thread that is not attached");
  if (LIKELY(thread->blocked)) {
    thread_unblock();
  } else if (!is_in_critical_region(thread)) {
    current_thread = NULL; // Its stack cannot be walked.
    foreign_fatal("a critical function or a signal handler called into Java");
  }
  *entry = (StackRecord){.kind = RECORD_FOREIGN, .data = thread->last_frame};
  record_push(entry);
}

void foreign_leave(StackRecord *entry) {
  Thread *thread = current_thread;
  thread->records = entry->outer;
  if (UNLIKELY(is_in_critical_region(thread)))
    thread->last_frame = entry->data;
  else
    thread_block(entry->data);
}

void jni_take_exception(void) {
  jni_thread()->pending = current_thread->exception;
  current_thread->exception = NULL;
}

static bool print_frame(const JavaFrame *frame, void *arena) {
  if (!(frame->flags & METHOD_HIDDEN))
    fprintf(stderr, "\tat %s.%s\n", class_external_name(arena, frame->owner), frame_method(frame)->name);
  return true;
}

void foreign_fatal(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("FATAL ERROR in native method: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  if (current_thread) stack_walk(current_thread, print_frame, &(Arena){0});
  abort();
}
