#include "runtime/gc/trace.h"

#include "runtime/class/loader.h"
#include "runtime/gc/references.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/thread/monitor_table.h"
#include "runtime/thread/threads.h"

#include <stdlib.h>

void roots_visit_strong(RootVisitor *visitor) {
  threads_visit_roots(visitor);
  classes_visit_roots(visitor);
  monitors_visit_roots(visitor);
  global_roots_visit(visitor, false);
  references_visit_pending(visitor);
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
