// Shows every object that is strongly reachable, without collecting. Borrows the live map.
#include "runtime/gc/bitmap.h"
#include "runtime/gc/mark.h"
#include "runtime/gc/trace.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/layout.h"
#include "runtime/vm/image.h"

static WorkList work;

static Object *reach(RootVisitor *, Object *object) {
  if (image_contains(object) || bitmap_get(spaces.live_map, live_index(object))) return object;
  bitmap_set(spaces.live_map, live_index(object));
  work_list_push(&work, ref_encode(object));
  return object;
}

// Null passes for an object of the image.
static void reach_slot(Ref *slot, void *) { reach(NULL, ref_decode(*slot)); }

static void reach_from_image(void) {
  Ref *slots = (Ref *)vm_image->heap_start;
  size_t end = (size_t)((Ref *)vm_image->heap_end - slots);
  for (size_t i = 0; (i = bitmap_find((const uint64_t *)vm_image->reference_map, i, end, true)) < end; i++)
    reach_slot(&slots[i], NULL);
}

void heap_each_object(void (*visit)(Object *object, void *context), void *context) {
  roots_visit_strong(&(RootVisitor){reach});
  if (vm_image) reach_from_image();
  while (!work_list_is_empty(&work)) {
    Object *object = work_list_pop(&work);
    visit(object, context);
    each_strong_slot(object, object_class(object), reach_slot, NULL);
  }
  work_list_free(&work);
  mark_clear();
}
