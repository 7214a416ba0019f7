// A hash map from addresses to non-zero numbers. It is empty when zeroed, and has no order to iterate in.
#pragma once

#include "runtime/base/base.h"

typedef struct {
  struct AddressEntry *entries;
  uint32_t capacity; // Zero or a power of two.
  uint32_t count;
} AddressMap;

// 0 when the key is absent.
uint32_t address_map_get(const AddressMap *map, const void *key);
void address_map_put(AddressMap *map, const void *key, uint32_t value);
void address_map_free(AddressMap *map);
