// Marking: finds all that lives in the collected heap, and records it in the live map and the regions' starts.
#pragma once

#include "runtime/gc/spaces.h"

static inline size_t live_index(const void *address) { return heap_offset(address) / OBJECT_ALIGNMENT; }

// Also settles references and weak roots and unloads classes, so that afterwards no live slot refers to an unmarked
// object.
void mark_heap(void);
// Clears the live map of every space, as far as it is used.
void mark_clear(void);
