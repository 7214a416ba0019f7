// How deep a thread's C stack may grow.
#pragma once

#include "runtime/thread/thread.h"

// The size that Java asks for, given the argument of Thread's constructor.
size_t stack_size_for(jlong requested);

// What to ask of pthreads for a thread of that size.
size_t stack_allocation_size(size_t stack_size);

// Sets the current thread's limits and base frame from its `stack_size`.
void stack_bounds_set(void *base_frame);
// Likewise for a thread that we did not create. Makes the process's stack larger if it must, and can.
void stack_bounds_adopt(void *base_frame);
// Likewise for a thread of foreign code, which may call in at any depth. No walk gets to its base frame.
void stack_bounds_attach(void);
