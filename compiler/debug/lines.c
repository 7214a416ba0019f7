// The line table. The return address of each line's mark is where a debugger stops for that line.
#include "compiler/debug/writer.h"
#include "compiler/ir/debug_marks.h"
#include "runtime/diagnose/frames.h"

#include <stdlib.h>

enum { EXTENDED, ADD_ROW, ADVANCE_ADDRESS, ADVANCE_LINE, SET_FILE, TOGGLE_STATEMENT = 6, END_PROLOGUE = 10 };
enum { END_SEQUENCE = 1, SET_ADDRESS };

static bool is_mark(const MachineCode *code, const CodeSite *site) {
  for (const CodeRelocation *call = code_relocations(code); call < code_relocations(code) + code->relocation_count;
       call++)
    if (call->offset + sizeof(int32_t) == site->offset && call->target_kind == TARGET_RUNTIME)
      return strcmp(code_names(code) + call->target, LINE_MARK) == 0;
  return false;
}

// Any other call gets a place at its last byte, which is what a debugger looks up for a caller's frame.
CodePlaces dwarf_places(const DebugFunction *function) {
  const MachineCode *code = function->code;
  CodePlaces places = {0};
  VECTOR_PUSH(&places, (CodePlace){function->offset + code->entry, 0, true});
  for (const CodeSite *site = code_sites(code); site < code_sites(code) + code->site_count; site++) {
    bool marks = is_mark(code, site);
    if (site->scope == 1) VECTOR_PUSH(&places, (CodePlace){function->offset + site->offset - !marks, site->bci, marks});
  }
  VECTOR_PUSH(&places, (CodePlace){.offset = function->offset + code->size});
  return places;
}

static void write_sequence(DebugSection *out, const DebugFunction *function, uint32_t file) {
  const Method *method = function->method;
  CodePlaces places = dwarf_places(function);
  uint32_t offset = places.items[0].offset, rows = 0;
  int line = 1;
  bool is_statement = true;
  PUT_BYTES(out, EXTENDED, 1 + sizeof(void *), SET_ADDRESS);
  put_link(out, CODE_PART, offset);
  put_number(out, 1, SET_FILE);
  put_variable_number(out, file);
  for (const CodePlace *place = places.items; place < places.items + places.count - 1; place++) {
    int next = classfile_line_at(class_members(method->owner)->file, method->code, place->bci);
    if (next < 0 || (!place->is_statement && next == line)) continue;
    if (place->is_statement != is_statement) put_number(out, 1, TOGGLE_STATEMENT);
    if (++rows == 2) put_number(out, 1, END_PROLOGUE);
    put_number(out, 1, ADVANCE_ADDRESS);
    put_variable_number(out, place->offset - offset);
    put_number(out, 1, ADVANCE_LINE);
    put_variable_number(out, next - line);
    put_number(out, 1, ADD_ROW);
    offset = place->offset;
    line = next;
    is_statement = place->is_statement;
  }
  put_number(out, 1, ADVANCE_ADDRESS);
  put_variable_number(out, places.items[places.count - 1].offset - offset);
  PUT_BYTES(out, EXTENDED, 1, END_SEQUENCE);
  free(places.items);
}

// From the root of the sources. Null for a function that gets no lines.
static const char *source_path(Dwarf *dwarf, const DebugFunction *function) {
  Class *class = function->method->owner;
  const char *name = method_is_debugged(function->method) ? class_source_file(class) : NULL;
  size_t length = package_length(class->name);
  return name && *name ? arena_format(&dwarf->arena, "%.*s%s", (int)(length + (length > 0)), class->name, name) : NULL;
}

void dwarf_write_lines(Dwarf *dwarf) {
  DebugSection *out = &dwarf->parts[DEBUG_LINES];
  uint32_t length = put_number(out, 4, 0);
  put_number(out, 2, 4);
  uint32_t header_length = put_number(out, 4, 0);
  // Byte addresses, statements by default, the usual opcodes with their operand counts, and no folders.
  PUT_BYTES(out, 1, 1, true, 0, 1, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0);
  Map files = {0};
  VECTOR_EACH (function, &dwarf->code->functions) {
    const char *path = source_path(dwarf, function);
    if (!path || map_get(&files, path)) continue;
    map_put(&files, path, (void *)(uintptr_t)(files.count + 1));
    put_text(out, path);
    PUT_BYTES(out, 0, 0, 0);
  }
  put_number(out, 1, 0);
  fill_length(out, header_length);
  VECTOR_EACH (function, &dwarf->code->functions) {
    const char *path = source_path(dwarf, function);
    if (path) write_sequence(out, function, (uintptr_t)map_get(&files, path));
  }
  fill_length(out, length);
  map_free(&files);
}
