// Closing a memory session that other threads may be using.
// An access checks that its session is alive and then touches the memory, both inside a method of ScopedMemoryAccess.
// The session is marked as closed by now, so its memory can go once each thread has been seen outside those methods.
#include "runtime/class/known.h"
#include "runtime/class/native.h"
#include "runtime/stack/records.h"
#include "runtime/stack/walk.h"
#include "runtime/thread/threads.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#define ACCESS "jdk/internal/misc/ScopedMemoryAccess"

NATIVE_NOTHING(ACCESS, "registerNatives");

typedef VECTOR(Thread *) Threads;

typedef struct {
  Threads inside;
  bool started;
} Closing;

static void closing_free(Closing *closing) { free(closing->inside.items); }

static bool find_access(const JavaFrame *frame, void *found) {
  *(bool *)found =
      frame->owner == CLASS(ACCESS) && strncmp(frame_method(frame)->name, "closeScope", strlen("closeScope")) != 0;
  return !*(bool *)found;
}

static bool was_inside(const Closing *closing, const Thread *thread) {
  VECTOR_EACH (each, &closing->inside) {
    if (*each == thread) return true;
  }
  return !closing->started;
}

static void find_threads_inside(void *context) {
  Closing *closing = context;
  Threads inside = {0};
  for (Thread *thread = all_threads; thread; thread = thread->next) {
    bool found = false;
    if (thread != current_thread && thread->base_frame && was_inside(closing, thread))
      stack_walk(thread, find_access, &found);
    if (found) VECTOR_PUSH(&inside, thread);
  }
  closing_free(closing);
  *closing = (Closing){inside, true};
}

static void close_scope(Object *, Object *, Object *) {
  if (!multithreaded) return;
  Closing closing = {0};
  DEFER(closing_free, &closing);
  for (at_safepoint(find_threads_inside, &closing); closing.inside.count; at_safepoint(find_threads_inside, &closing))
    (void)BLOCKING(sched_yield());
}
NATIVE(ACCESS, "closeScope0", "(Ljdk/internal/foreign/MemorySessionImpl;L" ACCESS "$ScopedAccessError;)V", close_scope,
       0);
