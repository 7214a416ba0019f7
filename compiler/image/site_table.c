#include "compiler/image/site_table.h"

#include "compiler/image/address_map.h"
#include "compiler/llvm/target.h"
#include "runtime/base/buffer.h"

#include <stdlib.h>

struct SiteTableBuilder {
  const ImageWriter *image;
  Buffer buckets, low_bytes, sites, scopes, shapes;
  AddressMap shape_offsets; // By a hash of the shape: one more than its offset.
};

SiteTableBuilder *sites_new(const ImageWriter *image) {
  SiteTableBuilder *builder = must_allocate(sizeof *builder);
  builder->image = image;
  buffer_append(&builder->scopes, NULL, sizeof(SiteScope));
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

// `indices` has the table's index of each of the unit's scopes that a site has used so far.
static uint32_t add_scope(SiteTableBuilder *builder, const Unit *unit, uint32_t *indices, uint16_t number) {
  if (!number || indices[number]) return indices[number];
  const UnitScope *scope = &unit->scopes.items[number - 1];
  const Method *method = unit->symbols.items[scope->method]->method;
  SiteScope entry = {image_class_address(builder->image, method->owner), method->index, scope->parent_bci,
                     add_scope(builder, unit, indices, scope->parent), method->flags & METHOD_FRAME_FLAGS};
  return indices[number] = buffer_append(&builder->scopes, &entry, sizeof entry) / sizeof entry;
}

static void fill_buckets(SiteTableBuilder *builder, uint32_t last) {
  uint32_t site_count = (uint32_t)builder->low_bytes.size;
  while (builder->buckets.size / sizeof site_count <= last)
    buffer_append(&builder->buckets, &site_count, sizeof site_count);
}

void sites_add(SiteTableBuilder *builder, const Unit *unit, uint32_t offset) {
  const MachineCode *code = (const MachineCode *)unit->code.data;
  uint32_t *indices = must_allocate((unit->scopes.count + 1) * sizeof *indices);
  for (const CodeSite *site = code_sites(code); site < code_sites(code) + code->site_count; site++) {
    uint32_t scope = add_scope(builder, unit, indices, site->scope);
    uint32_t shape = shared_shape(builder, (const SiteShape *)(code_shapes(code) + site->shape));
    Site entry = {scope, site->bci, shape};
    if (entry.scope != scope || entry.shape != shape) build_error("the program has too many call sites");
    fill_buckets(builder, (offset + site->offset) >> SITE_BUCKET_SHIFT);
    buffer_append(&builder->low_bytes, &(uint8_t){(uint8_t)(offset + site->offset)}, 1);
    buffer_append(&builder->sites, &entry, sizeof entry);
  }
  free(indices);
}

void sites_write(SiteTableBuilder *builder, ObjectFile *file, ObjectSymbol code, uint32_t code_size) {
  fill_buckets(builder, (code_size >> SITE_BUCKET_SHIFT) + 1);
  struct {
    Buffer *part;
    size_t field;
    uint32_t offset;
  } parts[] = {{&builder->sites, offsetof(SiteTable, sites), 0},
               {&builder->buckets, offsetof(SiteTable, buckets), 0},
               {&builder->scopes, offsetof(SiteTable, scopes), 0},
               {&builder->shapes, offsetof(SiteTable, shapes), 0},
               {&builder->low_bytes, offsetof(SiteTable, low_bytes), 0}};
  Buffer whole = {0};
  buffer_append(&whole, &(SiteTable){.code_size = code_size}, sizeof(SiteTable));
  buffer_align(&whole, alignof(Site));
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    parts[i].offset = buffer_append(&whole, parts[i].part->data, parts[i].part->size);
    free(parts[i].part->data);
  }
  ObjectSection *section =
      object_file_add_section(file, ".rodata.sites", SECTION_READ_ONLY, alignof(Site), buffer_bytes(&whole));
  object_file_define(file, "compiled_sites", section, 0, sizeof(SiteTable), true);
  object_section_relocate(section, offsetof(SiteTable, code), target_low_address_relocation(), code, 0);
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    object_section_relocate(section, parts[i].field, target_low_address_relocation(), object_section_symbol(section),
                            parts[i].offset);
  address_map_free(&builder->shape_offsets);
  free(builder);
}
