// SIGQUIT prints every thread's stack and locks, and any deadlocks, in HotSpot's format.
//
// No thread waits for that signal. Its handler notes the request, and the thread that it interrupted serves it: at its
// next poll if it was running, or when its system call fails with EINTR if it was blocked.
#pragma once

#include "runtime/base/base.h"

void thread_dump_start(void);

extern bool thread_dump_is_requested;
void thread_dump_serve(void);

// For running and blocked threads alike. Keeps errno, and never collects.
static inline void thread_dump_poll(void) {
  if (UNLIKELY(__atomic_load_n(&thread_dump_is_requested, __ATOMIC_RELAXED))) thread_dump_serve();
}
