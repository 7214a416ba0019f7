// The life cycle of threads, from Thread.start to the notification of those that join them.
#include "runtime/arch/arch.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/interp/interpreter.h"
#include "runtime/jni/foreign.h"
#include "runtime/stack/throw.h"
#include "runtime/thread/bias.h"
#include "runtime/thread/futex.h"
#include "runtime/thread/monitor.h"
#include "runtime/thread/signals.h"
#include "runtime/thread/stack_bounds.h"
#include "runtime/thread/threads.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define THREAD_FIELD(name) FIELD("java/lang/Thread", name)
#define HOLDER_FIELD(name) FIELD("java/lang/Thread$FieldHolder", name)

// Guarded by threads_lock.
ThreadCounts thread_counts;
static Thread *spare_threads;
static Thread *dormant[SERVICE_COUNT];
static uint32_t user_thread_count; // Not counting daemons or the main thread. A futex word.

static Object *main_group;

static Object *holder_of(const Object *java_thread) { return get_ref(java_thread, THREAD_FIELD("holder")); }

Thread *thread_of(const Object *java_thread) {
  return __atomic_load_n(&FIELD_AT(Thread *, java_thread, THREAD_FIELD("eetop")), __ATOMIC_ACQUIRE);
}

static void set_thread_of(Object *java_thread, Thread *thread) {
  __atomic_store_n(&FIELD_AT(Thread *, java_thread, THREAD_FIELD("eetop")), thread, __ATOMIC_RELEASE);
}

void thread_set_status(Thread *thread, ThreadStatus status) {
  enum { ANY_WAITING = 0x80 };
  if (status == THREAD_ENTERING_MONITOR) thread->blocked_count++;
  if (status & ANY_WAITING) thread->waited_count++;
  Object *holder = thread->java_thread ? holder_of(thread->java_thread) : NULL;
  if (holder) __atomic_store_n(&FIELD_AT(jint, holder, HOLDER_FIELD("threadStatus")), status, __ATOMIC_RELEASE);
}

static jboolean *interrupt_flag(void) {
  return &FIELD_AT(jboolean, current_thread->java_thread, THREAD_FIELD("interrupted"));
}

bool thread_is_interrupted(void) { return __atomic_load_n(interrupt_flag(), __ATOMIC_SEQ_CST); }

void thread_check_interrupt(const char *message) {
  if (!thread_is_interrupted()) return;
  __atomic_store_n(interrupt_flag(), false, __ATOMIC_SEQ_CST);
  throw_new("java/lang/InterruptedException", message ? "%s" : NULL, message);
}

static void list_add(Thread *thread) {
  thread->next = all_threads;
  if (all_threads) all_threads->previous = thread;
  all_threads = thread;
  thread_counts.started++;
  thread_counts.daemons += thread->daemon;
  if (++thread_counts.live > thread_counts.peak) thread_counts.peak++;
}

// Also keeps the memory for another thread.
static void list_remove(Thread *thread) {
  *(thread->previous ? &thread->previous->next : &all_threads) = thread->next;
  if (thread->next) thread->next->previous = thread->previous;
  thread_counts.live--;
  thread_counts.daemons -= thread->daemon;
  thread->next = spare_threads;
  spare_threads = thread;
  if (!thread->daemon && __atomic_sub_fetch(&user_thread_count, 1, __ATOMIC_RELEASE) == 0)
    futex_wake(&user_thread_count, 1);
}

void threads_visit_roots(RootVisitor *visitor) {
  visit_pointer(visitor, &main_group);
  for (Thread *thread = all_threads; thread; thread = thread->next) {
    visit_pointer(visitor, &thread->exception);
    visit_pointer(visitor, &thread->java_thread);
    visit_pointer(visitor, &thread->scoped_value_cache);
    for (uint32_t i = 0; i < thread->lock_count; i++) visit_ref(visitor, &thread->lock_stack[i]);
    if (__atomic_load_n(&thread->jni, __ATOMIC_ACQUIRE)) jni_visit_roots(thread, visitor);
    if (thread->base_frame) stack_visit_roots(thread, visitor);
  }
}

static void call_uncaught_handler(void *exception) {
  call_java(METHOD("java/lang/Thread", "dispatchUncaughtException", "(Ljava/lang/Throwable;)V"),
            current_thread->java_thread, exception);
}

void thread_dispatch_uncaught(Object *exception) {
  Object *second = try_call(call_uncaught_handler, exception);
  if (!second) return;
  SCOPED_ARENA(arena);
  fprintf(stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
          class_external_name(&arena, object_class(second)),
          string_to_utf8(&arena, get_ref(current_thread->java_thread, THREAD_FIELD("name"))));
}

static void call_exit(void *) { call_java(METHOD("java/lang/Thread", "exit", "()V"), current_thread->java_thread); }

static void end_java_thread(Thread *thread) {
  try_call(call_exit, NULL);
  monitor_enter(thread->java_thread);
  thread_set_status(thread, THREAD_TERMINATED);
  set_thread_of(thread->java_thread, NULL);
  monitor_notify(thread->java_thread, true);
  monitor_exit(thread->java_thread);
  thread->scoped_value_cache = NULL;
}

static void call_run(void) { call_java(METHOD("java/lang/Thread", "run", "()V"), current_thread->java_thread); }

static void call_body(void *) { current_thread->body(); }

void thread_end_object(Object *uncaught) {
  if (uncaught) thread_dispatch_uncaught(uncaught);
  end_java_thread(current_thread);
  if (current_thread->jni) jni_release(current_thread);
}

static void delist(Thread *thread) {
  bias_give_up(thread);
  vm_lock(&threads_lock);
  interpreter_release(thread);
  list_remove(thread);
  vm_unlock(&threads_lock);
}

[[gnu::noinline]] static void run_and_end(Thread *thread) {
  thread_set_status(thread, THREAD_RUNNABLE);
  thread_end_object(try_call(call_body, NULL));
  delist(thread);
}

// A thread starts out blocked, and has no stack for a collector to walk until it runs.
static void *os_thread_main(void *argument) {
  Thread *thread = current_thread = argument;
  arch_set_thread_register(thread);
  thread_unblock();
  thread->os_thread = pthread_self();
  stack_bounds_set(__builtin_frame_address(0));
  run_and_end(thread);
  current_thread = NULL;
  return NULL;
}

static bool create_os_thread(Thread *thread, void (*body)(void)) {
  bias_prepare();
  if (!multithreaded) multithreaded = true;
  thread->body = body;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t id;
  bool created = pthread_attr_setstacksize(&attributes, stack_allocation_size(thread->stack_size)) == 0 &&
                 pthread_create(&id, &attributes, os_thread_main, thread) == 0;
  pthread_attr_destroy(&attributes);
  return created;
}

// The caller holds threads_lock.
static Thread *new_blocked_thread(jlong stack_size, bool daemon) {
  Thread *thread = spare_threads ? spare_threads : must_allocate(sizeof *thread);
  spare_threads = thread->next;
  *thread = (Thread){.stack_size = stack_size_for(stack_size), .daemon = daemon, .blocked = 1};
  list_add(thread);
  if (!daemon) __atomic_add_fetch(&user_thread_count, 1, __ATOMIC_RELAXED);
  return thread;
}

// Makes the Thread object alive. The caller holds threads_lock.
static Thread *enlist(Object *java_thread, ThreadStatus status) {
  Object *holder = holder_of(java_thread);
  Thread *thread = new_blocked_thread(FIELD_AT(jlong, holder, HOLDER_FIELD("stackSize")),
                                      FIELD_AT(jboolean, holder, HOLDER_FIELD("daemon")));
  thread->java_thread = java_thread;
  set_thread_of(java_thread, thread);
  thread_set_status(thread, status);
  return thread;
}

static void start_running(Object *java_thread, void (*body)(void)) {
  ROOT(java_thread);
  vm_lock(&threads_lock);
  Thread *thread = enlist(java_thread, THREAD_RUNNABLE);
  bool created = create_os_thread(thread, body);
  if (!created) {
    thread_set_status(thread, THREAD_NEW);
    set_thread_of(java_thread, NULL);
    list_remove(thread);
  }
  vm_unlock(&threads_lock);
  if (!created)
    throw_new("java/lang/OutOfMemoryError",
              "unable to create native thread: possibly out of memory or process/resource limits reached");
}

// SERVICE_COUNT for any other thread.
static Service service_of(const Object *java_thread) {
  const Class *class = object_class(java_thread);
  if (class == CLASS("java/lang/ref/Reference$ReferenceHandler")) return SERVICE_REFERENCE_HANDLER;
  if (class == CLASS("java/lang/ref/Finalizer$FinalizerThread")) return SERVICE_FINALIZER;
  if (class != CLASS("jdk/internal/misc/InnocuousThread")) return SERVICE_COUNT;
  SCOPED_ARENA(arena);
  const char *name = string_to_utf8(&arena, get_ref(java_thread, THREAD_FIELD("name")));
  return strcmp(name, "Common-Cleaner") == 0 ? SERVICE_CLEANER : SERVICE_COUNT;
}

void thread_start(Object *java_thread) {
  // What each service would show while it has nothing to do.
  static const ThreadStatus idle_status[SERVICE_COUNT] = {[SERVICE_REFERENCE_HANDLER] = THREAD_RUNNABLE,
                                                          [SERVICE_FINALIZER] = THREAD_WAITING,
                                                          [SERVICE_CLEANER] = THREAD_WAITING_TIMED};
  Service service = service_of(java_thread);
  if (service == SERVICE_COUNT) {
    start_running(java_thread, call_run);
    return;
  }
  ROOT(java_thread);
  SCOPED_LOCK(&threads_lock);
  dormant[service] = enlist(java_thread, idle_status[service]);
}

void thread_wake_service(Service service) {
  if (dormant[service] && create_os_thread(dormant[service], call_run)) dormant[service] = NULL;
}

static Object *group_of(const Object *java_thread) { return get_ref(holder_of(java_thread), HOLDER_FIELD("group")); }

void thread_start_internal(const char *name, void (*body)(void)) {
  Object *text = string_new(name);
  Object *group = group_of(current_thread->java_thread);
  for (Object *parent; (parent = get_ref(group, FIELD("java/lang/ThreadGroup", "parent")));) group = parent;
  Object *java_thread = new_object(
      METHOD("java/lang/Thread", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;Ljava/lang/String;JZ)V"), group,
      NULL, text, (jlong)0, false);
  FIELD_AT(jboolean, holder_of(java_thread), HOLDER_FIELD("daemon")) = true;
  start_running(java_thread, body);
}

void thread_start_main(void *base_frame) {
  static Thread main_thread;
  current_thread = &main_thread;
  main_thread.stack_size = stack_size_for(0);
  main_thread.os_thread = pthread_self();
  list_add(&main_thread);
  arch_set_thread_register(&main_thread);
  stack_bounds_adopt(base_frame);
  signals_start();
}

// Gives the current thread a new Thread object, whose constructor must already see it as the current one.
static void attach_object(Object *group, const char *name) {
  ROOT(group);
  Thread *thread = current_thread;
  class_initialize(CLASS("java/lang/Thread"));
  thread->java_thread = heap_new(CLASS("java/lang/Thread"));
  Object *text = string_new(name);
  call_java(METHOD("java/lang/Thread", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;ILjava/lang/Runnable;J)V"),
            thread->java_thread, group, text, 0, NULL, (jlong)0);
  FIELD_AT(jboolean, holder_of(thread->java_thread), HOLDER_FIELD("daemon")) = thread->daemon;
  thread_set_status(thread, THREAD_RUNNABLE);
  set_thread_of(thread->java_thread, thread);
}

void thread_attach(bool daemon) {
  vm_lock(&threads_lock);
  Thread *thread = current_thread = new_blocked_thread(0, daemon);
  thread->os_thread = pthread_self();
  arch_set_thread_register(thread);
  stack_bounds_attach();
  vm_unlock(&threads_lock);
}

void thread_create_attached_object(Object *group, const char *name) { attach_object(group ? group : main_group, name); }

// Without a current thread, waiting for the lock leaves no frames for a collector to walk.
void thread_detach(void) {
  Thread *thread = current_thread;
  current_thread = NULL;
  delist(thread);
}

void thread_create_main_object(void) {
  enum { MAX_PRIORITY = 10 };
  Object *system = new_object(METHOD("java/lang/ThreadGroup", "<init>", "()V"));
  ROOT(system);
  Object *name = string_new("main");
  main_group = new_object(METHOD("java/lang/ThreadGroup", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;IZ)V"),
                          system, name, MAX_PRIORITY, false);
  attach_object(main_group, "main");
}

static void attach_destroyer(void *) { attach_object(main_group, "DestroyJavaVM"); }

void thread_finish_main(void) {
  Object *ended = current_thread->java_thread;
  ROOT(ended);
  end_java_thread(current_thread);
  // With a full heap, the shutdown runs under the old name.
  if (try_call(attach_destroyer, NULL)) current_thread->java_thread = ended;
  blocking_begin();
  for (uint32_t count; (count = __atomic_load_n(&user_thread_count, __ATOMIC_ACQUIRE));)
    futex_wait(&user_thread_count, count, NO_DEADLINE);
  blocking_end();
}
