// Stops all threads but one.
//
// A thread stores `blocked` and then loads `safepoint_pending`; the requester stores `safepoint_pending` and then loads
// `blocked`. All four are sequentially consistent, so at least one side sees the other's store: a thread never runs
// unnoticed, and never blocks without waking a requester that waits for it.
#include "runtime/diagnose/thread_dump.h"
#include "runtime/thread/futex.h"
#include "runtime/thread/threads.h"

#include <limits.h>

_Thread_local Thread *current_thread;
bool multithreaded;
VmLock threads_lock;
Thread *all_threads;

static uint32_t safepoint_pending;

static bool is_pending(void) { return __atomic_load_n(&safepoint_pending, __ATOMIC_SEQ_CST); }

static void announce_blocked(Thread *thread) {
  __atomic_store_n(&thread->blocked, 1, __ATOMIC_SEQ_CST);
  if (UNLIKELY(is_pending())) futex_wake(&thread->blocked, 1);
}

void thread_block(void *frame) {
  Thread *thread = current_thread;
  thread->last_frame = frame;
  if (multithreaded) announce_blocked(thread);
}

void thread_unblock(void) {
  if (!multithreaded) return;
  Thread *thread = current_thread;
  for (;;) {
    __atomic_store_n(&thread->blocked, 0, __ATOMIC_SEQ_CST);
    if (LIKELY(!is_pending())) return;
    announce_blocked(thread);
    while (is_pending()) futex_wait(&safepoint_pending, 1, NO_DEADLINE);
  }
}

void thread_poll(void) {
  thread_dump_poll();
  if (!is_pending()) return;
  blocking_begin();
  blocking_end();
}

void thread_refresh_entry_limit(void) {
  Thread *thread = current_thread;
  __atomic_store_n(&thread->entry_limit, thread->stack_limit, __ATOMIC_SEQ_CST);
  if (__atomic_load_n(&thread->poll_requested, __ATOMIC_SEQ_CST))
    __atomic_store_n(&thread->entry_limit, UINTPTR_MAX, __ATOMIC_RELAXED);
}

static void wait_until_blocked(Thread *thread) {
  for (int spins = 0; !__atomic_load_n(&thread->blocked, __ATOMIC_SEQ_CST); spins++) {
    if (spins < SPIN_LIMIT)
      spin_pause();
    else
      futex_wait(&thread->blocked, 0, NO_DEADLINE);
  }
}

static void stop_others(void) {
  __atomic_store_n(&safepoint_pending, 1, __ATOMIC_SEQ_CST);
  for (Thread *thread = all_threads; thread; thread = thread->next) {
    if (thread == current_thread || __atomic_load_n(&thread->blocked, __ATOMIC_SEQ_CST)) continue;
    __atomic_store_n(&thread->poll_requested, 1, __ATOMIC_SEQ_CST);
    __atomic_store_n(&thread->entry_limit, UINTPTR_MAX, __ATOMIC_SEQ_CST);
  }
  for (Thread *thread = all_threads; thread; thread = thread->next)
    if (thread != current_thread) wait_until_blocked(thread);
}

static void resume_others(void) {
  for (Thread *thread = all_threads; thread; thread = thread->next) {
    if (!thread->poll_requested || thread->has_faulted) continue;
    thread->poll_requested = 0;
    thread->entry_limit = thread->stack_limit;
  }
  __atomic_store_n(&safepoint_pending, 0, __ATOMIC_SEQ_CST);
  if (multithreaded) futex_wake(&safepoint_pending, INT_MAX);
}

void at_safepoint(void (*operation)(void *context), void *context) {
  vm_lock(&threads_lock);
  stop_others();
  operation(context);
  resume_others();
  vm_unlock(&threads_lock);
  thread_dump_poll(); // Resuming may have withdrawn its request for a poll.
}

// The compiler's own threads take these locks too, and have no Thread.
void vm_lock(VmLock *lock) {
  if (LIKELY(futex_spin_lock(&lock->word, SPIN_LIMIT))) return;
  if (current_thread) blocking_begin();
  futex_lock(&lock->word);
  if (current_thread) blocking_end();
}

void vm_unlock(VmLock *lock) { futex_unlock(&lock->word); }
