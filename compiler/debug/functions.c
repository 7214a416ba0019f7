// Describes a method, its variables, and the static fields of its class.
#include "compiler/debug/writer.h"
#include "compiler/llvm/target.h"
#include "runtime/classfile/descriptor.h"

#include <stdlib.h>

enum { AT_ADDRESS = 0x03, AT_REGISTER = 0x70 };

typedef struct {
  const char *name, *descriptor;
  uint32_t start, end, index;
} Variable;

typedef VECTOR(Variable) Variables;

static int outermost_first(const void *a, const void *b) {
  const Variable *first = a, *second = b;
  if (first->start != second->start) return (int)first->start - (int)second->start;
  return first->end != second->end ? (int)second->end - (int)first->end : (int)first->index - (int)second->index;
}

// Without javac's -g, only the parameters are known, and not by name.
static Variables unnamed_parameters(Arena *arena, const Method *method) {
  Variables variables = {0};
  uint32_t index = 0, count = 0, end = method->code->length;
  if (!(method->access & ACC_STATIC))
    VECTOR_PUSH(&variables, (Variable){"this", arena_format(arena, "L%s;", method->owner->name), 0, end, index++});
  EACH_PARAMETER (type, method->descriptor) {
    VECTOR_PUSH(&variables, (Variable){arena_format(arena, "arg%u", count++), type, 0, end, index});
    index += *type == 'J' || *type == 'D' ? 2 : 1;
  }
  return variables;
}

static Variables variables_of(Arena *arena, const Method *method) {
  enum { ENTRY_SIZE = 10 };
  const ClassFile *file = class_members(method->owner)->file;
  Bytes table = classfile_attribute(file, method->code->attributes, "LocalVariableTable");
  if (!table.data) return unnamed_parameters(arena, method);
  Variables variables = {0};
  for (const uint8_t *at = table.data + 2; at + ENTRY_SIZE <= table.data + table.size; at += ENTRY_SIZE)
    VECTOR_PUSH(&variables, (Variable){constant_utf8(file, read_u16(at + 4)), constant_utf8(file, read_u16(at + 6)),
                                       read_u16(at), read_u16(at) + read_u16(at + 2), read_u16(at + 8)});
  if (variables.count) qsort(variables.items, variables.count, sizeof(Variable), outermost_first);
  return variables;
}

static void write_variable(Dwarf *dwarf, const DebugFunction *function, const Variable *variable, DebugEntry entry) {
  DebugSection *out = &dwarf->parts[DEBUG_INFO];
  const Method *method = function->method;
  uint32_t word = variable->index + (descriptor_kind(variable->descriptor) == 'L' ? 0 : method->code->max_locals);
  put_number(out, 1, entry);
  put_text(out, variable->name);
  dwarf_put_type(dwarf, variable->descriptor, false);
  uint32_t size = PUT_BYTES(out, 0, AT_REGISTER + build_target->dwarf_frame_pointer);
  put_variable_number(out, (function->code->locals_slot + (int64_t)word) * (int64_t)sizeof(Value));
  out->bytes.data[size] = (uint8_t)(out->bytes.size - size - 1);
}

// False if no code is in the variable's scope.
static bool open_block(Dwarf *dwarf, const CodePlaces *places, const Variable *variable) {
  DebugSection *ranges = &dwarf->parts[DEBUG_RANGES];
  size_t start = ranges->bytes.size;
  for (const CodePlace *place = places->items + 1; place < places->items + places->count - 1; place++) {
    if (place->bci < variable->start || place->bci >= variable->end || place->offset == place[1].offset) continue;
    put_number(ranges, 8, place->offset);
    put_number(ranges, 8, place[1].offset);
  }
  if (ranges->bytes.size == start) return false;
  buffer_append(&ranges->bytes, NULL, 2 * sizeof(void *));
  put_number(&dwarf->parts[DEBUG_INFO], 1, DIE_BLOCK);
  put_link(&dwarf->parts[DEBUG_INFO], DEBUG_RANGES, (uint32_t)start);
  return true;
}

// Each local opens a block, within those of the earlier ones that are still in scope.
static void write_variables(Dwarf *dwarf, const DebugFunction *function) {
  DebugSection *out = &dwarf->parts[DEBUG_INFO];
  Variables variables = variables_of(&dwarf->arena, function->method), open = {0};
  CodePlaces places = dwarf_places(function);
  VECTOR_EACH (variable, &variables) {
    if (variable->start == 0 && variable->index < function->method->argument_slots && !open.count) {
      write_variable(dwarf, function, variable, DIE_PARAMETER);
      continue;
    }
    for (; open.count && open.items[open.count - 1].end <= variable->start; open.count--) put_number(out, 1, DIE_END);
    if (!open_block(dwarf, &places, variable)) continue;
    VECTOR_PUSH(&open, *variable);
    write_variable(dwarf, function, variable, DIE_VARIABLE);
  }
  buffer_append(&out->bytes, NULL, open.count);
  free(variables.items);
  free(open.items);
  free(places.items);
}

static void write_statics(Dwarf *dwarf, Class *class) {
  DebugSection *out = &dwarf->parts[DEBUG_INFO];
  const char *key = arena_format(&dwarf->arena, "statics of %s", class->name);
  if (map_get(&dwarf->types, key)) return;
  map_put(&dwarf->types, key, class);
  const ClassMembers *members = class_members(class);
  for (const Field *field = members->fields; field < members->fields + members->field_count; field++) {
    if (!(field->access & ACC_STATIC)) continue;
    put_number(out, 1, DIE_VARIABLE);
    put_text(out, arena_format(&dwarf->arena, "%s.%s", class_external_name(&dwarf->arena, class), field->name));
    dwarf_put_type(dwarf, field->descriptor, true);
    PUT_BYTES(out, 1 + sizeof(void *), AT_ADDRESS);
    put_number(out, 8, image_object_address(dwarf->image, class_mirror(class)) + field->offset);
  }
}

void dwarf_write_function(Dwarf *dwarf, const DebugFunction *function) {
  DebugSection *out = &dwarf->parts[DEBUG_INFO];
  const Method *method = function->method;
  write_statics(dwarf, method->owner);
  put_number(out, 1, method->result_kind == 'V' ? DIE_VOID_FUNCTION : DIE_FUNCTION);
  const char *name =
      arena_format(&dwarf->arena, "%s.%s", class_external_name(&dwarf->arena, method->owner), method->name);
  put_text(out, name);
  put_text(out, name);
  put_link(out, CODE_PART, function->offset + function->code->entry);
  put_number(out, 4, function->code->size - function->code->entry);
  if (method->result_kind != 'V') dwarf_put_type(dwarf, descriptor_result(method->descriptor), false);
  if (function->code->locals_slot) write_variables(dwarf, function);
  put_number(out, 1, DIE_END);
}
