#include "compiler/image/site_table.h"

#include "compiler/image/address_map.h"
#include "compiler/llvm/target.h"
#include "runtime/base/buffer.h"

#include <stdlib.h>

struct SiteTableBuilder {
  const ImageWriter *image;
  Buffer buckets, low_bytes, shapes, traces, scopes, methods;
  VECTOR(uint32_t) site_shapes;
  uint32_t last_scope;       // In the bucket.
  AddressMap method_numbers; // Plus one.
  AddressMap shape_offsets;  // By a hash of the shape: one more than its offset.
};

SiteTableBuilder *sites_new(const ImageWriter *image) {
  SiteTableBuilder *builder = must_allocate(sizeof *builder);
  builder->image = image;
  buffer_append(&builder->scopes, NULL, 1);
  return builder;
}

// Two shapes with one hash are merely stored apart.
static uint32_t shared_shape(SiteTableBuilder *builder, const SiteShape *shape) {
  size_t size = shape_size(shape);
  uintptr_t hash = HASH_SEED;
  for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)shape)[i]) * 0x100000001B3;
  const void *key = (const void *)(hash | 1);
  uint32_t known = address_map_get(&builder->shape_offsets, key);
  if (!known || known - 1 + size > builder->shapes.size || memcmp(builder->shapes.data + known - 1, shape, size) != 0)
    address_map_put(&builder->shape_offsets, key, known = buffer_append(&builder->shapes, shape, size) + 1);
  return (known - 1) / alignof(SiteShape);
}

static uint32_t method_number(SiteTableBuilder *builder, const Method *method) {
  if (!address_map_get(&builder->method_numbers, method)) {
    SiteMethod entry = {image_class_address(builder->image, method->owner), method->index,
                        method->flags & METHOD_FRAME_FLAGS};
    buffer_append(&builder->methods, &entry, sizeof entry);
    address_map_put(&builder->method_numbers, method, builder->methods.size / sizeof entry);
  }
  return address_map_get(&builder->method_numbers, method) - 1;
}

// `offsets` has the table's offset of each of the unit's scopes that a site has used so far.
static uint32_t add_scope(SiteTableBuilder *builder, const Unit *unit, uint32_t *offsets, uint16_t number) {
  if (!number || offsets[number]) return offsets[number];
  const UnitScope *scope = &unit->scopes.items[number - 1];
  uint32_t parent = add_scope(builder, unit, offsets, scope->parent), offset = builder->scopes.size;
  append_number(&builder->scopes, method_number(builder, unit->symbols.items[scope->method]->method));
  append_number(&builder->scopes, parent ? offset - parent : 0);
  if (parent) append_number(&builder->scopes, scope->parent_bci);
  return offsets[number] = offset;
}

static void fill_buckets(SiteTableBuilder *builder, uint32_t last) {
  SiteBucket bucket = {builder->low_bytes.size, builder->traces.size};
  while (builder->buckets.size / sizeof bucket <= last) {
    buffer_append(&builder->buckets, &bucket, sizeof bucket);
    builder->last_scope = 0;
  }
}

void sites_add(SiteTableBuilder *builder, const Unit *unit, uint32_t offset) {
  const MachineCode *code = (const MachineCode *)unit->code.data;
  uint32_t *offsets = must_allocate((unit->scopes.count + 1) * sizeof *offsets);
  for (const CodeSite *site = code_sites(code); site < code_sites(code) + code->site_count; site++) {
    uint32_t scope = add_scope(builder, unit, offsets, site->scope);
    fill_buckets(builder, (offset + site->offset) >> SITE_BUCKET_SHIFT);
    buffer_append(&builder->low_bytes, &(uint8_t){(uint8_t)(offset + site->offset)}, 1);
    VECTOR_PUSH(&builder->site_shapes, shared_shape(builder, (const SiteShape *)(code_shapes(code) + site->shape)));
    append_number(&builder->traces, zigzag((int32_t)(scope - builder->last_scope)));
    append_number(&builder->traces, site->bci);
    builder->last_scope = scope;
  }
  free(offsets);
}

void sites_write(SiteTableBuilder *builder, ObjectFile *file, ObjectSymbol code, uint32_t code_size) {
  fill_buckets(builder, (code_size >> SITE_BUCKET_SHIFT) + 1);
  bool has_many_shapes = builder->shapes.size / alignof(SiteShape) > UINT16_MAX;
  Buffer shape_offsets = {0};
  VECTOR_EACH (offset, &builder->site_shapes) buffer_append(&shape_offsets, offset, has_many_shapes ? 4 : 2);
  // In the order of their alignment.
  struct {
    Buffer *part;
    size_t field;
    uint32_t offset;
  } parts[] = {
      {&builder->buckets, offsetof(SiteTable, buckets), 0},     {&builder->methods, offsetof(SiteTable, methods), 0},
      {&builder->shapes, offsetof(SiteTable, shapes), 0},       {&shape_offsets, offsetof(SiteTable, shape_offsets), 0},
      {&builder->low_bytes, offsetof(SiteTable, low_bytes), 0}, {&builder->traces, offsetof(SiteTable, traces), 0},
      {&builder->scopes, offsetof(SiteTable, scopes), 0}};
  Buffer whole = {0};
  buffer_append(&whole, &(SiteTable){.code_size = code_size, .has_many_shapes = has_many_shapes}, sizeof(SiteTable));
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    parts[i].offset = buffer_append(&whole, parts[i].part->data, parts[i].part->size);
    free(parts[i].part->data);
  }
  ObjectSection *section =
      object_file_add_section(file, ".rodata.sites", SECTION_READ_ONLY, alignof(SiteTable), buffer_bytes(&whole));
  object_file_define(file, "compiled_sites", section, 0, sizeof(SiteTable), true);
  object_section_relocate(section, offsetof(SiteTable, code), build_target->low_address_relocation, code, 0);
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    object_section_relocate(section, parts[i].field, build_target->low_address_relocation,
                            object_section_symbol(section), parts[i].offset);
  address_map_free(&builder->shape_offsets);
  address_map_free(&builder->method_numbers);
  free(builder->site_shapes.items);
  free(builder);
}
