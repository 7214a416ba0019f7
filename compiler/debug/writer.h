// What the files that write DWARF share.
#pragma once

#include "compiler/debug/dwarf.h"
#include "runtime/base/buffer.h"
#include "runtime/base/map.h"

typedef enum { DEBUG_INFO, DEBUG_ABBREVIATIONS, DEBUG_LINES, DEBUG_RANGES, DEBUG_FRAMES, DEBUG_SECTIONS } DebugPart;
enum { CODE_PART = DEBUG_SECTIONS };

// A place that holds an address in the code, or an offset into another part.
typedef struct {
  uint32_t at, target, addend;
} DebugLink;

typedef struct {
  Buffer bytes;
  VECTOR(DebugLink) links;
} DebugSection;

typedef struct {
  const char *descriptor;
  bool is_field; // The type of a field or an element, and not of a local variable.
  uint32_t at;
} TypeUse;

typedef struct {
  DebugSection parts[DEBUG_SECTIONS];
  const DebugCode *code;
  const ImageWriter *image;
  VECTOR(TypeUse) type_uses;
  Map types;
  Arena arena;
} Dwarf;

// The kinds of entries in DEBUG_INFO. dwarf.c gives the attributes of each.
typedef enum {
  DIE_END,
  DIE_UNIT,
  DIE_FUNCTION,
  DIE_VOID_FUNCTION,
  DIE_PARAMETER,
  DIE_VARIABLE,
  DIE_BLOCK,
  DIE_PRIMITIVE,
  DIE_POINTER,
  DIE_CLASS,
  DIE_COMPRESSED_CLASS,
  DIE_SUPERCLASS,
  DIE_FIELD,
  DIE_ARRAY,
  DIE_ARRAY_LENGTH,
} DebugEntry;

// Every target is little-endian.
static inline uint32_t put_number(DebugSection *out, size_t size, uint64_t value) {
  return buffer_append(&out->bytes, &value, size);
}
static inline void put_text(DebugSection *out, const char *text) { buffer_append(&out->bytes, text, strlen(text) + 1); }
#define PUT_BYTES(out, ...) buffer_append(&(out)->bytes, (uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))
// LEB128. For a number that is not negative, this is its unsigned form too.
void put_variable_number(DebugSection *out, int64_t value);
void put_link(DebugSection *out, uint32_t target, uint32_t offset);
// Fills four bytes with the size of all that follows them.
void fill_length(DebugSection *out, uint32_t at);

// From `offset` on, the code stands for the instruction at `bci`. A statement's start is a place to stop at.
typedef struct {
  uint32_t offset;
  uint16_t bci;
  bool is_statement;
} CodePlace;
typedef VECTOR(CodePlace) CodePlaces;

// In the order of their offsets in the code section, with one for the function's end. The caller frees `items`.
CodePlaces dwarf_places(const DebugFunction *function);
void dwarf_write_lines(Dwarf *dwarf);
void dwarf_write_frames(Dwarf *dwarf);
void dwarf_write_function(Dwarf *dwarf, const DebugFunction *function);

// Puts a reference to a type into DEBUG_INFO. dwarf_write_types then adds the types.
void dwarf_put_type(Dwarf *dwarf, const char *descriptor, bool is_field);
void dwarf_write_types(Dwarf *dwarf);
