#include "runtime/gc/cards.h"

#include "runtime/vm/image.h"

#include <string.h>
#include <sys/param.h>

enum { SLOTS_PER_WORD = 64, CARDS_PER_STEP = 64, STRETCH_SIZE = 256 * KB };

// Of the old space, in a young collection: the offsets of the first stretch that nobody has taken, and of the end.
static size_t next_stretch, stretches_end;

static void map_slot(Ref *slot, void *distance) {
  bitmap_set(spaces.reference_map, slot_index((char *)slot + *(ptrdiff_t *)distance));
}

void cards_map_irregular_object(Object *object, const Class *class, const void *place) {
  if (class->layout == LAYOUT_REF_ARRAY)
    bitmap_set_run(spaces.reference_map, slot_index(((const RefArray *)place)->elements), array_length(object), false);
  else
    each_slot(object, class, map_slot, &(ptrdiff_t){(const char *)place - (char *)object});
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

static void prefetch_card(const Area *area, const uint8_t *card) {
  enum { CACHE_LINE = 64 };
  size_t offset = (card - card_of(area->start)) * CARD_SIZE;
  __builtin_prefetch(area->map + offset / sizeof(Ref) / 8);
  for (size_t line = 0; line < CARD_SIZE; line += CACHE_LINE) __builtin_prefetch(area->start + offset + line);
}

static inline bool step_has_state(const uint8_t *cards, uint8_t states) {
  uint64_t words[CARDS_PER_STEP / 8], any = 0;
  memcpy(words, cards, sizeof words);
  for (size_t i = 0; i < COUNT_OF(words); i++) any |= words[i];
  return any & states * 0x0101010101010101ULL;
}

// Scans the cards that have any of the bits of `states`, and returns whether there were any. The table goes on beyond
// every area.
static bool scan_area(const Area *area, uint8_t states, RootVisitor *visitor, const char *lowest) {
  if (area->start == area->end) return false;
  bool found = false;
  uint8_t *end = card_of(area->end - 1) + 1;
  for (uint8_t *step = card_of(area->start); step < end; step += CARDS_PER_STEP) {
    if (LIKELY(!step_has_state(step, states))) continue;
    found = true;
    uint8_t *step_end = MIN(step + CARDS_PER_STEP, end);
    for (uint8_t *card = step; card < step_end; card++)
      if (*card & states) prefetch_card(area, card);
    for (uint8_t *card = step; card < step_end; card++)
      if (*card & states) scan_card(area, card, visitor, ref_encode(lowest));
  }
  return found;
}

static Area image_area(void) {
  return vm_image ? (Area){vm_image->heap_start, vm_image->heap_end, vm_image->reference_map, CARD_WRITTEN} : (Area){0};
}

static bool scan_old(size_t start, size_t end, RootVisitor *visitor) {
  const uint8_t *map = (const uint8_t *)&spaces.reference_map[start / MAP_WORD_SPAN];
  Area area = {spaces.old.start + start, spaces.old.start + end, map, CARD_CLEAN};
  return scan_area(&area, CARD_DIRTY, visitor, spaces.young_start);
}

void cards_begin_young(RootVisitor *visitor) {
  size_t end = heap_offset(spaces.old_scanned);
  next_stretch = 0;
  stretches_end = end - end % CARD_SIZE;
  scan_old(stretches_end, end, visitor);
  Area image = image_area();
  scan_area(&image, CARD_DIRTY, visitor, spaces.young_start);
}

bool cards_visit_next_young(RootVisitor *visitor) {
  for (size_t start; (start = __atomic_fetch_add(&next_stretch, STRETCH_SIZE, __ATOMIC_RELAXED)) < stretches_end;)
    if (scan_old(start, MIN(start + STRETCH_SIZE, stretches_end), visitor)) return true;
  return false;
}

void cards_visit_image(RootVisitor *visitor) {
  Area image = image_area();
  scan_area(&image, CARD_DIRTY | CARD_WRITTEN, visitor, spaces.old.start);
}

void cards_reset(const char *top) {
  table_clear(card_of(spaces.old.start), card_of(spaces.old.top) + 1);
  uint64_t *end = &spaces.reference_map[slot_index(spaces.old.top) / 64 + 1];
  uint64_t *reused = MIN(&spaces.reference_map[slot_index(top) / 64], end);
  memset(spaces.reference_map, 0, (reused - spaces.reference_map) * sizeof *reused);
  table_clear(reused, end);
}
