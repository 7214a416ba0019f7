// The threads that help with a large collection. They start when first needed, and are no Java threads.
#pragma once

#include "runtime/base/base.h"

// How many threads, the caller included, are worth having for work on this many bytes of objects.
unsigned workers_for(size_t bytes);

// Runs `task` on this thread, and on up to `count - 1` others if they arrive before it has returned here. So a task
// must be able to do all the work alone, and a busy machine delays nothing. Returns when every thread has left it.
void workers_run(unsigned count, void (*task)(void));

// Returns once the word has another value. Spins before it sleeps, so whoever changes it must call workers_announce.
void workers_await(uint32_t *word, uint32_t value);
void workers_announce(uint32_t *word, uint32_t value);
