// What the heap asks of a collector. A collector also defines the functions of heap.h that concern the whole heap:
// heap_start, heap_never_collect, heap_collect, heap_usage and heap_maximum.
#pragma once

#include "runtime/base/base.h"

typedef struct {
  char *start;
  size_t size;
} Chunk;

// Zeroed memory of at least `needed` and at most `wanted` bytes, or a null chunk if the heap is full. May collect.
// The caller writes an object at its start before it next reaches a safepoint.
Chunk collector_allocate(size_t needed, size_t wanted);
