// The code has not been verified, so any byte may start an instruction.
#include "compiler/input/tool_lookups.h"

#include "runtime/classfile/opcodes.h"

#include <string.h>

static bool is_service(const ClassFile *file, uint16_t index) {
  if (constant_tag(file, index) != CONSTANT_CLASS && constant_tag(file, index) != CONSTANT_STRING) return false;
  return strcmp(constant_text(file, index), TOOL_SERVICE) == 0;
}

static bool is_lookup(const ClassFile *file, uint16_t index) {
  return constant_tag(file, index) == CONSTANT_INTERFACE_METHOD && is_service(file, file->constants[index].first) &&
         strcmp(constant_name(file, index), "findFirst") == 0;
}

// The constant that an instruction at this offset would load, or 0.
static uint16_t loaded_at(const Code *code, uint32_t at) {
  if (code->bytes[at] == OP_LDC) return code->bytes[at + 1];
  return code->bytes[at] == OP_LDC_W ? read_u16(code->bytes + at + 1) : 0;
}

static bool has_constant_argument(const ClassFile *file, const Code *code, uint32_t call) {
  for (uint32_t at = 0; at + 3 <= code->length; at++)
    if (code->bytes[at] == OP_GOTO && at + (int16_t)read_u16(code->bytes + at + 1) == call) return false;
  uint32_t load = call - (call >= 3 && code->bytes[call - 3] == OP_LDC_W ? 3 : 2);
  return call >= 2 && constant_tag(file, loaded_at(code, load)) == CONSTANT_STRING;
}

static bool code_is_constant(const ClassFile *file, const Code *code) {
  for (uint32_t at = 0; code && at + 3 <= code->length; at++) {
    if (is_service(file, loaded_at(code, at))) return false;
    bool is_call = code->bytes[at] == OP_INVOKESTATIC && is_lookup(file, read_u16(code->bytes + at + 1));
    if (is_call && !has_constant_argument(file, code, at)) return false;
  }
  return true;
}

bool tool_lookups_are_constant(const ClassFile *file) {
  bool has_lookup = false;
  for (uint16_t i = 1; i < file->constant_count; i++) {
    if (file->constants[i].tag == CONSTANT_METHOD_HANDLE && is_lookup(file, file->constants[i].second)) return false;
    has_lookup |= is_lookup(file, i);
  }
  for (uint32_t i = 0; has_lookup && i < file->method_count; i++)
    if (!code_is_constant(file, file->methods[i].code)) return false;
  return has_lookup;
}
