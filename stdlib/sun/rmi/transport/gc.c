// RMI collects the heap now and then, unless that happens anyway.
#include "runtime/base/clock.h"
#include "runtime/class/native.h"
#include "stdlib/sun/management/beans.h"

static jlong millis_since_full_collection(void) {
  const CollectionTotals *full = &heap_history.collections[true];
  return full->count ? (monotonic_nanos() - full->end) / NANOS_PER_MILLI : uptime_millis();
}
NATIVE("sun/rmi/transport/GC", "maxObjectInspectionAge", "()J", millis_since_full_collection, 0);
