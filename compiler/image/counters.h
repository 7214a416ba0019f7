// The counters of an instrumented binary, as runtime/vm/profile.h lays them out.
#pragma once

#include "compiler/image/address_map.h"
#include "compiler/image/image_writer.h"

// Empty when zeroed.
typedef struct {
  VECTOR(Method *) methods;
  AddressMap offsets; // Of each method's words.
  uint32_t size;
} Counters;

void counters_add(Counters *counters, ImageWriter *image, Method *method);
static inline uint32_t counters_offset(const Counters *counters, const Method *method) {
  return address_map_get(&counters->offsets, method);
}

// After image_lay_out. Returns the symbol of their section, or 0 if there are none.
ObjectSymbol counters_write(const Counters *counters, const ImageWriter *image, ObjectFile *file);
