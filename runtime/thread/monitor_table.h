// The side table of inflated monitors, keyed by the object's address.
// Monitors leave it only at safepoints, so a running thread may look one up, and use it, without a lock.
#pragma once

#include "runtime/thread/thread.h"

// A circular list of the threads in Object.wait. Each node is in its thread's frame.
typedef struct Waiter {
  struct Waiter *next, *previous;
  struct Waiter **list; // The list that it is on, or null once it has been woken.
  Thread *thread;
} Waiter;

typedef struct Monitor {
  Object *object;
  struct Monitor *next;
  uint32_t word;  // A futex lock.
  uint32_t users; // Threads that are blocked on it, which keep it from being deflated.
  // Null while it is free, and also while its holder has yet to notice that its thin lock was inflated.
  Thread *owner;
  uint32_t failed_spins; // Goes up when spinning for it was in vain, and down when it paid.
  // The rest belongs to the owner.
  size_t entries;
  Waiter *waiting;
  Waiter *notified; // Each release wakes one, so that they do not all wake only to block again.
} Monitor;

// The object's monitor, made if it has none. Never collects.
Monitor *monitor_inflate(Object *object);
// For the revoker of a bias: makes the monitor of a biased object that is held.
void monitor_inflate_held(Object *object);

// For a collection: first free the idle monitors, then show the others' objects as roots, and at last rehash.
void monitors_deflate(void);
void monitors_visit_roots(RootVisitor *visitor);
void monitors_rehash(void);
