// The monitors and the ownable synchronizers that threads hold.
#pragma once

#include "runtime/heap/object.h"

// Pairs of global roots. Empty when zeroed.
typedef struct {
  Object **java_thread, **lock;
} HeldLock;
typedef VECTOR(HeldLock) HeldLocks;

// These run at a safepoint. A synchronizer of the image is found only if a thread waits for it.
void held_locks_find_monitors(HeldLocks *held);
void held_locks_find_synchronizers(HeldLocks *held);

// An Object[] of those that this java.lang.Thread holds. May collect.
RefArray *held_locks_of(const HeldLocks *held, Object *java_thread);
void held_locks_free(HeldLocks *held);
