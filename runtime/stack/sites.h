// The site table describes every call in compiled code, by its return address. The collector finds roots in it, the
// unwinder handlers, and stack traces the methods that were inlined there.
#pragma once

#include "runtime/base/base.h"

// One method, compiled by itself or inlined into its parent.
typedef struct {
  LowAddress owner;
  uint16_t method_index;
  uint16_t parent_bci;
  uint32_t parent : 28; // Scope 0 is no scope.
  uint32_t flags : 4;   // METHOD_FRAME_FLAGS
} SiteScope;

enum { NO_HANDLER = -1 }; // It would be inside the call.

// What a frame holds at a call. Many sites share one. Slots count words from the frame pointer.
typedef struct {
  int32_t handler;      // From the return address to the code that takes exceptions, or NO_HANDLER.
  uint16_t frame_words; // From the stack pointer to the frame pointer, if there is a handler.
  uint16_t root_count;
  uint16_t derived_count;
  int16_t slots[]; // The roots; then for each pointer into an object, its slot and that of the object.
} SiteShape;

typedef struct {
  uint64_t scope : 23;
  uint64_t bci : 16;
  uint64_t shape : 25; // In units of alignof(SiteShape).
} Site;

enum { SITE_BUCKET_SHIFT = 8 };

// Sites are in the order of their addresses.
typedef struct {
  LowAddress code;
  uint32_t code_size;
  LowAddress buckets;   // A uint32_t for each 256 bytes of code, and one more: the first site that is not before them.
  LowAddress low_bytes; // Of each site's offset in the code.
  LowAddress sites, scopes, shapes;
} SiteTable;

// Empty unless the program defines it.
extern const SiteTable compiled_sites;

// Null unless the address follows a call in compiled code.
static inline const Site *site_at(uintptr_t return_address) {
  uintptr_t offset = return_address - compiled_sites.code;
  if (offset >= compiled_sites.code_size) return NULL;
  const uint32_t *bucket = (const uint32_t *)low_pointer(compiled_sites.buckets) + (offset >> SITE_BUCKET_SHIFT);
  const uint8_t *low_bytes = low_pointer(compiled_sites.low_bytes);
  for (uint32_t i = bucket[0]; i < bucket[1]; i++)
    if (low_bytes[i] == (uint8_t)offset) return (const Site *)low_pointer(compiled_sites.sites) + i;
  return NULL;
}

static inline const SiteShape *site_shape(const Site *site) {
  return low_pointer(compiled_sites.shapes + (uint32_t)site->shape * alignof(SiteShape));
}

static inline const SiteScope *site_scope(uint32_t index) {
  return (const SiteScope *)low_pointer(compiled_sites.scopes) + index;
}
