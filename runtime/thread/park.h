// Sleeping until another thread says otherwise.
// An event is a word that one thread waits on. It remembers one signal, so none is lost between a test and the wait.
#pragma once

#include "runtime/thread/futex.h"
#include "runtime/thread/thread.h"

// Blocks, and consumes the signal. May return early; returns false once the deadline has passed.
bool event_wait(uint32_t *event, jlong deadline);
// Never collects.
void event_signal(uint32_t *event);

// LockSupport.park; signal the thread's `permit` to end it.
void thread_park(jlong deadline);
// Thread.sleep, which throws InterruptedException.
void thread_sleep(jlong nanos);
// Ends any park, sleep or wait, after the Thread object's flag has been set.
void thread_interrupt(Thread *thread);
