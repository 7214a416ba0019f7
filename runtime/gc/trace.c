#include "runtime/gc/trace.h"

#include "runtime/class/loader.h"
#include "runtime/gc/references.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/stack/walk.h"
#include "runtime/thread/monitor_table.h"
#include "runtime/thread/threads.h"

#include <stdlib.h>

static void visit_roots_outside_classes(RootVisitor *visitor) {
  threads_visit_roots(visitor);
  monitors_visit_roots(visitor);
  global_roots_visit(visitor, false);
  references_visit_pending(visitor);
}

void roots_visit_strong(RootVisitor *visitor) {
  visit_roots_outside_classes(visitor);
  classes_visit_roots(visitor);
}

static bool keep_running_class(const JavaFrame *frame, void *context) {
  RootVisitor *marker = context;
  if (frame->owner->flags & CLASS_UNLOADABLE) marker->visit(marker, class_mirror(frame->owner));
  return true;
}

void roots_mark_for_unloading(RootVisitor *marker) {
  visit_roots_outside_classes(marker);
  classes_visit_permanent_roots(marker);
  for (Thread *thread = all_threads; thread; thread = thread->next)
    if (thread->base_frame) stack_walk(thread, keep_running_class, marker);
}

void roots_visit_weak(RootVisitor *visitor) {
  strings_visit_interned(visitor);
  global_roots_visit(visitor, true);
}

WorkList work_list_grown(WorkList list) {
  size_t count = list.top - list.bottom, capacity = count ? 2 * count : 4096;
  Ref *bottom = must_reallocate(list.bottom, capacity * sizeof(Ref));
  return (WorkList){bottom, bottom + count, bottom + capacity};
}

void work_list_free(WorkList *list) {
  free(list->bottom);
  *list = (WorkList){0};
}
