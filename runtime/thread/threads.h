// The set of all threads, their life cycle, and their link to java.lang.Thread.
// - A Thread's memory is reused but never freed, so a pointer to one that has ended is still safe to signal.
// - The JDK's service threads are dormant, alive but without an OS thread, until they first have work.
#pragma once

#include "runtime/thread/thread.h"

// Guards the list. It is held throughout a safepoint, so its holder must not allocate.
extern VmLock threads_lock;
extern Thread *all_threads;

typedef struct {
  jlong started;
  jint live, daemons, peak;
} ThreadCounts;
extern ThreadCounts thread_counts; // Guarded by threads_lock.

// The values of Thread.FieldHolder.threadStatus, which are JVMTI's state bits.
typedef enum {
  THREAD_NEW = 0,
  THREAD_TERMINATED = 0x2,
  THREAD_RUNNABLE = 0x5,
  THREAD_SLEEPING = 0xE1,
  THREAD_WAITING = 0x191,
  THREAD_WAITING_TIMED = 0x1A1,
  THREAD_PARKED = 0x291,
  THREAD_PARKED_TIMED = 0x2A1,
  THREAD_ENTERING_MONITOR = 0x401,
} ThreadStatus;

// None of these collects. The thread of a java.lang.Thread is null unless that is alive.
Thread *thread_of(const Object *java_thread);
void thread_set_status(Thread *thread, ThreadStatus status);
bool thread_is_interrupted(void);

// If the current thread is interrupted, clears that and throws InterruptedException with this message, or none.
void thread_check_interrupt(const char *message);

// Thread.start. Throws OutOfMemoryError if the system refuses.
void thread_start(Object *java_thread);
// Starts a daemon thread of the system group that runs C code.
void thread_start_internal(const char *name, void (*body)(void));

// The life of a thread that foreign code started, in order. The first step makes the calling OS thread the current
// thread, blocked and without frames, and the last needs it so. The two between run on it as Java code does.
void thread_attach(bool daemon);
// Null stands for the main thread's group, and for a generated name.
void thread_create_attached_object(Object *group, const char *name);
// Dispatches the exception, if there is one, and ends the Java thread.
void thread_end_object(Object *uncaught);
void thread_detach(void);

typedef enum { SERVICE_REFERENCE_HANDLER, SERVICE_FINALIZER, SERVICE_CLEANER, SERVICE_COUNT } Service;

// At a safepoint: gives a dormant service its OS thread. If the system refuses, the next call tries again.
void thread_wake_service(Service service);

// At a safepoint: the references in every Thread and on every stack.
void threads_visit_roots(RootVisitor *visitor);

// Sets `entry_limit` from `stack_limit` on the current thread, without losing a request for a poll.
void thread_refresh_entry_limit(void);
