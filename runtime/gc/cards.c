#include "runtime/gc/cards.h"

#include "runtime/vm/image.h"

#include <string.h>
#include <sys/param.h>

enum { SLOTS_PER_WORD = 64, CARDS_PER_STEP = 64 };

static void map_slot(Ref *slot, void *) { bitmap_set(spaces.reference_map, slot_index(slot)); }

void cards_map_irregular_object(Object *object, const Class *class) {
  if (class->layout == LAYOUT_REF_ARRAY)
    bitmap_set_run(spaces.reference_map, slot_index(((RefArray *)object)->elements), array_length(object));
  else
    each_slot(object, class, map_slot, NULL);
}

// A part of the heap that starts at a card, with its reference map.
typedef struct {
  char *start, *end;
  const uint8_t *map;
  uint8_t settled; // What a card becomes when it refers to nothing young.
} Area;

typedef struct {
  RootVisitor *visitor;
  Ref lowest; // Slots that refer to less are passed over.
  bool refers_to_young;
} CardScan;

static inline void scan_slot(Ref *slot, void *context) {
  CardScan *scan = context;
  if (*slot < scan->lowest) return;
  visit_ref(scan->visitor, slot);
  scan->refers_to_young |= is_young(ref_decode(*slot));
}

static void scan_card(const Area *area, uint8_t *card, RootVisitor *visitor, Ref lowest) {
  CardScan scan = {visitor, lowest, false};
  Ref *first = (Ref *)(area->start + (card - card_of(area->start)) * CARD_SIZE);
  Ref *end = (Ref *)MIN((char *)first + CARD_SIZE, area->end);
  for (; first < end; first += SLOTS_PER_WORD) {
    const uint8_t *bits = area->map + (first - (Ref *)area->start) / 8;
    uint64_t mask = 0;
    if (LIKELY(end - first >= SLOTS_PER_WORD))
      memcpy(&mask, bits, sizeof mask);
    else
      memcpy(&mask, bits, (end - first + 7) / 8);
    each_masked_slot(first, mask, scan_slot, &scan);
  }
  *card = scan.refers_to_young ? CARD_DIRTY : area->settled;
}

static inline bool step_has_state(const uint8_t *cards, uint8_t states) {
  uint64_t words[CARDS_PER_STEP / 8], any = 0;
  memcpy(words, cards, sizeof words);
  for (size_t i = 0; i < COUNT_OF(words); i++) any |= words[i];
  return any & states * 0x0101010101010101ULL;
}

// Scans the cards that have any of the bits of `states`. The table goes on beyond every area.
static void scan_area(const Area *area, uint8_t states, RootVisitor *visitor, const char *lowest) {
  if (area->start == area->end) return;
  uint8_t *end = card_of(area->end - 1) + 1;
  for (uint8_t *step = card_of(area->start); step < end; step += CARDS_PER_STEP) {
    if (LIKELY(!step_has_state(step, states))) continue;
    for (uint8_t *card = step; card < MIN(step + CARDS_PER_STEP, end); card++)
      if (*card & states) scan_card(area, card, visitor, ref_encode(lowest));
  }
}

static Area image_area(void) {
  return vm_image ? (Area){vm_image->heap_start, vm_image->heap_end, vm_image->reference_map, CARD_WRITTEN} : (Area){0};
}

void cards_visit_young(RootVisitor *visitor) {
  Area image = image_area();
  Area old = {spaces.old.start, spaces.old_scanned, (const uint8_t *)spaces.reference_map, CARD_CLEAN};
  scan_area(&image, CARD_DIRTY, visitor, spaces.young_start);
  scan_area(&old, CARD_DIRTY, visitor, spaces.young_start);
}

void cards_visit_image(RootVisitor *visitor) {
  Area image = image_area();
  scan_area(&image, CARD_DIRTY | CARD_WRITTEN, visitor, spaces.old.start);
}

void cards_reset(const char *moved) {
  table_clear(card_of(spaces.old.start), card_of(spaces.old.top) + 1);
  size_t first = slot_index(moved);
  uint64_t *word = &spaces.reference_map[first / 64];
  *word &= (1ULL << first % 64) - 1;
  table_clear(word + 1, &spaces.reference_map[slot_index(spaces.old.top) / 64 + 1]);
}
