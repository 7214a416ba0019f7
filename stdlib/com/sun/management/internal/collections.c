// What a collector's bean tells about its last collection, when asked and through notifications.
#include "runtime/base/clock.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/thread/park.h"
#include "runtime/thread/threads.h"
#include "stdlib/posix/calls.h"
#include "stdlib/sun/management/beans.h"

#define BUILDER "com/sun/management/internal/GcInfoBuilder"
#define COLLECTOR "com/sun/management/internal/GarbageCollectorExtImpl"
#define INFO "com/sun/management/GcInfo"
#define BEAN_TYPE "Ljava/lang/management/GarbageCollectorMXBean;"
#define USAGES "[Ljava/lang/management/MemoryUsage;"

// A collection has no attributes beyond the standard ones.
static jint extra_attribute_count(Object *, Object *) { return 0; }
NATIVE(BUILDER, "getNumGcExtAttributes", "(" BEAN_TYPE ")I", extra_attribute_count, NATIVE_LEAF);
NATIVE(BUILDER, "fillGcAttributeInfo", "(" BEAN_TYPE "I[" STRING_TYPE "[C[" STRING_TYPE ")V", native_nothing,
       NATIVE_LEAF);

// The heap is the only pool.
static Object *last_info(Object *builder, Object *collector, jint, RefArray *extras, Object *, RefArray *before,
                         RefArray *after) {
  ROOT(builder);
  ROOT(extras);
  ROOT(before);
  ROOT(after);
  CollectionTotals last = heap_history.collections[collector_is_full(collector)];
  if (!last.count) return NULL;
  Object *usage = new_heap_usage(last.before);
  array_set(before, 0, usage);
  usage = new_heap_usage(last.after);
  array_set(after, 0, usage);
  static _Atomic jlong process_start; // Found once, so that a collection's times never change.
  if (!process_start) process_start = monotonic_nanos() - uptime_millis() * NANOS_PER_MILLI;
  return new_object(METHOD(INFO, "<init>", "(L" BUILDER ";JJJ" USAGES USAGES "[Ljava/lang/Object;)V"), builder,
                    last.count, (last.start - process_start) / NANOS_PER_MILLI,
                    (last.end - process_start) / NANOS_PER_MILLI, before, after, extras);
}
NATIVE(BUILDER, "getLastGcInfo0", "(" BEAN_TYPE "I[Ljava/lang/Object;[C" USAGES USAGES ")L" INFO ";", last_info, 0);

// Indexed as heap_history.collections.
typedef struct {
  Object **_Atomic collector; // Once it has had a listener.
  _Atomic jlong reported;
} Subscription;
static Subscription subscriptions[COUNT_OF(heap_history.collections)];

static void report(void *context) {
  Subscription *subscription = context;
  bool full = subscription != subscriptions;
  CollectionTotals last = heap_history.collections[full];
  if (!subscription->collector || subscription->reported >= last.count) return;
  Object *info = call_java(METHOD(COLLECTOR, "getLastGcInfo", "()L" INFO ";"), *subscription->collector).l;
  ROOT(info);
  subscription->reported = FIELD_AT(jlong, info, FIELD(INFO, "index"));
  Object *action = string_new(full ? "end of major GC" : "end of minor GC");
  ROOT(action);
  Object *cause = string_new(last.was_requested ? "System.gc()" : "Allocation Failure");
  ROOT(cause);
  jlong now = call_java(METHOD("java/lang/System", "currentTimeMillis", "()J")).j;
  Object *collector = *subscription->collector;
  call_java(METHOD(COLLECTOR, "createGCNotification", "(J" STRING_TYPE STRING_TYPE STRING_TYPE "L" INFO ";)V"),
            collector, now, get_ref(collector, FIELD("sun/management/MemoryManagerImpl", "name")), action, cause, info);
}

// Where collections follow each other faster than the listeners run, only the last is reported.
static void report_for_ever(void) {
  for (;;) {
    event_wait(&heap_history.event, NO_DEADLINE);
    for (size_t i = 0; i < COUNT_OF(subscriptions); i++) try_call(report, &subscriptions[i]);
  }
}

// The bean itself drops a notification once it has no listener.
static void set_notifying(Object *collector, Object *, jboolean enabled) {
  if (!enabled) return;
  bool full = collector_is_full(collector);
  subscriptions[full].reported = heap_history.collections[full].count;
  if (!subscriptions[full].collector) subscriptions[full].collector = global_root_new(collector, false);
  static bool has_thread;
  if (!__atomic_exchange_n(&has_thread, true, __ATOMIC_RELAXED))
    thread_start_internal("Notification Thread", report_for_ever);
}
NATIVE(COLLECTOR, "setNotificationEnabled", "(Lcom/sun/management/GarbageCollectorMXBean;Z)V", set_notifying, 0);
