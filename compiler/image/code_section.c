#include "compiler/image/code_section.h"

#include "compiler/debug/dwarf.h"
#include "compiler/image/address_map.h"
#include "compiler/image/base_heap.h"
#include "compiler/image/counters.h"
#include "compiler/image/site_table.h"
#include "compiler/ir/vm_queries.h"
#include "compiler/llvm/target.h"
#include "compiler/opt/hints.h"
#include "compiler/trim/runtime_parts.h"
#include "runtime/base/buffer.h"
#include "runtime/interp/interpreter.h"

#include <stdlib.h>

enum { SECTION_ALIGNMENT = 64 };

typedef struct {
  const Unit *unit;
  uint32_t offset;
} PlacedUnit;

typedef struct {
  const Symbol *symbol;
  uint32_t offset;
} Stub;

struct CodeSection {
  ImageWriter *image;
  Buffer bytes;
  VECTOR(PlacedUnit) units;
  VECTOR(Stub) stubs;
  Counters counters;
  ObjectSymbol counters_symbol;
  AddressMap entries; // By symbol identity: one more than the offset at which it is called.
  Arena arena;
};

static const MachineCode *code_of(const Unit *unit) { return (const MachineCode *)unit->code.data; }

static bool is_code(const Symbol *symbol) { return symbol->kind == SYMBOL_METHOD || symbol->kind == SYMBOL_BRIDGE; }

static void place_unit(CodeSection *section, const Unit *unit) {
  const MachineCode *code = code_of(unit);
  size_t aligned = section->bytes.size + code->aligned_offset;
  buffer_append(&section->bytes, NULL, align_up(aligned, code->alignment) - aligned);
  uint32_t offset = buffer_append(&section->bytes, code_bytes(code), code->size);
  VECTOR_PUSH(&section->units, (PlacedUnit){unit, offset});
  address_map_put(&section->entries, unit->method, offset + code->entry + 1);
  image_set_code(section->image, unit->method, offset + code->entry);
}

static void add_stub(CodeSection *section, const Symbol *symbol) {
  CodePiece stub = build_target->bridge_stub;
  runtime_keep_symbol(stub.references[0].runtime_name);
  buffer_align(&section->bytes, alignof(Bridge));
  uint32_t offset = buffer_append(&section->bytes, stub.bytes, stub.size);
  buffer_append(&section->bytes, NULL, sizeof(Bridge));
  VECTOR_PUSH(&section->stubs, (Stub){symbol, offset});
  address_map_put(&section->entries, symbol_identity(symbol), offset + 1);
  image_add_class(section->image, symbol->method->owner);
}

static void add_referents(CodeSection *section, const Unit *unit) {
  const MachineCode *code = code_of(unit);
  VECTOR_EACH (scope, &unit->scopes) image_add_class(section->image, unit->symbols.items[scope->method]->method->owner);
  // The VM must know of a class that the code has used up, lest the program define another in its place.
  VECTOR_EACH (symbol, &unit->symbols)
    if ((*symbol)->kind == SYMBOL_CLASS && !class_is_library((*symbol)->class))
      image_add_class(section->image, (*symbol)->class);
  for (uint32_t i = 0; i < code->relocation_count; i++) {
    if (code_relocations(code)[i].target_kind == TARGET_RUNTIME)
      runtime_keep_symbol(code_names(code) + code_relocations(code)[i].target);
    if (code_relocations(code)[i].target_kind != TARGET_SYMBOL) continue;
    const Symbol *symbol = unit->symbols.items[code_relocations(code)[i].target];
    if (symbol_is_object(symbol))
      image_add_object(section->image, symbol->object);
    else if (symbol->kind == SYMBOL_COUNTERS)
      counters_add(&section->counters, section->image, symbol->method);
    else if (symbol->kind == SYMBOL_CLASS)
      image_add_class(section->image, symbol->class);
    else if (!address_map_get(&section->entries, symbol_identity(symbol)))
      add_stub(section, symbol);
  }
}

// What runs at start-up lies together, so that it takes few page faults and little memory.
static bool runs_early(const Method *method) {
  VECTOR_EACH (line, &hints()->early)
    if (method_matches(line, method)) return true;
  return base_heap_ran_at_start(method);
}

static void place_units(CodeSection *section, Unit *const *units, uint32_t count, bool early) {
  for (uint32_t i = 0; i < count; i++) {
    bool is_placed = address_map_get(&section->entries, units[i]->method);
    if (units[i]->code.data && !is_placed && (!early || runs_early(units[i]->method))) place_unit(section, units[i]);
  }
}

CodeSection *code_section_new(Unit *const *units, uint32_t count, ImageWriter *image) {
  CodeSection *section = must_allocate(sizeof *section);
  section->image = image;
  image_gather_early(image, true);
  place_units(section, units, count, true);
  uint32_t early_count = section->units.count;
  image_gather_early(image, false);
  place_units(section, units, count, false);
  for (uint32_t i = 0; i < section->units.count; i++) {
    image_gather_early(image, i < early_count);
    add_referents(section, section->units.items[i].unit);
  }
  image_gather_early(image, false);
  // A call that never returns can be the last instruction, and its return address must still be inside.
  buffer_append(&section->bytes, NULL, 1);
  return section;
}

size_t code_section_size(const CodeSection *code) { return code->bytes.size; }

static void relocate(const CodeSection *section, ObjectFile *file, ObjectSection *text, const PlacedUnit *placed,
                     const CodeRelocation *relocation) {
  ObjectSymbol target = object_section_symbol(text);
  int64_t address = placed->offset;
  if (relocation->target_kind == TARGET_RUNTIME) {
    target = object_file_import(file, code_names(code_of(placed->unit)) + relocation->target);
    address = 0;
  } else if (relocation->target_kind == TARGET_SYMBOL) {
    const Symbol *symbol = placed->unit->symbols.items[relocation->target];
    if (!is_code(symbol)) target = symbol->kind == SYMBOL_COUNTERS ? section->counters_symbol : 0;
    address = symbol->kind == SYMBOL_COUNTERS ? counters_offset(&section->counters, symbol->method)
              : is_code(symbol)               ? address_map_get(&section->entries, symbol_identity(symbol)) - 1
              : symbol_is_object(symbol)      ? image_object_address(section->image, symbol->object)
                                              : image_class_address(section->image, symbol->class);
  }
  object_section_relocate(text, placed->offset + relocation->offset, relocation->type, target,
                          address + relocation->addend);
}

// A long package keeps only initials before its last part, and a generated class only the number of its bootstrap.
static const char *symbol_name(Arena *arena, const Method *method) {
  enum { MOST_WHOLE_PARTS = 3, BOOTSTRAP_DIGITS = 4 };
  const char *from = method->owner->name;
  unsigned parts = 0;
  for (const char *slash = from; (slash = strchr(slash + 1, '/'));) parts++;
  char *name = arena_text(arena, from), *to = name;
  for (bool is_long = parts > MOST_WHOLE_PARTS; parts; parts--) {
    size_t length = strcspn(from, "/");
    to = mempcpy(to, from, is_long && parts > 1 && *from > 0 ? 1 : length);
    *to++ = '.';
    from += length + 1;
  }
  strcpy(to, from);
  char *number = method->owner->flags & CLASS_GENERATED ? strrchr(to, '+') : NULL;
  if (number) number[strlen("+0x") + BOOTSTRAP_DIGITS] = '\0';
  return arena_format(arena, "%s.%s", name, method->name);
}

static void write_unit(CodeSection *section, ObjectFile *file, ObjectSection *text, const PlacedUnit *placed) {
  const MachineCode *code = code_of(placed->unit);
  const Method *method = placed->unit->method;
  for (uint32_t i = 0; i < code->relocation_count; i++)
    relocate(section, file, text, placed, &code_relocations(code)[i]);
  const char *name = symbol_name(&section->arena, method);
  object_file_define(file, name, text, placed->offset + code->entry, code->size - code->entry, false);
}

static void write_stub(const CodeSection *section, ObjectFile *file, ObjectSection *text, const Stub *stub) {
  CodePiece piece = build_target->bridge_stub;
  const Symbol *symbol = stub->symbol;
  Bridge bridge = {image_class_address(section->image, symbol->method->owner), symbol->method->index,
                   symbol->kind == SYMBOL_BRIDGE ? (uint16_t)symbol->number : BRIDGE_WHOLE_METHOD};
  memcpy(section->bytes.data + stub->offset + piece.size, &bridge, sizeof bridge);
  object_section_relocate(
      text, stub->offset + piece.references[0].relocation.offset, piece.references[0].relocation.type,
      object_file_import(file, piece.references[0].runtime_name), piece.references[0].relocation.addend);
}

ObjectSymbol code_section_write(CodeSection *code, ObjectFile *file) {
  ObjectSection *text =
      object_file_add_section(file, ".text.java", SECTION_CODE, SECTION_ALIGNMENT, buffer_bytes(&code->bytes));
  if (build_target->code_marker) object_file_define(file, build_target->code_marker, text, 0, 0, false);
  code->counters_symbol = counters_write(&code->counters, code->image, file);
  SiteTableBuilder *sites = sites_new(code->image);
  VECTOR_EACH (placed, &code->units) {
    write_unit(code, file, text, placed);
    sites_add(sites, placed->unit, placed->offset);
  }
  VECTOR_EACH (stub, &code->stubs) write_stub(code, file, text, stub);
  sites_write(sites, file, object_section_symbol(text), (uint32_t)code->bytes.size);
  return object_section_symbol(text);
}

void code_section_describe(const CodeSection *code, ObjectFile *file, ObjectSymbol section) {
  DebugCode described = {.section = section, .size = (uint32_t)code->bytes.size};
  VECTOR_EACH (placed, &code->units)
    VECTOR_PUSH(&described.functions, (DebugFunction){placed->unit->method, code_of(placed->unit), placed->offset});
  dwarf_write(&described, code->image, file);
  free(described.functions.items);
}
