// The memory beans. The heap is one pool without thresholds, which a young and a full collector manage.
#include "stdlib/sun/management/beans.h"

#include "runtime/base/clock.h"
#include "runtime/class/loader.h"
#include "runtime/class/native.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/stack/records.h"
#include "stdlib/java/lang/class.h"

#include <malloc.h>
#include <sys/param.h>

#define MEMORY "sun/management/MemoryImpl"
#define POOL "sun/management/MemoryPoolImpl"
#define MANAGER "sun/management/MemoryManagerImpl"
#define COLLECTOR "sun/management/GarbageCollectorImpl"
#define USAGE "java/lang/management/MemoryUsage"
#define POOLS "[Ljava/lang/management/MemoryPoolMXBean;"
#define MANAGERS "[Ljava/lang/management/MemoryManagerMXBean;"

enum { UNDEFINED = -1 };

static Object *new_usage(jlong initial, HeapUsage usage, jlong maximum) {
  return new_object(METHOD(USAGE, "<init>", "(JJJJ)V"), initial, (jlong)usage.used, (jlong)usage.committed, maximum);
}

Object *new_heap_usage(HeapUsage usage) {
  return new_usage(UNDEFINED, usage, (jlong)MAX(heap_maximum(), usage.committed));
}

// Outside the heap, the VM's memory is that of the C library.
static Object *memory_usage(Object *, jboolean of_heap) {
  if (of_heap) return new_heap_usage(heap_usage());
  struct mallinfo2 c_heap = mallinfo2();
  return new_usage(UNDEFINED, (HeapUsage){c_heap.uordblks + c_heap.hblkhd, c_heap.arena + c_heap.hblkhd}, UNDEFINED);
}
NATIVE(MEMORY, "getMemoryUsage0", "(Z)L" USAGE ";", memory_usage, 0);

static Object *pool_usage(Object *) { return new_heap_usage(heap_usage()); }
NATIVE(POOL, "getUsage0", "()L" USAGE ";", pool_usage, 0);

static Object *peak_usage(Object *) {
  HeapUsage now = heap_usage();
  return new_heap_usage(now.used > heap_history.peak.used ? now : heap_history.peak);
}
NATIVE(POOL, "getPeakUsage0", "()L" USAGE ";", peak_usage, 0);

static void reset_peak_usage(Object *) { heap_history.peak = (HeapUsage){0}; }
NATIVE(POOL, "resetPeakUsage0", "()V", reset_peak_usage, NATIVE_LEAF);

static Object *collection_usage(Object *) { return new_heap_usage(heap_history.after_last); }
NATIVE(POOL, "getCollectionUsage0", "()L" USAGE ";", collection_usage, 0);

static RefArray *new_pools(void) {
  Object *name = string_new("Heap");
  Object *pool =
      new_object(METHOD(POOL, "<init>", "(Ljava/lang/String;ZJJ)V"), name, true, (jlong)UNDEFINED, (jlong)UNDEFINED);
  ROOT(pool);
  RefArray *pools = heap_new_array(CLASS(POOLS), 1);
  array_set(pools, 0, pool);
  return pools;
}
NATIVE(MEMORY, "getMemoryPools0", "()" POOLS, new_pools, 0);

// Indexed as heap_history.collections.
static const char *const collector_names[] = {"Young", "Full"};

// Where the module jdk.management is present, programs expect its kind of bean.
static Method *collector_constructor(void) {
  Class *class = class_find(loader_builtin(LOADER_BOOT), "com/sun/management/internal/GarbageCollectorExtImpl");
  return class_declared_method(class ? class : CLASS(COLLECTOR), "<init>", "(Ljava/lang/String;)V");
}

static RefArray *new_managers(void) {
  Method *constructor = collector_constructor();
  RefArray *managers = heap_new_array(CLASS(MANAGERS), COUNT_OF(collector_names));
  ROOT(managers);
  for (jint i = 0; i < managers->length; i++) {
    Object *collector = class_allocate_instance(constructor->owner);
    array_set(managers, i, collector);
    Object *name = string_new(collector_names[i]);
    call_method(constructor, (Value[]){{.l = array_get(managers, i)}, {.l = name}});
  }
  return managers;
}
NATIVE(MEMORY, "getMemoryManagers0", "()" MANAGERS, new_managers, 0);

static Object *pools_of_manager(Object *) { return call_java(METHOD(MEMORY, "getMemoryPools", "()" POOLS)).l; }
static Object *managers_of_pool(Object *) { return call_java(METHOD(MEMORY, "getMemoryManagers", "()" MANAGERS)).l; }
NATIVE(MANAGER, "getMemoryPools0", "()" POOLS, pools_of_manager, 0);
NATIVE(POOL, "getMemoryManagers0", "()" MANAGERS, managers_of_pool, 0);

bool collector_is_full(const Object *collector) {
  return string_char_at(get_ref(collector, FIELD(MANAGER, "name")), 0) == collector_names[true][0];
}

static CollectionTotals totals_of(const Object *collector) {
  return heap_history.collections[collector_is_full(collector)];
}

static jlong collection_count(Object *collector) { return totals_of(collector).count; }
static jlong collection_time(Object *collector) { return totals_of(collector).nanos / NANOS_PER_MILLI; }
NATIVE(COLLECTOR, "getCollectionCount", "()J", collection_count, 0);
NATIVE(COLLECTOR, "getCollectionTime", "()J", collection_time, 0);
