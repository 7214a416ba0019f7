// How to unwind Java code. A function that calls others keeps a frame pointer, so only its start needs describing.
#include "compiler/debug/writer.h"

enum { ADVANCE = 0x04, DEFINE_FRAME = 0x0C, SET_FRAME_REGISTER, SET_FRAME_OFFSET, SAVED_AT = 0x80 };
enum { RBP = 6, RSP = 7, RETURN_ADDRESS = 16, MINUS_EIGHT = 0x78 };

static void end_record(DebugSection *out, uint32_t length) {
  buffer_align(&out->bytes, sizeof(void *));
  fill_length(out, length);
}

static void describe(DebugSection *out, const DebugFunction *function) {
  static const uint8_t prologue[] = {0x55, 0x48, 0x89, 0xE5}; // push %rbp; mov %rsp, %rbp
  const MachineCode *code = function->code;
  const char *entry = code_bytes(code) + code->entry;
  uint32_t length = put_number(out, 4, 0), size = code->size - code->entry;
  put_link(out, DEBUG_FRAMES, 0);
  put_link(out, CODE_PART, function->offset + code->entry);
  put_number(out, 8, size);
  const char *push = memmem(entry, size, prologue, sizeof prologue);
  if (push) {
    put_number(out, 1, ADVANCE);
    put_number(out, 4, push + 1 - entry);
    PUT_BYTES(out, SET_FRAME_OFFSET, 16, SAVED_AT | RBP, 2, ADVANCE, 3, 0, 0, 0, SET_FRAME_REGISTER, RBP);
  }
  end_record(out, length);
}

void dwarf_write_frames(Dwarf *dwarf) {
  DebugSection *out = &dwarf->parts[DEBUG_FRAMES];
  uint32_t length = put_number(out, 4, 0);
  put_number(out, 4, UINT32_MAX);
  // The record that all share: version, no augmentation, the units of code and data, and the state at an entry.
  PUT_BYTES(out, 1, 0, 1, MINUS_EIGHT, RETURN_ADDRESS, DEFINE_FRAME, RSP, 8, SAVED_AT | RETURN_ADDRESS, 1);
  end_record(out, length);
  VECTOR_EACH (function, &dwarf->code->functions) describe(out, function);
}
