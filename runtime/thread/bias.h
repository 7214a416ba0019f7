// Biased locking: a thread enters and leaves the objects that bear its number by changing only its own lock stack.
// - The number takes the place of the identity hash, so an object that has a hash is never biased.
// - Another thread that needs such an object retires the number, which ends the bias of all objects that bear it.
// - Nothing here reaches a safepoint. Compiled code repeats the fast paths.
#pragma once

#include "runtime/thread/thread.h"

// Best called before the process has a second thread, after which the kernel takes milliseconds over it.
void bias_prepare(void);

// These return false, and leave the lock stack as it was, if the lock is not biased to this thread and cannot be.
// Entering needs room on the lock stack, and leaving needs the object on top of it.
bool bias_enter(Thread *thread, Object *object);
bool bias_exit(Thread *thread, Object *object);

// The thread has pushed or popped a biased lock, and then found its number retired. Returns whether that came in time.
// If not, it is undone.
bool bias_settle(Thread *thread);

// Ends the object's bias, if it has one. Returns whether a number had to be retired for that.
bool bias_remove(Object *object);
// Makes thin or inflated locks of the biased ones that the calling thread holds, and retires its number.
void bias_give_up(Thread *thread);

// Takes every entry of an object that is not biased off the calling thread's lock stack. Returns how many there were.
uint32_t lock_stack_remove(Thread *thread, const Object *object);
