// What the natives of the management beans share.
#pragma once

#include "runtime/heap/heap.h"

// A MemoryUsage of the heap. May collect.
Object *new_heap_usage(HeapUsage usage);
// Whether a collector's bean stands for full collections, and not for young ones.
bool collector_is_full(const Object *collector);
// Since the process started.
jlong uptime_millis(void);
