// One method's machine code, as the back end leaves it and the cache keeps it: a header followed by its arrays.
// It has no address yet, and names symbols by their place in its unit.
#pragma once

#include "runtime/stack/sites.h"

typedef enum : uint8_t {
  TARGET_SELF,    // The start of this code.
  TARGET_SYMBOL,  // `target` is an index among the unit's symbols.
  TARGET_RUNTIME, // `target` is the offset of a name of the runtime or of libc.
} TargetKind;

typedef struct {
  uint32_t offset;
  int32_t addend;
  uint32_t target;
  uint16_t type; // Of ELF.
  TargetKind target_kind;
  uint8_t unused;
} CodeRelocation;

typedef struct {
  uint32_t offset; // Of the return address. Sites are in this order.
  uint16_t scope, bci;
  uint32_t shape; // The offset of its SiteShape.
} CodeSite;

typedef struct {
  uint32_t size, entry;
  uint32_t alignment, aligned_offset; // The byte at this offset needs this alignment.
  uint32_t relocation_count, site_count, shapes_size, names_size;
  // With -g, or else 0: where the copies of the locals start, in words from the frame pointer. Each local has a word
  // for references, and after all those, one for primitives.
  int32_t locals_slot;
} MachineCode;

static inline const CodeRelocation *code_relocations(const MachineCode *code) { return (const void *)(code + 1); }
static inline const CodeSite *code_sites(const MachineCode *code) {
  return (const void *)(code_relocations(code) + code->relocation_count);
}
static inline const char *code_shapes(const MachineCode *code) {
  return (const void *)(code_sites(code) + code->site_count);
}
static inline const char *code_names(const MachineCode *code) { return code_shapes(code) + code->shapes_size; }
static inline const char *code_bytes(const MachineCode *code) { return code_names(code) + code->names_size; }

static inline size_t shape_size(const SiteShape *shape) {
  return align_up(offsetof(SiteShape, slots) + (shape->root_count + 2 * (size_t)shape->derived_count) * sizeof(int16_t),
                  alignof(SiteShape));
}
