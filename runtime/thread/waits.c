#include "runtime/thread/waits.h"

#include "runtime/class/known.h"
#include "runtime/thread/monitor_table.h"

#define THREAD "java/lang/Thread"

ThreadStatus thread_status(const Thread *thread) {
  return FIELD_AT(jint, get_ref(thread->java_thread, FIELD(THREAD, "holder")),
                  FIELD(THREAD "$FieldHolder", "threadStatus"));
}

// A holder may not yet know that its thin lock was inflated.
static Thread *monitor_holder(const Monitor *monitor) {
  for (Thread *thread = all_threads; thread && !monitor->owner; thread = thread->next)
    for (uint32_t i = 0; i < thread->lock_count; i++)
      if (thread->lock_stack[i] == ref_encode(monitor->object)) return thread;
  return monitor->owner;
}

Object *thread_awaited_object(const Thread *thread) {
  if (thread->awaited) return thread->awaited->object;
  ThreadStatus status = thread_status(thread);
  return status == THREAD_PARKED || status == THREAD_PARKED_TIMED
             ? get_ref(thread->java_thread, FIELD(THREAD, "parkBlocker"))
             : NULL;
}

Object *thread_awaited_holder(const Thread *thread) {
  if (thread->awaited) {
    Thread *holder = monitor_holder(thread->awaited);
    return holder ? holder->java_thread : NULL;
  }
  Object *blocker = thread_awaited_object(thread);
  return object_is_instance(blocker, CLASS(SYNCHRONIZER))
             ? get_ref(blocker, FIELD(SYNCHRONIZER, "exclusiveOwnerThread"))
             : NULL;
}

Thread *thread_blocked_by(const Thread *thread, bool monitors_only) {
  if (thread->awaited ? thread_status(thread) != THREAD_ENTERING_MONITOR : monitors_only) return NULL;
  Object *holder = thread_awaited_holder(thread);
  return holder ? thread_of(holder) : NULL;
}

bool thread_is_deadlocked(const Thread *thread, bool monitors_only) {
  const Thread *next = thread_blocked_by(thread, monitors_only);
  for (jint steps = 0; next && next != thread && steps < thread_counts.live; steps++)
    next = thread_blocked_by(next, monitors_only);
  return next == thread;
}

typedef struct {
  RootVisitor visitor;
  HeldMonitors held;
} MonitorSearch;

static void add_held(HeldMonitors *held, const Thread *holder, Object *object) {
  VECTOR_EACH (known, held)
    if (known->object == object) return;
  VECTOR_PUSH(held, (HeldMonitor){holder, object});
}

static Object *add_inflated(RootVisitor *search, Object *object) {
  const Thread *owner = monitor_inflate(object)->owner;
  if (owner) add_held(&((MonitorSearch *)search)->held, owner, object);
  return object;
}

HeldMonitors threads_held_monitors(void) {
  MonitorSearch search = {.visitor = {add_inflated}};
  for (const Thread *thread = all_threads; thread; thread = thread->next)
    for (uint32_t i = thread->lock_count; i-- > 0;) add_held(&search.held, thread, ref_decode(thread->lock_stack[i]));
  monitors_visit_roots(&search.visitor);
  return search.held;
}
