// The site table describes every call in compiled code, by its return address. The collector finds roots in it, the
// unwinder handlers, and stack traces the methods that were inlined there.
#pragma once

#include "runtime/base/numbers.h"

typedef struct {
  LowAddress owner;
  uint16_t index;
  uint16_t flags; // METHOD_FRAME_FLAGS
} SiteMethod;

enum { NO_HANDLER = -1 }; // It would be inside the call.

// What a frame holds at a call. Many sites share one. Slots count words from the frame pointer.
typedef struct {
  int32_t handler;      // From the return address to the code that takes exceptions, or NO_HANDLER.
  uint16_t frame_words; // From the stack pointer to the frame pointer, if there is a handler.
  uint16_t root_count;
  uint16_t derived_count;
  int16_t slots[]; // The roots; then for each pointer into an object, its slot and that of the object.
} SiteShape;

enum { SITE_BUCKET_SHIFT = 8 };

// The first site that is not before some multiple of 256 bytes of code.
typedef struct {
  uint32_t site;
  uint32_t trace; // Its offset in `traces`.
} SiteBucket;

// Sites are in the order of their addresses. What only stack traces need is in the form of numbers.h.
typedef struct {
  LowAddress code;
  uint32_t code_size;
  LowAddress buckets;       // They end in one that is past the code.
  LowAddress low_bytes;     // Of each site's offset in the code.
  LowAddress shape_offsets; // Of each site, in units of alignof(SiteShape).
  uint32_t has_many_shapes; // Those offsets take 32 bits, and not 16.
  LowAddress shapes;
  // For each site: the signed distance of its scope from that of the last site in the bucket, or from 0; and its bci.
  LowAddress traces;
  // A scope is one method, compiled by itself or inlined: its number, the distance back to its parent or 0, and then,
  // if it has a parent, the bci there. Offset 0 is no scope.
  LowAddress scopes;
  LowAddress methods;
} SiteTable;

// Empty unless the program defines it.
extern const SiteTable compiled_sites;

typedef struct {
  const SiteBucket *bucket; // Null if there is no site.
  uint32_t index;
} Site;

// There is one if the address follows a call in compiled code.
static inline Site site_at(uintptr_t return_address) {
  uintptr_t offset = return_address - compiled_sites.code;
  if (offset >= compiled_sites.code_size) return (Site){0};
  const SiteBucket *bucket = (const SiteBucket *)low_pointer(compiled_sites.buckets) + (offset >> SITE_BUCKET_SHIFT);
  const uint8_t *low_bytes = low_pointer(compiled_sites.low_bytes);
  for (uint32_t i = bucket[0].site; i < bucket[1].site; i++)
    if (low_bytes[i] == (uint8_t)offset) return (Site){bucket, i};
  return (Site){0};
}

// Null if there is no site.
static inline const SiteShape *site_shape(Site site) {
  if (!site.bucket) return NULL;
  const void *offsets = low_pointer(compiled_sites.shape_offsets);
  uint32_t offset = compiled_sites.has_many_shapes ? ((const uint32_t *)offsets)[site.index]
                                                   : ((const uint16_t *)offsets)[site.index];
  return low_pointer(compiled_sites.shapes + offset * alignof(SiteShape));
}

// A place in the bytecode of a scope.
typedef struct {
  uint32_t scope;
  uint16_t bci;
} SitePlace;

static inline SitePlace site_place(Site site) {
  const uint8_t *at = low_pointer(compiled_sites.traces + site.bucket->trace);
  SitePlace place = {0};
  for (uint32_t i = site.bucket->site; i <= site.index; i++) {
    place.scope += unzigzag(take_number(&at));
    place.bci = take_number(&at);
  }
  return place;
}

// Returns the method of the place, and moves the place out to the call that was inlined.
static inline const SiteMethod *site_step_out(SitePlace *place) {
  const uint8_t *at = low_pointer(compiled_sites.scopes + place->scope);
  const SiteMethod *method = (const SiteMethod *)low_pointer(compiled_sites.methods) + take_number(&at);
  uint32_t distance = take_number(&at);
  *place = distance ? (SitePlace){place->scope - distance, take_number(&at)} : (SitePlace){0};
  return method;
}
