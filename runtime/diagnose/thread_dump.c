#include "runtime/diagnose/thread_dump.h"

#include "runtime/class/known.h"
#include "runtime/diagnose/frames.h"
#include "runtime/thread/monitor_table.h"
#include "runtime/thread/waits.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#define THREAD "java/lang/Thread"

bool thread_dump_is_requested;

static const char *state_name(ThreadStatus status) {
  switch (status) {
  case THREAD_NEW: return "NEW";
  case THREAD_TERMINATED: return "TERMINATED";
  case THREAD_RUNNABLE: return "RUNNABLE";
  case THREAD_SLEEPING: return "TIMED_WAITING (sleeping)";
  case THREAD_WAITING: return "WAITING (on object monitor)";
  case THREAD_WAITING_TIMED: return "TIMED_WAITING (on object monitor)";
  case THREAD_PARKED: return "WAITING (parking)";
  case THREAD_PARKED_TIMED: return "TIMED_WAITING (parking)";
  case THREAD_ENTERING_MONITOR: return "BLOCKED (on object monitor)";
  }
  return "UNKNOWN";
}

static const char *describe_lock(Arena *arena, const Object *lock) {
  return arena_format(arena, "<0x%016" PRIxPTR "> (a %s)", (uintptr_t)lock,
                      class_external_name(arena, object_class(lock)));
}

static void print_awaited(Arena *arena, const Thread *thread) {
  const Object *lock = thread_awaited_object(thread), *holder = thread_awaited_holder(thread);
  if (!lock) return;
  bool enters = thread_status(thread) == THREAD_ENTERING_MONITOR;
  printf("\t- %s %s",
         !thread->awaited ? "parking to wait for"
         : enters         ? "waiting to lock"
                          : "waiting on",
         describe_lock(arena, lock));
  if (holder && thread_of(holder)) printf(", held by \"%s\"", thread_name(arena, thread_of(holder)));
  putchar('\n');
}

static void print_thread(Arena *arena, Thread *thread, const HeldMonitors *held) {
  printf("\n\"%s\" #%" PRId64 "%s\n   java.lang.Thread.State: %s\n", thread_name(arena, thread),
         FIELD_AT(jlong, thread->java_thread, FIELD(THREAD, "tid")), thread->daemon ? " daemon" : "",
         state_name(thread_status(thread)));
  frames_print(stdout, thread);
  print_awaited(arena, thread);
  VECTOR_EACH (monitor, held)
    if (monitor->holder == thread) printf("\t- locked %s\n", describe_lock(arena, monitor->object));
}

// A cycle is reported by the thread in it that has the lowest address.
static bool leads_deadlock(const Thread *thread) {
  if (!thread_is_deadlocked(thread, false)) return false;
  for (const Thread *next = thread; (next = thread_blocked_by(next, false)) != thread;)
    if (next < thread) return false;
  return true;
}

static void print_deadlock(Arena *arena, const Thread *first) {
  puts("\nFound one Java-level deadlock:\n=============================");
  const Thread *thread = first;
  do {
    const Thread *holder = thread_blocked_by(thread, false);
    printf("\"%s\":\n  waiting %s %s,\n  which is held by \"%s\"\n", thread_name(arena, thread),
           thread->awaited ? "to lock monitor" : "for ownable synchronizer",
           describe_lock(arena, thread_awaited_object(thread)), thread_name(arena, holder));
    thread = holder;
  } while (thread != first);
}

static bool is_shown(const Thread *thread) { return thread->java_thread && thread_of(thread->java_thread); }

static void print_dump(void *) {
  Arena arena = {0};
  HeldMonitors held = threads_held_monitors();
  unsigned deadlocks = 0;
  puts("Full thread dump jaotc-c:");
  Thread *oldest = all_threads;
  while (oldest->next) oldest = oldest->next;
  for (Thread *thread = oldest; thread; thread = thread->previous)
    if (is_shown(thread)) print_thread(&arena, thread, &held);
  for (Thread *thread = oldest; thread; thread = thread->previous) {
    if (!is_shown(thread) || !leads_deadlock(thread)) continue;
    print_deadlock(&arena, thread);
    deadlocks++;
  }
  if (deadlocks) printf("\nFound %u deadlock%s.\n", deadlocks, deadlocks > 1 ? "s" : "");
  putchar('\n');
  fflush(stdout);
  free(held.items);
  arena_free(&arena);
}

static void *dump_from_outside(void *) {
  thread_attach(true);
  thread_unblock();
  at_safepoint(print_dump, NULL);
  blocking_begin();
  thread_detach();
  return NULL;
}

// A thread among others may hold a lock, or be taking part in a safepoint, so it leaves the work to a new one.
void thread_dump_serve(void) {
  if (!__atomic_exchange_n(&thread_dump_is_requested, false, __ATOMIC_SEQ_CST)) return;
  int saved = errno;
  pthread_t helper;
  if (!multithreaded)
    at_safepoint(print_dump, NULL);
  else if (pthread_create(&helper, NULL, dump_from_outside, NULL) == 0)
    pthread_detach(helper);
  errno = saved;
}

// The dump's safepoint withdraws the request for a poll.
static void on_quit(int) {
  __atomic_store_n(&thread_dump_is_requested, true, __ATOMIC_SEQ_CST);
  if (!current_thread) return;
  __atomic_store_n(&current_thread->poll_requested, 1, __ATOMIC_SEQ_CST);
  __atomic_store_n(&current_thread->entry_limit, UINTPTR_MAX, __ATOMIC_SEQ_CST);
}

void thread_dump_start(void) { sigaction(SIGQUIT, &(struct sigaction){.sa_handler = on_quit}, NULL); }
