#include "stdlib/sun/management/held_locks.h"

#include "runtime/class/known.h"
#include "runtime/heap/heap.h"
#include "runtime/stack/records.h"
#include "runtime/thread/waits.h"

#include <stdlib.h>

static void add(HeldLocks *held, Object *java_thread, Object *lock) {
  if (!java_thread) return;
  VECTOR_EACH (known, held)
    if (*known->lock == lock) return;
  VECTOR_PUSH(held, (HeldLock){global_root_new(java_thread, false), global_root_new(lock, false)});
}

void held_locks_find_monitors(HeldLocks *held) {
  HeldMonitors monitors = threads_held_monitors();
  VECTOR_EACH (monitor, &monitors) add(held, monitor->holder->java_thread, monitor->object);
  free(monitors.items);
}

static void add_synchronizer(Object *object, void *held) {
  if (object_is_instance(object, CLASS(SYNCHRONIZER)))
    add(held, get_ref(object, FIELD(SYNCHRONIZER, "exclusiveOwnerThread")), object);
}

void held_locks_find_synchronizers(HeldLocks *held) {
  for (const Thread *thread = all_threads; thread; thread = thread->next)
    if (thread->java_thread)
      add_synchronizer(get_ref(thread->java_thread, FIELD("java/lang/Thread", "parkBlocker")), held);
  heap_each_object(add_synchronizer, held);
}

RefArray *held_locks_of(const HeldLocks *held, Object *java_thread) {
  ROOT(java_thread);
  jint count = 0;
  VECTOR_EACH (each, held) count += *each->java_thread == java_thread;
  RefArray *locks = heap_new_array(CLASS("[Ljava/lang/Object;"), count);
  count = 0;
  VECTOR_EACH (each, held)
    if (*each->java_thread == java_thread) array_set(locks, count++, *each->lock);
  return locks;
}

void held_locks_free(HeldLocks *held) {
  VECTOR_EACH (each, held) {
    global_root_free(each->java_thread);
    global_root_free(each->lock);
  }
  free(held->items);
}
