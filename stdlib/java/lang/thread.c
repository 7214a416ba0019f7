// The natives of Thread, and parking.
#include "runtime/class/known.h"
#include "runtime/class/loader.h"
#include "runtime/class/native.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/stack/throw.h"
#include "runtime/thread/monitor.h"
#include "runtime/thread/park.h"
#include "runtime/thread/threads.h"
#include "stdlib/java/lang/stack_trace.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#define THREAD "java/lang/Thread"

NATIVE_NOTHING(THREAD, "registerNatives");
NATIVE(THREAD, "start0", "()V", thread_start, 0);

// Every virtual thread has an OS thread of its own, and so is its own carrier.
static jboolean has_continuations(void) { return false; }
NATIVE("jdk/internal/vm/ContinuationSupport", "isSupported0", "()Z", has_continuations, NATIVE_LEAF | NATIVE_PURE);

static Object *current(void) { return current_thread->java_thread; }
NATIVE(THREAD, "currentThread", "()Ljava/lang/Thread;", current, NATIVE_LEAF);
NATIVE(THREAD, "currentCarrierThread", "()Ljava/lang/Thread;", current, NATIVE_LEAF);

static Object *scoped_value_cache(void) { return current_thread->scoped_value_cache; }
static void set_scoped_value_cache(Object *cache) { current_thread->scoped_value_cache = cache; }
NATIVE(THREAD, "scopedValueCache", "()[Ljava/lang/Object;", scoped_value_cache, NATIVE_LEAF);
NATIVE(THREAD, "setScopedValueCache", "([Ljava/lang/Object;)V", set_scoped_value_cache, NATIVE_LEAF);

// HotSpot drops a thread's bindings when its stack overflows, and then searches the stack. We keep them in the field.
static Object *find_bindings(void) { return get_ref(current(), FIELD(THREAD, "scopedValueBindings")); }
NATIVE(THREAD, "findScopedValueBindings", "()Ljava/lang/Object;", find_bindings, NATIVE_LEAF);
NATIVE(THREAD, "ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V", native_nothing, NATIVE_LEAF | NATIVE_PURE);

static void yield(void) { BLOCKING(sched_yield()); }
NATIVE(THREAD, "yield0", "()V", yield, 0);
NATIVE(THREAD, "sleepNanos0", "(J)V", thread_sleep, 0);

static jboolean holds_lock(Object *object) {
  if (!object) throw_new("java/lang/NullPointerException", NULL);
  return monitor_is_held(object);
}
NATIVE(THREAD, "holdsLock", "(Ljava/lang/Object;)Z", holds_lock, NATIVE_PURE);

static void interrupt(Object *java_thread) {
  Thread *thread = thread_of(java_thread);
  if (thread) thread_interrupt(thread);
}
NATIVE(THREAD, "interrupt0", "()V", interrupt, NATIVE_LEAF);
// The event exists only on Windows. On Linux, HotSpot ignores priorities too.
NATIVE(THREAD, "clearInterruptEvent", "()V", native_nothing, NATIVE_LEAF);
NATIVE(THREAD, "setPriority0", "(I)V", native_nothing, NATIVE_LEAF);

static void set_native_name(Object *, Object *name) {
  if (gettid() == getpid()) return; // That would rename the process.
  SCOPED_ARENA(arena);
  prctl(PR_SET_NAME, string_to_utf8(&arena, name));
}
NATIVE(THREAD, "setNativeName", "(Ljava/lang/String;)V", set_native_name, NATIVE_LEAF);

static jlong next_id_address(void) {
  static jlong next_id = 4; // The main thread has 3.
  return (jlong)&next_id;
}
NATIVE(THREAD, "getNextThreadIdOffset", "()J", next_id_address, NATIVE_LEAF);

static bool is_listed(const Thread *thread) {
  return thread_of(thread->java_thread) &&
         object_class(thread->java_thread) != CLASS("java/lang/ThreadBuilders$BoundVirtualThread");
}

static RefArray *platform_threads(void) {
  vm_lock(&threads_lock);
  uint32_t capacity = 0;
  for (const Thread *thread = all_threads; thread; thread = thread->next) capacity++;
  Object **found = must_allocate(capacity * sizeof(Object *));
  DEFER(free, found);
  uint32_t count = 0;
  for (const Thread *thread = all_threads; thread; thread = thread->next)
    if (is_listed(thread)) found[count++] = thread->java_thread;
  vm_unlock(&threads_lock);
  ROOT_ARRAY(found, count);
  RefArray *threads = heap_new_array(CLASS("[Ljava/lang/Thread;"), (jint)count);
  for (uint32_t i = 0; i < count; i++) array_set(threads, (jint)i, found[count - 1 - i]); // Oldest first.
  return threads;
}
NATIVE(THREAD, "getThreads", "()[Ljava/lang/Thread;", platform_threads, 0);

typedef struct {
  Object *java_thread;
  bool alive;
  Backtrace backtrace;
} Snapshot;

static void take_snapshot(void *context) {
  Snapshot *snapshot = context;
  Thread *thread = thread_of(snapshot->java_thread);
  snapshot->alive = thread != NULL;
  snapshot->backtrace.depth = 0;
  if (thread && thread->base_frame) backtrace_capture(thread, &snapshot->backtrace);
}

// Null unless the thread is alive.
static RefArray *stack_trace(Object *java_thread) {
  Snapshot snapshot;
  snapshot.java_thread = java_thread;
  ROOT(snapshot.java_thread);
  HOLD_CLASSES();
  at_safepoint(take_snapshot, &snapshot);
  return snapshot.alive ? stack_trace_elements(&snapshot.backtrace) : NULL;
}
NATIVE(THREAD, "getStackTrace0", "()Ljava/lang/Object;", stack_trace, 0);

static RefArray *dump_threads(RefArray *threads) {
  ROOT(threads);
  RefArray *traces = heap_new_array(CLASS("[[Ljava/lang/StackTraceElement;"), threads->length);
  ROOT(traces);
  for (jint i = 0; i < threads->length; i++) {
    RefArray *trace = stack_trace(array_get(threads, i));
    array_set(traces, i, trace);
  }
  return traces;
}
NATIVE(THREAD, "dumpThreads", "([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;", dump_threads, 0);

// An absolute time is in milliseconds of the wall clock, and a relative one in nanoseconds, with 0 for no limit.
static jlong park_deadline(bool absolute, jlong time) {
  if (time <= 0) return absolute || time < 0 ? 0 : NO_DEADLINE;
  if (!absolute) return deadline_after(time, 1);
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  jlong left = time - now.tv_sec * 1000 - now.tv_nsec / NANOS_PER_MILLI;
  return left > 0 ? deadline_after(left, NANOS_PER_MILLI) : 0;
}

static void park(Object *, jboolean absolute, jlong time) { thread_park(park_deadline(absolute, time)); }
NATIVE("jdk/internal/misc/Unsafe", "park", "(ZJ)V", park, 0);

static void unpark(Object *, Object *java_thread) {
  Thread *thread = java_thread ? thread_of(java_thread) : NULL;
  if (thread) event_signal(&thread->permit);
}
NATIVE("jdk/internal/misc/Unsafe", "unpark", "(Ljava/lang/Object;)V", unpark, NATIVE_LEAF);
