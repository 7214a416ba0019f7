// Collects the operations and sites of a Body.
#pragma once

#include "runtime/interp/handlers.h"

typedef struct {
  Method *method;
  char kinds[KINDS_SIZE];
  char result_kind;
  bool visible;
  uint32_t local_count, slot_count;
  Site site; // Of the operations that are emitted next.
  VECTOR(Op) ops;
  VECTOR(Site) sites;
  VECTOR(uint32_t) maps, handlers;
} BodyBuilder;

static inline int32_t slot_operand(uint32_t slot) { return (int32_t)(slot * sizeof(Value)); }

// Needs the fields up to `slot_count`. Starts a site at which the arguments are the roots.
void builder_start(BodyBuilder *builder, uint16_t bci);
// Starts a site without roots, to which builder_add_root adds.
void builder_start_site(BodyBuilder *builder, uint16_t bci, bool catches);
static inline void builder_add_root(BodyBuilder *builder, uint32_t slot) {
  builder->maps.items[builder->site.map + slot / 32] |= 1U << slot % 32;
}
// The result is valid until the next operation is emitted.
Op *builder_emit(BodyBuilder *builder, Handler *handler, int32_t a, int32_t b, int32_t c);
// One block of C memory.
Body *builder_finish(BodyBuilder *builder);
