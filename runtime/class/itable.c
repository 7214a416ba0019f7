// Builds the perfect hash table from a class's interfaces to their vtable slots.
#include "runtime/class/internal.h"

#include <stdlib.h>

enum { TRIES_PER_SIZE = 200 };

static bool keeps_apart(const Itable *shape, const LowAddress *interfaces, uint32_t count, uint8_t *used) {
  memset(used, 0, shape->mask / sizeof(ItableEntry) + 1);
  for (uint32_t i = 0; i < count; i++)
    if (used[itable_offset(shape, interfaces[i]) / sizeof(ItableEntry)]++) return false;
  return true;
}

Itable itable_shape(const LowAddress *interfaces, uint32_t count) {
  if (count <= 1) return (Itable){0};
  Itable shape = {.multiplier = 0x9E3779B1U};
  for (uint32_t size = 1U << (32 - __builtin_clz(count - 1));; size *= 2) {
    shape.mask = (size - 1) * (uint32_t)sizeof(ItableEntry);
    uint8_t *used = must_allocate(size);
    bool found = false;
    for (int tries = 0; tries < TRIES_PER_SIZE && !found; tries++) {
      // Below 2^31, so that it fits the signed immediate of a 64-bit multiplication.
      shape.multiplier = (shape.multiplier * 1664525U + 1013904223U) & INT32_MAX;
      found = keeps_apart(&shape, interfaces, count, used);
    }
    free(used);
    if (found) return shape;
  }
}

static size_t slots_size(const Implementation *implementation) {
  return implementation->slots ? class_members(implementation->interface)->slot_count * sizeof(uint16_t) : 0;
}

static bool can_share_with_super(const Metadata *metadata, const Class *class) {
  if (!class->super || class_is_interface(class)) return false;
  return !metadata->implementation_count || !metadata->implementations[metadata->implementation_count - 1].slots;
}

bool itable_build(Metadata *metadata, Class *class) {
  if (can_share_with_super(metadata, class)) {
    class->itable = class->super->itable;
    return true;
  }
  uint32_t count = metadata->implementation_count;
  LowAddress *interfaces = ARENA_NEW(&metadata->arena, LowAddress, count + 1);
  size_t all_slots_size = 0;
  for (uint32_t i = 0; i < count; i++) {
    interfaces[i] = low_address(metadata->implementations[i].interface);
    all_slots_size += slots_size(&metadata->implementations[i]);
  }
  if (class_is_interface(class)) interfaces[count++] = low_address(class);

  Itable itable = itable_shape(interfaces, count);
  char *entries = metaspace_allocate(itable.mask + sizeof(ItableEntry) + all_slots_size);
  if (!entries) return false;
  char *next_slots = entries + itable.mask + sizeof(ItableEntry);
  for (uint32_t i = 0; i < count; i++) {
    // In an interface's table, `slots` only has to be non-null.
    ItableEntry *entry = (ItableEntry *)(entries + itable_offset(&itable, interfaces[i]));
    *entry = (ItableEntry){interfaces[i], low_address(next_slots)};
    if (class_is_interface(class)) continue;
    const Implementation *implementation = &metadata->implementations[i];
    if (implementation->slots)
      next_slots = mempcpy(next_slots, implementation->slots, slots_size(implementation));
    else
      entry->slots = low_address(class_interface_slots(class->super, implementation->interface));
  }
  itable.entries = low_address(entries);
  class->itable = itable;
  metadata->owns_itable = true;
  return true;
}
