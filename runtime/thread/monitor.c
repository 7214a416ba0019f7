// Thin and inflated locking. Biased locks share the lock stack.
// - A thin lock's entries on a lock stack are adjacent. So compiled code may unlock the top entry after comparing it
// with
//   the one below, and entering a lock again from under another one inflates it.
// - A contender inflates a thin lock without knowing who holds it. The holder finds out when its compare-and-swap
//   fails, and then moves its entries from the lock stack into the monitor.
#include "runtime/thread/monitor.h"

#include "runtime/stack/throw.h"
#include "runtime/thread/bias.h"
#include "runtime/thread/monitor_table.h"
#include "runtime/thread/park.h"
#include "runtime/thread/threads.h"

static uint32_t lock_state(const Object *object) {
  return __atomic_load_n(&object->status, __ATOMIC_RELAXED) & STATUS_LOCK_MASK;
}

static bool change_state(Object *object, uint32_t from, uint32_t to) {
  uint32_t status = __atomic_load_n(&object->status, __ATOMIC_RELAXED);
  while ((status & STATUS_LOCK_MASK) == from) {
    uint32_t changed = status ^ from ^ to;
    if (!multithreaded) {
      object->status = changed;
      return true;
    }
    if (__atomic_compare_exchange_n(&object->status, &status, changed, true, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED))
      return true;
  }
  return false;
}

static bool is_on_lock_stack(const Thread *thread, const Object *object) {
  for (uint32_t i = 0; i < thread->lock_count; i++)
    if (thread->lock_stack[i] == ref_encode(object)) return true;
  return false;
}

// Whether the entry this far below the top is the object.
static bool is_at_depth(const Thread *thread, uint32_t depth, const Object *object) {
  return thread->lock_count > depth && thread->lock_stack[thread->lock_count - 1 - depth] == ref_encode(object);
}

static bool is_owner(const Thread *thread, const Monitor *monitor) {
  return __atomic_load_n(&monitor->owner, __ATOMIC_RELAXED) == thread;
}

static void set_owner(Monitor *monitor, Thread *thread, size_t entries) {
  __atomic_store_n(&monitor->owner, thread, __ATOMIC_RELAXED);
  monitor->entries = entries;
}

// The object's monitor, which takes over any entries on this thread's lock stack.
static Monitor *inflate(Thread *thread, Object *object) {
  Monitor *monitor = monitor_inflate(object);
  uint32_t entries = lock_stack_remove(thread, object);
  if (entries) set_owner(monitor, thread, entries);
  return monitor;
}

// Spins half as long after each failure, but always a little, so that it learns when the lock is held briefly again.
static bool spin_for(Monitor *monitor) {
  enum { LONGEST_SPIN = 4 * SPIN_LIMIT, MOST_FAILURES = 5 };
  uint32_t failures = __atomic_load_n(&monitor->failed_spins, __ATOMIC_RELAXED);
  bool taken = futex_spin_lock(&monitor->word, LONGEST_SPIN >> failures);
  if (taken ? failures > 0 : failures < MOST_FAILURES)
    __atomic_store_n(&monitor->failed_spins, taken ? failures - 1 : failures + 1, __ATOMIC_RELAXED);
  return taken;
}

static void acquire(Thread *thread, Monitor *monitor, size_t entries) {
  if (!multithreaded && monitor->word == FUTEX_FREE) {
    monitor->word = FUTEX_HELD;
  } else if (!futex_try_lock(&monitor->word) && !spin_for(monitor)) {
    __atomic_add_fetch(&monitor->users, 1, __ATOMIC_RELAXED);
    thread->awaited = monitor;
    thread_set_status(thread, THREAD_ENTERING_MONITOR);
    blocking_begin();
    futex_lock(&monitor->word);
    blocking_end();
    thread_set_status(thread, THREAD_RUNNABLE);
    __atomic_sub_fetch(&monitor->users, 1, __ATOMIC_RELAXED);
  }
  thread->awaited = NULL;
  set_owner(monitor, thread, entries);
}

// Moves a waiter to the end of a list, or with null takes it off its own.
static void move_waiter(Waiter *waiter, Waiter **list) {
  if (waiter->list) {
    waiter->previous->next = waiter->next;
    waiter->next->previous = waiter->previous;
    if (*waiter->list == waiter) *waiter->list = waiter->next == waiter ? NULL : waiter->next;
  }
  if (list && *list) {
    waiter->next = *list;
    waiter->previous = (*list)->previous;
    waiter->previous->next = waiter->next->previous = waiter;
  } else if (list) {
    *list = waiter->next = waiter->previous = waiter;
  }
  __atomic_store_n(&waiter->list, list, __ATOMIC_RELEASE);
}

static void release(Monitor *monitor) {
  Thread *woken = monitor->notified ? monitor->notified->thread : NULL;
  if (woken) move_waiter(monitor->notified, NULL);
  set_owner(monitor, NULL, 0);
  if (multithreaded)
    futex_unlock(&monitor->word);
  else
    monitor->word = FUTEX_FREE;
  if (woken) event_signal(&woken->wakeup);
}

static bool lock_thin(const Thread *thread, Object *object) {
  if (is_at_depth(thread, 0, object) || change_state(object, STATUS_UNLOCKED, STATUS_THIN)) return true;
  if (is_on_lock_stack(thread, object)) return false;
  for (int spins = 0; spins < SPIN_LIMIT && lock_state(object) != STATUS_INFLATED; spins++) {
    spin_pause();
    if (change_state(object, STATUS_UNLOCKED, STATUS_THIN)) return true;
  }
  return false;
}

void monitor_enter_unstructured(Object *object) {
  Thread *thread = current_thread;
  Monitor *monitor = inflate(thread, object);
  if (is_owner(thread, monitor))
    monitor->entries++;
  else
    acquire(thread, monitor, 1);
}

void monitor_enter(Object *object) {
  Thread *thread = current_thread;
  if (UNLIKELY(thread->bias_raced) && bias_settle(thread)) return;
  // The outermost lock is the one least likely to be entered or left soon.
  if (UNLIKELY(thread->lock_count == LOCK_STACK_SIZE)) inflate(thread, ref_decode(thread->lock_stack[0]));
  if (multithreaded && bias_enter(thread, object)) return;
  if (LIKELY(lock_thin(thread, object))) {
    thread->lock_stack[thread->lock_count] = ref_encode(object);
    __atomic_store_n(&thread->lock_count, thread->lock_count + 1, __ATOMIC_RELEASE); // A revoker may be reading.
    return;
  }
  monitor_enter_unstructured(object);
}

bool monitor_is_held(Object *object) {
  Thread *thread = current_thread;
  if (is_on_lock_stack(thread, object)) return true;
  return lock_state(object) == STATUS_INFLATED && is_owner(thread, monitor_inflate(object));
}

bool monitor_exit(Object *object) {
  Thread *thread = current_thread;
  if (UNLIKELY(thread->bias_raced) && bias_settle(thread)) return true;
  if (LIKELY(is_at_depth(thread, 0, object))) {
    if (thread->bias_number && bias_exit(thread, object)) return true;
    if (is_at_depth(thread, 1, object) || change_state(object, STATUS_THIN, STATUS_UNLOCKED)) {
      thread->lock_count--;
      return true;
    }
  }
  if (lock_state(object) == STATUS_UNLOCKED) return false;
  Monitor *monitor = inflate(thread, object);
  if (!is_owner(thread, monitor)) return false;
  if (--monitor->entries == 0) release(monitor);
  return true;
}

static void require_held(Object *object) {
  if (!monitor_is_held(object)) throw_new("java/lang/IllegalMonitorStateException", "current thread is not owner");
}

void monitor_wait(Object *object, jlong milliseconds) {
  Thread *thread = current_thread;
  if (milliseconds < 0) throw_new("java/lang/IllegalArgumentException", "timeout value is negative");
  require_held(object);
  thread_check_interrupt(NULL);
  jlong deadline = milliseconds ? deadline_after(milliseconds, NANOS_PER_MILLI) : NO_DEADLINE;
  Monitor *monitor = inflate(thread, object);
  size_t entries = monitor->entries;
  Waiter waiter = {.thread = thread};
  move_waiter(&waiter, &monitor->waiting);
  __atomic_add_fetch(&monitor->users, 1, __ATOMIC_RELAXED);
  thread->awaited = monitor;
  thread_set_status(thread, milliseconds ? THREAD_WAITING_TIMED : THREAD_WAITING);
  release(monitor);

  while (__atomic_load_n(&waiter.list, __ATOMIC_ACQUIRE) && !thread_is_interrupted() &&
         event_wait(&thread->wakeup, deadline)) {
  }

  acquire(thread, monitor, entries);
  thread_set_status(thread, THREAD_RUNNABLE);
  __atomic_sub_fetch(&monitor->users, 1, __ATOMIC_RELAXED);
  bool notified = waiter.list != &monitor->waiting;
  move_waiter(&waiter, NULL);
  // A thread that was both notified and interrupted returns normally, so that the notification is not lost.
  if (!notified) thread_check_interrupt(NULL);
}

void monitor_notify(Object *object, bool all) {
  require_held(object);
  // Waiting inflates, and a monitor with waiters stays inflated.
  if (lock_state(object) != STATUS_INFLATED) return;
  Monitor *monitor = inflate(current_thread, object);
  while (monitor->waiting) {
    thread_set_status(monitor->waiting->thread, THREAD_ENTERING_MONITOR);
    move_waiter(monitor->waiting, &monitor->notified);
    if (!all) break;
  }
}
