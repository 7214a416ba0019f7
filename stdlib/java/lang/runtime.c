// The natives of Runtime.
#include "runtime/class/native.h"
#include "runtime/heap/heap.h"
#include "runtime/vm/limits.h"
#include "runtime/vm/options.h"

#define RUNTIME "java/lang/Runtime"

static jint available_processors(Object *) { return (jint)limits_processors(); }
NATIVE(RUNTIME, "availableProcessors", "()I", available_processors, NATIVE_LEAF);

static jlong free_memory(Object *) {
  HeapUsage usage = heap_usage();
  return (jlong)(usage.committed - usage.used);
}
static jlong total_memory(Object *) { return (jlong)heap_usage().committed; }
static jlong max_memory(Object *) { return (jlong)heap_maximum(); }
NATIVE(RUNTIME, "freeMemory", "()J", free_memory, 0);
NATIVE(RUNTIME, "totalMemory", "()J", total_memory, 0);
NATIVE(RUNTIME, "maxMemory", "()J", max_memory, 0);

static void collect(Object *) {
  if (!vm_options.ignore_explicit_gc) heap_collect();
}
NATIVE(RUNTIME, "gc", "()V", collect, 0);
