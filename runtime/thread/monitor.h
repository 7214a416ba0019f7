// Object monitors: thin while uncontended, inflated to futexes otherwise. These may block, and so collect.
#pragma once

#include "runtime/heap/object.h"

void monitor_enter(Object *object);
// For a lock that may outlive the frame, and so must stay off the lock stack.
void monitor_enter_unstructured(Object *object);
// Returns false, and changes nothing, if this thread does not hold the monitor. Never collects.
bool monitor_exit(Object *object);
bool monitor_is_held(Object *object);

// These throw as the methods of Object do. A time of 0 waits for ever.
void monitor_wait(Object *object, jlong milliseconds);
void monitor_notify(Object *object, bool all);
