// Each class's table from a place in it to a value. It only grows, and dies with the class. Reading takes no lock.
#pragma once

#include "runtime/class/class.h"

typedef enum { SITE_LINKAGE, SITE_BODY } SiteKind;

static inline uint64_t site_key(SiteKind kind, uint16_t method_index, uint16_t place) {
  return (uint64_t)kind << 32 | (uint32_t)method_index << 16 | place;
}

// Null when the key is absent.
void *site_table_get(Class *class, uint64_t key);
// Returns `value`, or the one that the key already has.
void *site_table_add(Class *class, uint64_t key, void *value);
