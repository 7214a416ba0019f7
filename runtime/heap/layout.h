// The size and the reference slots of any object, inlined into the collectors' loops.
#pragma once

#include "runtime/class/known.h"

#define ALWAYS_INLINE [[gnu::always_inline]] static inline

static inline size_t array_size(const Class *array_class, jint length) {
  return align_up(array_class->instance_size + ((size_t)length << array_class->element_shift), OBJECT_ALIGNMENT);
}

ALWAYS_INLINE size_t layout_size(const Object *object, const Class *class) {
  if (class_is_array(class)) return array_size(class, array_length(object));
  if (UNLIKELY(class->layout == LAYOUT_MIRROR)) return align_up(((const Mirror *)object)->size, OBJECT_ALIGNMENT);
  return class->instance_size;
}

static inline bool class_is_reference(const Class *class) {
  return class->layout >= LAYOUT_SOFT_REFERENCE && class->layout <= LAYOUT_PHANTOM_REFERENCE;
}

static inline Ref *referent_slot(Object *reference) {
  return &FIELD_AT(Ref, reference, FIELD("java/lang/ref/Reference", "referent"));
}

// Links the pending list, and is an ordinary strong reference.
static inline Ref *discovered_slot(Object *reference) {
  return &FIELD_AT(Ref, reference, FIELD("java/lang/ref/Reference", "discovered"));
}

typedef void SlotVisitor(Ref *slot, void *context);

ALWAYS_INLINE void each_masked_slot(Ref *first, uint64_t mask, SlotVisitor *visit, void *context) {
  for (; mask; mask &= mask - 1) visit(first + __builtin_ctzll(mask), context);
}

ALWAYS_INLINE void each_slot_of_run(Ref *first, size_t count, SlotVisitor *visit, void *context) {
  for (Ref *slot = first; slot < first + count; slot++) visit(slot, context);
}

// Shows every reference slot, null or not, except the referent of a Reference.
ALWAYS_INLINE void each_strong_slot(Object *object, const Class *class, SlotVisitor *visit, void *context) {
  if (class_is_array(class)) {
    if (class->layout == LAYOUT_REF_ARRAY)
      each_slot_of_run(((RefArray *)object)->elements, array_length(object), visit, context);
    return;
  }
  if (LIKELY(!class->long_ref_mask)) {
    each_masked_slot((Ref *)object, class->ref_mask, visit, context);
  } else {
    for (size_t word = 0; word * 64 * sizeof(Ref) < class->instance_size; word++)
      each_masked_slot((Ref *)object + word * 64, class->long_ref_mask[word], visit, context);
  }
  if (LIKELY(class->layout == LAYOUT_INSTANCE)) return;
  if (class->layout == LAYOUT_MIRROR)
    each_slot_of_run(&FIELD_AT(Ref, object, class->instance_size), ((Mirror *)object)->static_ref_count, visit,
                     context);
  else
    visit(discovered_slot(object), context);
}

ALWAYS_INLINE void each_slot(Object *object, const Class *class, SlotVisitor *visit, void *context) {
  each_strong_slot(object, class, visit, context);
  if (UNLIKELY(class_is_reference(class))) visit(referent_slot(object), context);
}
