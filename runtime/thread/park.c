#include "runtime/thread/park.h"

#include "runtime/thread/threads.h"

#include <sched.h>

enum { EVENT_CLEAR, EVENT_SIGNALLED, EVENT_AWAITED };

static bool event_consume(uint32_t *event) {
  return __atomic_exchange_n(event, EVENT_CLEAR, __ATOMIC_SEQ_CST) == EVENT_SIGNALLED;
}

bool event_wait(uint32_t *event, jlong deadline) {
  // Threads that hand work back and forth are signalled within microseconds, which spares both a system call.
  for (int spins = 0; spins < SPIN_LIMIT && __atomic_load_n(event, __ATOMIC_RELAXED) == EVENT_CLEAR; spins++)
    spin_pause();
  bool in_time = true;
  uint32_t expected = EVENT_CLEAR;
  if (__atomic_compare_exchange_n(event, &expected, EVENT_AWAITED, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
    blocking_begin();
    while (in_time && __atomic_load_n(event, __ATOMIC_RELAXED) == EVENT_AWAITED)
      in_time = futex_wait(event, EVENT_AWAITED, deadline);
    blocking_end();
  }
  event_consume(event);
  return in_time;
}

void event_signal(uint32_t *event) {
  if (__atomic_exchange_n(event, EVENT_SIGNALLED, __ATOMIC_SEQ_CST) == EVENT_AWAITED) futex_wake(event, 1);
}

void thread_park(jlong deadline) {
  Thread *thread = current_thread;
  if (event_consume(&thread->permit) || thread_is_interrupted()) return;
  if (deadline != NO_DEADLINE && deadline <= monotonic_nanos()) return;
  thread_set_status(thread, deadline == NO_DEADLINE ? THREAD_PARKED : THREAD_PARKED_TIMED);
  event_wait(&thread->permit, deadline);
  thread_set_status(thread, THREAD_RUNNABLE);
}

void thread_sleep(jlong nanos) {
  Thread *thread = current_thread;
  thread_check_interrupt("sleep interrupted");
  if (nanos == 0) {
    BLOCKING(sched_yield());
    return;
  }
  jlong deadline = deadline_after(nanos, 1);
  thread_set_status(thread, THREAD_SLEEPING);
  while (!thread_is_interrupted() && event_wait(&thread->wakeup, deadline)) {
  }
  thread_set_status(thread, THREAD_RUNNABLE);
  thread_check_interrupt("sleep interrupted");
}

void thread_interrupt(Thread *thread) {
  event_signal(&thread->permit);
  event_signal(&thread->wakeup);
}
