// Builds a Body in growing vectors, and then packs it.
#include "runtime/interp/builder.h"

#include "runtime/classfile/descriptor.h"

#include <stdlib.h>

void builder_start(BodyBuilder *builder, uint16_t bci) {
  builder->slot_count += 2; // For a result, an appendix, or what swap borrows.
  builder_start_site(builder, bci, false);
  uint32_t slot = 0;
  for (const char *kind = builder->kinds; *kind; slot += kind_slots(*kind++))
    if (*kind == 'L') builder_add_root(builder, slot);
  builder_emit(builder, NULL, 0, 0, 0);
}

void builder_start_site(BodyBuilder *builder, uint16_t bci, bool catches) {
  uint32_t words = (builder->slot_count + 31) / 32;
  builder->site = (Site){.map = builder->maps.count, .bci = bci, .catches = catches};
  for (uint32_t i = 0; i < words; i++) VECTOR_PUSH(&builder->maps, 0);
}

Op *builder_emit(BodyBuilder *builder, Handler *handler, int32_t a, int32_t b, int32_t c) {
  VECTOR_PUSH(&builder->sites, builder->site);
  VECTOR_PUSH(&builder->ops, (Op){.handler = handler_address(handler), .a = a, .b = b, .c = c});
  return &builder->ops.items[builder->ops.count - 1];
}

static void *move_to(char **cursor, void *items, size_t size) {
  void *start = *cursor;
  if (size) memcpy(start, items, size);
  *cursor += size;
  free(items);
  return start;
}

#define SIZE_OF(vector) ((vector).count * sizeof(*(vector).items))
#define MOVE_TO(cursor, vector) move_to(cursor, (vector).items, SIZE_OF(vector))

Body *builder_finish(BodyBuilder *builder) {
  size_t kinds_size = strlen(builder->kinds) + 1;
  Body *body =
      class_allocate(builder->method->owner, sizeof(Body) + SIZE_OF(builder->ops) + SIZE_OF(builder->sites) +
                                                 SIZE_OF(builder->maps) + SIZE_OF(builder->handlers) + kinds_size);
  body->frame_size = (uint32_t)slot_operand(builder->slot_count);
  body->local_count = builder->local_count;
  body->method = builder->method;
  body->result_kind = builder->result_kind;
  body->visible = builder->visible;
  char *cursor = (char *)body->ops;
  MOVE_TO(&cursor, builder->ops);
  body->sites = MOVE_TO(&cursor, builder->sites);
  body->maps = MOVE_TO(&cursor, builder->maps);
  body->handlers = MOVE_TO(&cursor, builder->handlers);
  body->kinds = memcpy(cursor, builder->kinds, kinds_size);
  return body;
}
