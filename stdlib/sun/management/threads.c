// The thread bean: counts, CPU times, what each thread waits for, and deadlocks.
#include "runtime/thread/threads.h"
#include "runtime/base/clock.h"
#include "runtime/class/loader.h"
#include "runtime/class/native.h"
#include "runtime/heap/heap.h"
#include "runtime/interp/call.h"
#include "runtime/stack/records.h"
#include "runtime/thread/waits.h"
#include "stdlib/java/lang/class.h"
#include "stdlib/java/lang/stack_trace.h"
#include "stdlib/sun/management/held_locks.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>

#define VM "sun/management/VMManagementImpl"
#define BEAN "sun/management/ThreadImpl"
#define INFO "java/lang/management/ThreadInfo"
#define THREAD "java/lang/Thread"
#define ELEMENTS "[Ljava/lang/StackTraceElement;"

static ThreadCounts counts(void) {
  SCOPED_LOCK(&threads_lock);
  return thread_counts;
}

static jlong started_count(Object *) { return counts().started; }
static jint live_count(Object *) { return counts().live; }
static jint peak_count(Object *) { return counts().peak; }
static jint daemon_count(Object *) { return counts().daemons; }
NATIVE(VM, "getTotalThreadCount", "()J", started_count, 0);
NATIVE(VM, "getLiveThreadCount", "()I", live_count, 0);
NATIVE(VM, "getPeakThreadCount", "()I", peak_count, 0);
NATIVE(VM, "getDaemonThreadCount", "()I", daemon_count, 0);

static void reset_peak_count(void) {
  SCOPED_LOCK(&threads_lock);
  thread_counts.peak = thread_counts.live;
}
NATIVE(BEAN, "resetPeakThreadCount0", "()V", reset_peak_count, 0);

static Object *get_threads(void) { return call_java(METHOD(THREAD, "getThreads", "()[L" THREAD ";")).l; }
NATIVE(BEAN, "getThreads", "()[L" THREAD ";", get_threads, 0);

static jlong id_of(const Thread *thread) { return FIELD_AT(jlong, thread->java_thread, FIELD(THREAD, "tid")); }

// The caller holds threads_lock. Null unless the thread is alive.
static Thread *thread_with_id(jlong id) {
  for (Thread *thread = all_threads; thread; thread = thread->next)
    if (thread->java_thread && id_of(thread) == id && thread_of(thread->java_thread)) return thread;
  return NULL;
}

// An id of 0 stands for the current thread. A thread that is not alive has -1.
static jlong cpu_time(jlong id, bool user_only) {
  enum { CLOCK_KIND_MASK = 3, CLOCK_KIND_USER = 1 }; // Linux keeps a CPU clock's kind in the low bits of its id.
  SCOPED_LOCK(&threads_lock);
  Thread *thread = id ? thread_with_id(id) : current_thread;
  if (!thread) return -1;
  if (!thread->os_thread) return 0;
  clockid_t clock;
  struct timespec time;
  if (pthread_getcpuclockid(thread->os_thread, &clock) != 0) return -1;
  if (clock_gettime(user_only ? (clock & ~CLOCK_KIND_MASK) | CLOCK_KIND_USER : clock, &time) != 0) return -1;
  return time.tv_sec * NANOS_PER_SECOND + time.tv_nsec;
}

static void cpu_times(LongArray *ids, LongArray *times, bool user_only) {
  ROOT(ids);
  ROOT(times);
  for (jint i = 0; i < ids->length; i++) {
    jlong time = cpu_time(ids->elements[i], user_only);
    times->elements[i] = time;
  }
}

static jlong total_time(jlong id) { return cpu_time(id, false); }
static jlong user_time(jlong id) { return cpu_time(id, true); }
static void total_times(LongArray *ids, LongArray *times) { cpu_times(ids, times, false); }
static void user_times(LongArray *ids, LongArray *times) { cpu_times(ids, times, true); }
NATIVE(BEAN, "getThreadTotalCpuTime0", "(J)J", total_time, 0);
NATIVE(BEAN, "getThreadUserCpuTime0", "(J)J", user_time, 0);
NATIVE(BEAN, "getThreadTotalCpuTime1", "([J[J)V", total_times, 0);
NATIVE(BEAN, "getThreadUserCpuTime1", "([J[J)V", user_times, 0);
NATIVE(BEAN, "setThreadCpuTimeEnabled0", "(Z)V", native_nothing, NATIVE_LEAF); // The kernel always keeps them.

enum { SNAPSHOT_THREAD, SNAPSHOT_LOCK, SNAPSHOT_HOLDER, SNAPSHOT_OBJECTS };

typedef struct {
  ThreadStatus status;
  jlong blocked_count, waited_count;
  Backtrace *backtrace;
} Snapshot;

typedef struct {
  LongArray *ids;
  Object **objects; // SNAPSHOT_OBJECTS for each id.
  Snapshot *snapshots;
  Arena *arena;
  jint depth;
} Snapshots;

static void take_snapshots(void *context) {
  const Snapshots *all = context;
  for (jint i = 0; i < all->ids->length; i++) {
    Thread *thread = thread_with_id(all->ids->elements[i]);
    if (!thread) continue;
    Object **objects = all->objects + SNAPSHOT_OBJECTS * i;
    objects[SNAPSHOT_THREAD] = thread->java_thread;
    objects[SNAPSHOT_LOCK] = thread_awaited_object(thread);
    objects[SNAPSHOT_HOLDER] = thread_awaited_holder(thread);
    all->snapshots[i] = (Snapshot){thread_status(thread), thread->blocked_count, thread->waited_count, NULL};
    if (!all->depth || !thread->base_frame) continue;
    Backtrace *backtrace = all->snapshots[i].backtrace = ARENA_NEW(all->arena, Backtrace, 1);
    backtrace_capture(thread, backtrace);
    backtrace->depth = MIN(backtrace->depth, all->depth);
  }
}

typedef struct {
  Snapshots all;
  bool with_monitors, with_synchronizers;
  HeldLocks monitors, synchronizers;
} Dump;

static void dump_free(Dump *dump) {
  held_locks_free(&dump->monitors);
  held_locks_free(&dump->synchronizers);
}

static void take_dump(void *context) {
  Dump *dump = context;
  take_snapshots(&dump->all);
  if (dump->with_monitors) held_locks_find_monitors(&dump->monitors);
  if (dump->with_synchronizers) held_locks_find_synchronizers(&dump->synchronizers);
}

// Nothing records which frame took a monitor, and MonitorInfo has a depth of -1 for that.
static Object *new_info(const Dump *dump, const Snapshot *snapshot, Object *const *objects) {
  RefArray *trace = snapshot->backtrace ? stack_trace_elements(snapshot->backtrace) : NULL;
  ROOT(trace);
  RefArray *monitors = held_locks_of(&dump->monitors, objects[SNAPSHOT_THREAD]);
  ROOT(monitors);
  RefArray *synchronizers = held_locks_of(&dump->synchronizers, objects[SNAPSHOT_THREAD]);
  ROOT(synchronizers);
  IntArray *depths = heap_new_array(CLASS("[I"), monitors->length);
  for (jint i = 0; i < depths->length; i++) depths->elements[i] = -1;
  return new_object(
      METHOD(INFO, "<init>",
             "(L" THREAD ";ILjava/lang/Object;L" THREAD ";JJJJ" ELEMENTS "[Ljava/lang/Object;[I[Ljava/lang/Object;)V"),
      objects[SNAPSHOT_THREAD], snapshot->status, objects[SNAPSHOT_LOCK], objects[SNAPSHOT_HOLDER],
      snapshot->blocked_count, (jlong)-1, snapshot->waited_count, (jlong)-1, trace, monitors, depths, synchronizers);
}

// A negative depth asks for whole stacks.
static void fill_infos(LongArray *ids, jint depth, RefArray *infos, Dump dump) {
  ROOT(infos);
  SCOPED_ARENA(arena);
  jint count = ids->length;
  dump.all = (Snapshots){ids, ARENA_NEW(&arena, Object *, SNAPSHOT_OBJECTS * count), ARENA_NEW(&arena, Snapshot, count),
                         &arena, depth < 0 ? BACKTRACE_LIMIT : depth};
  DEFER(dump_free, &dump);
  ROOT(dump.all.ids);
  ROOT_ARRAY(dump.all.objects, SNAPSHOT_OBJECTS * count);
  HOLD_CLASSES();
  at_safepoint(take_dump, &dump);
  for (jint i = 0; i < count; i++) {
    Object **objects = dump.all.objects + SNAPSHOT_OBJECTS * i;
    Object *info = objects[SNAPSHOT_THREAD] ? new_info(&dump, &dump.all.snapshots[i], objects) : NULL;
    array_set(infos, i, info);
  }
}

static void get_infos(LongArray *ids, jint depth, RefArray *infos) { fill_infos(ids, depth, infos, (Dump){0}); }
NATIVE(BEAN, "getThreadInfo1", "([JI[L" INFO ";)V", get_infos, 0);

#define DUMPED "jdk/internal/vm/ThreadSnapshot"

static jint blocker_type(ThreadStatus status) {
  enum { PARK_BLOCKER, WAITING_TO_LOCK, WAITING_ON };
  if (status == THREAD_PARKED || status == THREAD_PARKED_TIMED) return PARK_BLOCKER;
  return status == THREAD_ENTERING_MONITOR ? WAITING_TO_LOCK : WAITING_ON;
}

// For thread dumps, which show no held monitors. Null if the thread has ended.
static Object *snapshot_for_dump(Object *java_thread) {
  SCOPED_ARENA(arena);
  jlong id = FIELD_AT(jlong, java_thread, FIELD(THREAD, "tid"));
  Object *objects[SNAPSHOT_OBJECTS] = {0};
  Snapshot snapshot = {0};
  Snapshots all = {heap_new_array(CLASS("[J"), 1), objects, &snapshot, &arena, BACKTRACE_LIMIT};
  all.ids->elements[0] = id;
  ROOT(all.ids);
  ROOT_ARRAY(objects, SNAPSHOT_OBJECTS);
  HOLD_CLASSES();
  at_safepoint(take_snapshots, &all);
  if (!objects[SNAPSHOT_THREAD]) return NULL;
  void *trace = snapshot.backtrace ? stack_trace_elements(snapshot.backtrace) : NULL;
  ROOT(trace);
  if (trace) call_java(METHOD("java/lang/StackTraceElement", "of", "(" ELEMENTS ")" ELEMENTS), trace);
  Object *result = class_allocate_instance(CLASS(DUMPED));
  set_ref(result, FIELD(DUMPED, "name"), get_ref(objects[SNAPSHOT_THREAD], FIELD(THREAD, "name")));
  set_ref(result, FIELD(DUMPED, "stackTrace"), trace);
  set_ref(result, FIELD(DUMPED, "blockerObject"), objects[SNAPSHOT_LOCK]);
  FIELD_AT(jint, result, FIELD(DUMPED, "threadStatus")) = snapshot.status;
  FIELD_AT(jint, result, FIELD(DUMPED, "blockerTypeOrdinal")) = blocker_type(snapshot.status);
  return result;
}
NATIVE(DUMPED, "create", "(L" THREAD ";)L" DUMPED ";", snapshot_for_dump, 0);

static RefArray *dump_threads(LongArray *ids, jboolean monitors, jboolean synchronizers, jint depth) {
  if (!ids) ids = (LongArray *)call_java(METHOD(BEAN, "threadIds", "([L" THREAD ";)[J"), get_threads()).l;
  ROOT(ids);
  RefArray *infos = heap_new_array(CLASS("[L" INFO ";"), ids->length);
  ROOT(infos);
  fill_infos(ids, depth, infos, (Dump){.with_monitors = monitors, .with_synchronizers = synchronizers});
  return infos;
}
NATIVE(BEAN, "dumpThreads0", "([JZZI)[L" INFO ";", dump_threads, 0);

typedef struct {
  bool monitors_only;
  VECTOR(jlong) ids;
} Deadlocks;

static void deadlocks_free(Deadlocks *deadlocks) { free(deadlocks->ids.items); }

static void find_cycles(void *context) {
  Deadlocks *deadlocks = context;
  for (Thread *thread = all_threads; thread; thread = thread->next)
    if (thread->java_thread && thread_is_deadlocked(thread, deadlocks->monitors_only))
      VECTOR_PUSH(&deadlocks->ids, id_of(thread));
}

static LongArray *find_deadlocks(bool monitors_only) {
  Deadlocks deadlocks = {.monitors_only = monitors_only};
  DEFER(deadlocks_free, &deadlocks);
  at_safepoint(find_cycles, &deadlocks);
  if (!deadlocks.ids.count) return NULL;
  LongArray *ids = heap_new_array(CLASS("[J"), (jint)deadlocks.ids.count);
  for (jint i = 0; i < ids->length; i++) ids->elements[i] = deadlocks.ids.items[i];
  return ids;
}

// These take the place of the library's methods, since ids need no roots.
static LongArray *find_all_deadlocks(Object *) { return find_deadlocks(false); }
static LongArray *find_monitor_deadlocks(Object *) { return find_deadlocks(true); }
NATIVE(BEAN, "findDeadlockedThreads", "()[J", find_all_deadlocks, NATIVE_REPLACES);
NATIVE(BEAN, "findMonitorDeadlockedThreads", "()[J", find_monitor_deadlocks, NATIVE_REPLACES);
