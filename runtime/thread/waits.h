// Which thread waits for which. All of these run at a safepoint, on threads that have their Thread object.
#pragma once

#include "runtime/thread/threads.h"

#define SYNCHRONIZER "java/util/concurrent/locks/AbstractOwnableSynchronizer"

ThreadStatus thread_status(const Thread *thread);
// The monitor's object or the blocker that the thread waits for, and the java.lang.Thread that holds that; or null.
Object *thread_awaited_object(const Thread *thread);
Object *thread_awaited_holder(const Thread *thread);
// The thread that must act before this one can go on, or null.
Thread *thread_blocked_by(const Thread *thread, bool monitors_only);
bool thread_is_deadlocked(const Thread *thread, bool monitors_only);

typedef struct {
  const Thread *holder;
  Object *object;
} HeldMonitor;
typedef VECTOR(HeldMonitor) HeldMonitors;

// Each once. The caller frees `items`.
HeldMonitors threads_held_monitors(void);
