// Java threads and safepoints.
// - A thread is either running, when it may touch the heap, or blocked, when it must not and a collector may run.
// - A running thread stops only where it allocates, polls or blocks.
#pragma once

#include "runtime/heap/object.h"

enum { LOCK_STACK_SIZE = 8 };

struct Thread {
  // Compiled code reads these through the thread register.
  // A method's entry compares the stack pointer with this. It is `stack_limit`, or UINTPTR_MAX to ask for a poll.
  uintptr_t entry_limit;
  char *allocation_top;
  char *allocation_end;
  uint32_t poll_requested; // Non-zero: call thread_poll soon. Set and cleared together with `entry_limit`.
  uint32_t lock_count;
  Object *exception;               // From a throw until its handler takes it.
  Object *java_thread;             // What Thread.currentThread returns.
  Ref lock_stack[LOCK_STACK_SIZE]; // Its thin and biased locks, innermost last, once for each entry.
  uint32_t bias;                   // The status of the objects that are biased to it, with all age bits set, or 0.
  uint32_t bias_countdown;         // The thin locks that it takes before it next tries to bias one.
  bool bias_raced;                 // Compiled code asks the slow path to call bias_settle.

  // Java frames stay above this. The reserve below it is for C code and for making the StackOverflowError.
  uintptr_t stack_limit;
  uintptr_t stack_end;                  // The lowest usable address.
  struct StackRecord *records;          // The innermost one.
  void *base_frame;                     // The frame pointer at which walks of this stack end.
  void *last_frame;                     // While it is blocked or stopped: where walks of this stack start.
  struct InterpreterStack *interpreter; // Made on first use.
  struct JniThread *jni;                // Likewise.

  size_t stack_size;          // As Java asked for it: by -Xss or by Thread's constructor.
  Object *scoped_value_cache; // Thread.scopedValueCache.
  Thread *next, *previous;    // In the list of all threads.
  void (*body)(void);         // What it runs, or null while it has no OS thread.
  uint32_t blocked;           // A futex word: 1 while blocked or stopped, 0 while running.
  uint32_t permit, wakeup;    // The events of park.h: LockSupport's, and that of sleep and wait.
  uint32_t hash_state;        // Generates identity hashes.
  uint32_t buffer_size;       // Of its last allocation buffer.
  bool daemon;
  bool has_faulted;   // See mapped_faults.h. Its request for a poll stands until it has thrown.
  bool out_of_memory; // It is making an OutOfMemoryError, and may use the heap's reserve.

  // Private to bias.c.
  uint32_t bias_number;   // Stays set until the thread notices that it was retired.
  uint32_t bias_wait;     // The countdown after losing a number.
  uint32_t revoked_count; // The `lock_count` that the last revoker saw.
  jlong bias_since;

  // For the management beans.
  struct Monitor *awaited; // While it is blocked on a monitor, or waits on one.
  uintptr_t os_thread;     // Its pthread_t, or 0 until it runs.
  uint32_t blocked_count, waited_count;
};

// Set before a second thread starts to run Java code, and never cleared. Until then locking needs no atomic
// instruction. Any call that may collect may also set it.
extern bool multithreaded;

extern _Thread_local Thread *current_thread __attribute__((tls_model("local-exec")));

// Makes the calling thread the VM's main thread, as yet without a Thread object. `base_frame` outlives all Java frames.
void thread_start_main(void *base_frame);
// Makes the groups "system" and "main" and the main thread's Thread object. Initialises their classes.
void thread_create_main_object(void);
// Ends the main Java thread as any other ends, then waits until only daemon threads are left. The caller goes on as
// the Java thread "DestroyJavaVM".
void thread_finish_main(void);

// Passes an exception that ends the current thread to its handler, and reports what that throws in turn.
void thread_dispatch_uncaught(Object *exception);

// Stops here if a safepoint is pending.
void thread_poll(void);

// Between these two the thread must not touch the heap. Both keep errno. The calling function must outlive the pair.
#define blocking_begin() thread_block(__builtin_frame_address(0))
#define blocking_end() thread_unblock()
void thread_block(void *frame);
[[clang::not_tail_called]] void thread_unblock(void);

// Yields the value of a call that may block.
#define BLOCKING(call)            \
  ({                              \
    blocking_begin();             \
    __auto_type result_ = (call); \
    blocking_end();               \
    result_;                      \
  })

// Runs `operation` on this thread while all the others are stopped. It must not allocate, block or throw.
void at_safepoint(void (*operation)(void *context), void *context);

// A lock for VM tables, unlocked when zeroed. Waiting for it counts as blocking, so taking it may collect.
typedef struct {
  uint32_t word;
} VmLock;
void vm_lock(VmLock *lock);
void vm_unlock(VmLock *lock);
