// The remembered set: which slots of the image and the old space may refer to objects that a collection moves.
// Both have a map of their reference slots, so scanning a card reads no object header.
#pragma once

#include "runtime/gc/bitmap.h"
#include "runtime/gc/spaces.h"
#include "runtime/heap/layout.h"

// A card of the image that was written once, but refers to nothing young. Full collections take it as a root.
enum { CARD_WRITTEN = 2 };

static inline size_t slot_index(const void *slot) { return heap_offset(slot) / sizeof(Ref); }

// The bytes that one word of the reference map describes.
enum { MAP_WORD_SPAN = 64 * sizeof(Ref) };

void cards_map_irregular_object(Object *object, const Class *class, const void *place);

// Enters an object in the reference map, for the place that it has or will have in the old space.
ALWAYS_INLINE void cards_map_object(Object *object, const Class *class, const void *place) {
  if (LIKELY(class->layout == LAYOUT_INSTANCE && !class->long_ref_mask))
    bitmap_set_mask(spaces.reference_map, slot_index(place), class->ref_mask);
  else if (class->layout != LAYOUT_PRIMITIVE_ARRAY)
    cards_map_irregular_object(object, class, place);
}

// These show the young objects that dirty cards refer to. A card stays dirty only if it still refers to one afterwards.
// The first does the image, and the last card of the old space, which promoted objects will share. The second does
// another stretch, or returns false, and any number of threads may call it.
void cards_begin_young(RootVisitor *visitor);
bool cards_visit_next_young(RootVisitor *visitor);
// Shows every object of the collected heap that the image refers to.
void cards_visit_image(RootVisitor *visitor);
// Before a compaction that will leave the old space filled up to `top`: cleans its cards and its reference map.
void cards_reset(const char *top);
