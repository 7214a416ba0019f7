// Merges LLVM's stack maps (version 3) and exception tables into our own sites.
#include "compiler/llvm/extract.h"
#include "compiler/llvm/target.h"

#include <stdlib.h>

typedef struct {
  uint8_t kind, reserved;
  uint16_t size, dwarf_register, more_reserved;
  int32_t offset; // Or a constant.
} Location;

enum { LOCATION_DIRECT = 2, LOCATION_INDIRECT, LOCATION_CONSTANT = 4, LOCATION_LARGE_CONSTANT = 5 };

// A statepoint's locations: its convention, flags and number of "deopt" values; those; then pairs of base and derived.
typedef struct {
  uint64_t id;
  uint32_t offset;
  uint16_t reserved, location_count;
  Location locations[];
} Record;

enum { WORD = sizeof(uintptr_t), DEOPT_COUNT_AT = 2, OMITTED = 0xFF, FOUR_BYTES = 3 };

typedef VECTOR(int16_t) SlotList;

// A statepoint has no live-out registers, so only their count follows.
const uint8_t *call_record_skip(const uint8_t *record) {
  return record + align_up(sizeof(Record) + ((const Record *)record)->location_count * sizeof(Location), 8) + 8;
}

static uint32_t read_uleb(const uint8_t **at) {
  uint32_t value = 0;
  for (unsigned shift = 0;; shift += 7) {
    value |= (uint32_t)(**at & 0x7F) << shift;
    if (!(*(*at)++ & 0x80)) return value;
  }
}

// The entries of an exception table, which are in the order of the code.
typedef struct {
  const uint8_t *at, *end;
  bool has_words; // And not numbers of variable length.
  uint32_t start, length, pad;
} HandlerReader;

static uint32_t read_offset(HandlerReader *reader) {
  if (!reader->has_words) return read_uleb(&reader->at);
  uint32_t word;
  memcpy(&word, reader->at, sizeof word);
  reader->at += sizeof word;
  return word;
}

static HandlerReader handler_reader_new(const uint8_t *table) {
  if (!table) return (HandlerReader){0};
  const uint8_t *at = table + 2;
  if (table[1] != OMITTED) read_uleb(&at);
  bool has_words = *at++ == FOUR_BYTES;
  uint32_t size = read_uleb(&at);
  return (HandlerReader){.at = at, .end = at + size, .has_words = has_words};
}

static uint32_t landing_pad_at(HandlerReader *reader, uint32_t return_offset) {
  while (reader->start + reader->length < return_offset && reader->at < reader->end) {
    reader->start = read_offset(reader);
    reader->length = read_offset(reader);
    reader->pad = read_offset(reader);
    read_uleb(&reader->at);
  }
  return reader->start < return_offset && return_offset <= reader->start + reader->length ? reader->pad : 0;
}

// From the stack pointer to the frame pointer.
static int32_t frame_words(const CallRecords *calls) {
  return (int32_t)(calls->frame_size / WORD - build_target->words_above_frame_pointer);
}

static int16_t slot_of(const CallRecords *calls, const Location *location, unsigned lane) {
  bool from_sp = location->dwarf_register == build_target->dwarf_stack_pointer;
  if (location->kind != LOCATION_INDIRECT ||
      (!from_sp && location->dwarf_register != build_target->dwarf_frame_pointer))
    fatal("a root is not in its frame");
  return (int16_t)(location->offset / WORD + (int32_t)lane - (from_sp ? frame_words(calls) : 0));
}

static bool has_slot(const SlotList *list, int16_t slot, unsigned stride) {
  for (uint32_t i = 0; i < list->count; i += stride)
    if (list->items[i] == slot) return true;
  return false;
}

static bool is_constant(const Location *location) { return location->kind >= LOCATION_CONSTANT; }

static int by_slot(const void *a, const void *b) { return *(const int16_t *)a - *(const int16_t *)b; }

// What derives from a constant points into the image. A vector of references is one location with several lanes.
static void find_slots(const CallRecords *calls, const Location *first, const Location *end, SlotList *roots,
                       SlotList *pairs) {
  for (const Location *base = first; base < end; base += 2)
    for (unsigned lane = 0; !is_constant(base) && lane < base->size / WORD; lane++)
      if (!has_slot(roots, slot_of(calls, base, lane), 1)) VECTOR_PUSH(roots, slot_of(calls, base, lane));
  if (roots->count) qsort(roots->items, roots->count, sizeof *roots->items, by_slot);
  for (const Location *base = first; base < end; base += 2) {
    for (unsigned lane = 0; !is_constant(base) && !is_constant(base + 1) && lane < base[1].size / WORD; lane++) {
      int16_t derived = slot_of(calls, base + 1, lane);
      if (has_slot(roots, derived, 1) || has_slot(pairs, derived, 2)) continue;
      VECTOR_PUSH(pairs, derived);
      VECTOR_PUSH(pairs, slot_of(calls, base, base->size > WORD ? lane : 0));
    }
  }
}

typedef struct {
  int32_t slot, count;
} Locals;

static Locals locals_of(const CallRecords *calls, const Record *record) {
  Location first = record->locations[0];
  if (first.kind != LOCATION_DIRECT) fatal("the locals are not in their frame");
  first.kind = LOCATION_INDIRECT;
  return (Locals){slot_of(calls, &first, 0), record->locations[1].offset};
}

static uint32_t append_shape(const CallRecords *calls, const Record *record, Locals locals, uint32_t pad,
                             Buffer *shapes) {
  SlotList roots = {0};
  SlotList pairs = {0};
  const Location *first = record->locations + DEOPT_COUNT_AT + 1 + record->locations[DEOPT_COUNT_AT].offset;
  for (int32_t i = 0; i < locals.count; i++) VECTOR_PUSH(&roots, (int16_t)(locals.slot + i));
  find_slots(calls, first, record->locations + record->location_count, &roots, &pairs);
  SiteShape shape = {.handler = pad ? (int32_t)(pad - record->offset) : NO_HANDLER,
                     .frame_words = pad ? (uint16_t)frame_words(calls) : 0,
                     .root_count = (uint16_t)roots.count,
                     .derived_count = (uint16_t)(pairs.count / 2)};
  uint32_t offset = buffer_append(shapes, &shape, offsetof(SiteShape, slots));
  buffer_append(shapes, roots.items, roots.count * sizeof *roots.items);
  buffer_append(shapes, pairs.items, pairs.count * sizeof *pairs.items);
  buffer_align(shapes, alignof(SiteShape));
  free(roots.items);
  free(pairs.items);
  return offset;
}

int32_t extract_sites(const CallRecords *calls, uint32_t start, Buffer *sites, Buffer *shapes) {
  HandlerReader handlers = handler_reader_new(calls->handlers);
  const uint8_t *at = calls->records;
  Locals locals = {0};
  for (uint64_t i = 0; i < calls->record_count; i++, at = call_record_skip(at)) {
    const Record *record = (const Record *)at;
    if (record->id == LOCALS_RECORD) {
      locals = locals_of(calls, record);
      continue;
    }
    const Location *deopt_count = &record->locations[DEOPT_COUNT_AT];
    uint32_t number = deopt_count->offset ? (uint32_t)deopt_count[1].offset : (uint32_t)record->id;
    CodeSite site = {start + record->offset, (uint16_t)(number >> 16), (uint16_t)number,
                     append_shape(calls, record, locals, landing_pad_at(&handlers, record->offset), shapes)};
    buffer_append(sites, &site, sizeof site);
  }
  return locals.slot;
}
