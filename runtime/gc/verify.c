#include "runtime/gc/verify.h"

#include "runtime/gc/cards.h"
#include "runtime/gc/mark.h"
#include "runtime/gc/trace.h"
#include "runtime/vm/image.h"

static const char *moment;
static WorkList work;

static const Space *space_of(const void *address) {
  if (space_contains(&spaces.old, address)) return &spaces.old;
  if (space_contains(&spaces.eden, address)) return &spaces.eden;
  return space_contains(&spaces.survivors, address) ? &spaces.survivors : NULL;
}

static bool is_in_image(const void *address) {
  return vm_image && (const char *)address >= vm_image->heap_start && (const char *)address < vm_image->heap_end;
}

// What is wrong with the object, or null.
static const char *find_fault(const Object *object) {
  const Space *space = space_of(object);
  if (!space && !is_in_image(object)) return "is outside the heap";
  if ((uintptr_t)object % OBJECT_ALIGNMENT) return "is misaligned";
  if (object->status & STATUS_FORWARDED) return "is forwarded";
  if (object->class < IMAGE_ADDRESS || object->class >= METASPACE_LIMIT || object->class % alignof(Class))
    return "has no class";
  if ((object->status & STATUS_LOCK_MASK) == STATUS_BIASED && !(object->status >> STATUS_HASH_SHIFT))
    return "is biased to no thread";
  size_t size = layout_size(object, object_class(object));
  if (size < sizeof(Object) || (space && size > (size_t)(space->top - (const char *)object))) return "has a wrong size";
  return NULL;
}

// Borrows the live map to remember what it has seen.
static void reach(Object *object) {
  if (image_contains(object) || bitmap_get(spaces.live_map, live_index(object))) return;
  bitmap_set(spaces.live_map, live_index(object));
  work_list_push(&work, ref_encode(object));
}

static Object *check_root(RootVisitor *, Object *object) {
  const char *fault = find_fault(object);
  if (fault) fatal("%s: a root refers to %p, which %s", moment, (void *)object, fault);
  reach(object);
  return object;
}

static const char *find_slot_fault(const Ref *slot) {
  Object *target = ref_decode(*slot);
  const char *fault = target ? find_fault(target) : NULL;
  if (fault || (const char *)slot >= spaces.old_scanned) return fault;
  if (image_contains(slot)) {
    if (!image_contains(target) && *card_of(slot) == CARD_CLEAN) return "was stored without a card mark";
  } else if (!bitmap_get(spaces.reference_map, slot_index(slot))) {
    return "is missing from the reference map";
  }
  return is_young(target) && *card_of(slot) != CARD_DIRTY ? "is young, though the card is clean" : NULL;
}

static void check_slot(Ref *slot, void *holder) {
  const char *fault = find_slot_fault(slot);
  if (fault)
    fatal("%s: offset %td of the %s at %p refers to %p, which %s", moment, (char *)slot - (char *)holder,
          object_class(holder)->name, holder, (void *)ref_decode(*slot), fault);
  if (*slot) reach(ref_decode(*slot));
}

static void check_image(void) {
  if (!vm_image) return;
  Ref *slots = (Ref *)vm_image->heap_start;
  for (size_t i = 0; &slots[i] < (Ref *)vm_image->heap_end; i++) {
    if (!(vm_image->reference_map[i / 8] >> i % 8 & 1) || image_contains(ref_decode(slots[i]))) continue;
    const char *fault = find_slot_fault(&slots[i]);
    if (fault) fatal("%s: the image's slot %p refers to an object that %s", moment, (void *)&slots[i], fault);
    reach(ref_decode(slots[i]));
  }
}

void verify_heap(const char *when) {
  moment = when;
  RootVisitor checker = {check_root};
  roots_visit_strong(&checker);
  roots_visit_weak(&checker);
  check_image();
  while (!work_list_is_empty(&work)) {
    Object *object = work_list_pop(&work);
    each_slot(object, object_class(object), check_slot, object);
  }
  work_list_free(&work);
  mark_clear();
}
