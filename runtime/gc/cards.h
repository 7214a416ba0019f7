// The remembered set: which slots of the image and the old space may refer to objects that a collection moves.
// Both have a map of their reference slots, so scanning a card reads no object header.
#pragma once

#include "runtime/gc/bitmap.h"
#include "runtime/gc/spaces.h"
#include "runtime/heap/layout.h"

// A card of the image that was written once, but refers to nothing young. Full collections take it as a root.
enum { CARD_WRITTEN = 2 };

static inline size_t slot_index(const void *slot) { return heap_offset(slot) / sizeof(Ref); }

void cards_map_irregular_object(Object *object, const Class *class);

// Enters an object of the old space in the reference map.
ALWAYS_INLINE void cards_map_object(Object *object, const Class *class) {
  if (LIKELY(class->layout == LAYOUT_INSTANCE && !class->long_ref_mask))
    bitmap_set_mask(spaces.reference_map, slot_index(object), class->ref_mask);
  else if (class->layout != LAYOUT_PRIMITIVE_ARRAY)
    cards_map_irregular_object(object, class);
}

// Shows the young objects that dirty cards refer to. A card stays dirty only if it still refers to one afterwards.
void cards_visit_young(RootVisitor *visitor);
// Shows every object of the collected heap that the image refers to.
void cards_visit_image(RootVisitor *visitor);
// Before a compaction empties the young spaces: cleans every card, and clears the reference map from `moved` on.
void cards_reset(const char *moved);
