// The one compilation unit, and the sections that hold it.
#include "compiler/debug/writer.h"
#include "compiler/ir/debug_marks.h"

#include <elf.h>

enum { VERSION = 4, LANGUAGE_CPP = 4 }; // gdb has no Java, and C++ has classes and `this`.

// Pairs of an attribute and its form.
#define NAME 0x03, 0x08
#define LINKAGE_NAME 0x6E, 0x08 // Without one, gdb adds the parameters to a name.
#define LANGUAGE 0x13, 0x0B
#define CODE_RANGE 0x11, 0x01, 0x12, 0x06
#define LINE_TABLE 0x10, 0x17
#define RANGES 0x55, 0x17
#define TYPE 0x49, 0x13
#define LOCATION 0x02, 0x18
#define EXTERNAL 0x3F, 0x19
#define SIZE 0x0B, 0x06
#define ENCODING 0x3E, 0x0B
#define OFFSET 0x38, 0x06
#define DATA_LOCATION 0x50, 0x18
#define COUNT 0x37, 0x18

// The tag, whether it has children, and the attributes.
static const uint8_t abbreviations[][20] = {
    [DIE_UNIT] = {0x11, true, NAME, LANGUAGE, CODE_RANGE, LINE_TABLE},
    [DIE_FUNCTION] = {0x2E, true, NAME, LINKAGE_NAME, EXTERNAL, CODE_RANGE, TYPE},
    [DIE_VOID_FUNCTION] = {0x2E, true, NAME, LINKAGE_NAME, EXTERNAL, CODE_RANGE},
    [DIE_PARAMETER] = {0x05, false, NAME, TYPE, LOCATION},
    [DIE_VARIABLE] = {0x34, false, NAME, TYPE, LOCATION},
    [DIE_BLOCK] = {0x0B, true, RANGES},
    [DIE_PRIMITIVE] = {0x24, false, NAME, SIZE, ENCODING},
    [DIE_POINTER] = {0x0F, false, SIZE, TYPE},
    [DIE_CLASS] = {0x13, true, NAME, SIZE},
    [DIE_COMPRESSED_CLASS] = {0x13, true, NAME, SIZE, DATA_LOCATION},
    [DIE_SUPERCLASS] = {0x1C, false, TYPE, OFFSET},
    [DIE_FIELD] = {0x0D, false, NAME, TYPE, OFFSET},
    [DIE_ARRAY] = {0x01, true, TYPE},
    [DIE_ARRAY_LENGTH] = {0x21, false, COUNT},
};

void put_variable_number(DebugSection *out, int64_t value) {
  for (; value < -64 || value > 63; value >>= 7) put_number(out, 1, value | 0x80);
  put_number(out, 1, value & 0x7F);
}

void put_link(DebugSection *out, uint32_t target, uint32_t offset) {
  VECTOR_PUSH(&out->links, (DebugLink){put_number(out, target == CODE_PART ? 8 : 4, 0), target, offset});
}

void fill_length(DebugSection *out, uint32_t at) {
  uint32_t length = (uint32_t)out->bytes.size - at - sizeof length;
  memcpy(out->bytes.data + at, &length, sizeof length);
}

static void write_abbreviations(DebugSection *out) {
  for (size_t entry = DIE_UNIT; entry < COUNT_OF(abbreviations); entry++) {
    put_number(out, 1, entry);
    buffer_append(&out->bytes, abbreviations[entry], 2 + strlen((const char *)abbreviations[entry] + 2) + 2);
  }
  put_number(out, 1, 0);
}

static void write_unit(Dwarf *dwarf) {
  DebugSection *out = &dwarf->parts[DEBUG_INFO];
  uint32_t length = put_number(out, 4, 0);
  put_number(out, 2, VERSION);
  put_link(out, DEBUG_ABBREVIATIONS, 0);
  PUT_BYTES(out, sizeof(void *), DIE_UNIT);
  put_text(out, "<java>");
  put_number(out, 1, LANGUAGE_CPP);
  put_link(out, CODE_PART, 0);
  put_number(out, 4, dwarf->code->size);
  put_link(out, DEBUG_LINES, 0);
  VECTOR_EACH (function, &dwarf->code->functions)
    if (method_is_debugged(function->method)) dwarf_write_function(dwarf, function);
  dwarf_write_types(dwarf);
  put_number(out, 1, DIE_END);
  fill_length(out, length);
}

void dwarf_write(const DebugCode *code, const ImageWriter *image, ObjectFile *file) {
  static const char *const names[] = {".debug_info", ".debug_abbrev", ".debug_line", ".debug_ranges", ".debug_frame"};
  Dwarf dwarf = {.code = code, .image = image};
  write_abbreviations(&dwarf.parts[DEBUG_ABBREVIATIONS]);
  write_unit(&dwarf);
  dwarf_write_lines(&dwarf);
  dwarf_write_frames(&dwarf);
  ObjectSection *sections[DEBUG_SECTIONS];
  for (DebugPart part = 0; part < DEBUG_SECTIONS; part++)
    sections[part] =
        object_file_add_section(file, names[part], SECTION_DEBUG, 1, buffer_bytes(&dwarf.parts[part].bytes));
  for (DebugPart part = 0; part < DEBUG_SECTIONS; part++) {
    VECTOR_EACH (link, &dwarf.parts[part].links) {
      bool to_code = link->target == CODE_PART;
      object_section_relocate(sections[part], link->at, to_code ? R_X86_64_64 : R_X86_64_32,
                              to_code ? code->section : object_section_symbol(sections[link->target]), link->addend);
    }
  }
  map_free(&dwarf.types);
  arena_free(&dwarf.arena);
}
