// Encodes a method's instructions, exception table, lines and local variables.
#include "compiler/pack/encoder.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/null_message.h"
#include "runtime/classfile/opcodes.h"
#include "runtime/classfile/parser.h"

#include <stdlib.h>

enum { LINE_ROW_SIZE = 4 };

typedef struct {
  Encoder *encoder;
  BlockWriter *writer;
  const Code *code;
  uint32_t *labels;       // By bci: one more than the label's number, or 0.
  uint32_t *instructions; // By bci: the instruction's number.
  uint32_t labels_passed;
} CodeWriter;

static Bytes rows_of(const ClassFile *file, const Code *code, const char *table) {
  Bytes body = classfile_attribute(file, code->attributes, table);
  return body.data ? (Bytes){body.data + 2, body.size - 2} : body;
}

// There must be at most one table of lines, in the order of the code.
bool can_encode_code(const ClassFile *file, const Code *code) {
  unsigned line_tables = 0;
  for (AttributeCursor cursor = attributes_begin(code->attributes); attributes_next(file, &cursor);)
    line_tables += strcmp(cursor.name, "LineNumberTable") == 0;
  Bytes lines = rows_of(file, code, "LineNumberTable");
  size_t row = 0;
  for (uint32_t bci = 0; bci < code->length; bci = instruction_at(code, bci).next) {
    uint8_t opcode = instruction_at(code, bci).opcode;
    if (opcode == OP_JSR || opcode == OP_RET) return false;
    while (row < lines.size && read_u16(lines.data + row) == bci) row += LINE_ROW_SIZE;
  }
  return line_tables <= 1 && row == lines.size;
}

static bool branches(uint8_t opcode) {
  return opcode == OP_GOTO || opcode_is_conditional(opcode) || opcode_is_switch(opcode);
}

static void number_places(CodeWriter *out, Arena *arena) {
  const Code *code = out->code;
  uint32_t *labels = out->labels = ARENA_NEW(arena, uint32_t, code->length + 1), count = 0;
  out->instructions = ARENA_NEW(arena, uint32_t, code->length + 1);
  for (uint32_t bci = 0; bci < code->length;) {
    Instruction instruction = instruction_at(code, bci);
    if (branches(instruction.opcode)) labels[instruction.target] = 1;
    for (uint32_t i = 0; i < instruction.case_count; i++) labels[switch_target(&instruction, i)] = 1;
    out->instructions[bci = instruction.next] = ++count;
  }
  for (const ExceptionHandler *row = code->handlers; row && row < code->handlers + code->handler_count; row++)
    labels[row->start] = labels[row->end] = labels[row->handler] = 1;
  count = 0;
  for (uint32_t bci = 0; bci <= code->length; bci++)
    if (labels[bci]) labels[bci] = ++count;
}

// Returns the label.
static uint32_t write_label(CodeWriter *out, Stream stream, uint32_t bci, uint32_t base) {
  write_signed(out->writer, stream, (int32_t)(out->labels[bci] - 1 - base));
  return out->labels[bci] - 1;
}

static void write_switch(CodeWriter *out, const Instruction *instruction) {
  uint32_t label = out->labels_passed, key = 0;
  write_label(out, STREAM_BRANCHES, instruction->target, label);
  write_number(out->writer, STREAM_INTEGERS, instruction->case_count);
  for (uint32_t i = 0; i < instruction->case_count; i++) {
    if (i == 0 || instruction->opcode == OP_LOOKUPSWITCH)
      write_signed(out->writer, STREAM_INTEGERS, (int32_t)(switch_key(instruction, i) - key));
    key = switch_key(instruction, i);
    label = write_label(out, STREAM_BRANCHES, switch_target(instruction, i), label);
  }
}

static void write_constant(CodeWriter *out, Stream stream, uint16_t index) {
  write_reference(out->writer, stream, block_constant(out->writer, out->encoder->file, index));
}

static void write_operands(CodeWriter *out, uint8_t opcode, const Instruction *instruction) {
  BlockWriter *writer = out->writer;
  switch (opcode) {
  case OP_BIPUSH:
  case OP_SIPUSH:
  case OP_NEWARRAY: write_signed(writer, STREAM_INTEGERS, instruction->value); break;
  case OP_LDC2_W: write_constant(out, STREAM_LOADED, instruction->index); break;
  case OP_ILOAD ... OP_ALOAD:
  case OP_ISTORE ... OP_ASTORE:
  case OP_IINC:
    write_number(writer, STREAM_LOCALS, instruction->index);
    if (opcode == OP_IINC) write_signed(writer, STREAM_INTEGERS, instruction->value);
    break;
  case OP_WIDE:
    write_byte(writer, STREAM_OPCODES, instruction->opcode);
    write_operands(out, instruction->opcode, instruction);
    break;
  case OP_TABLESWITCH:
  case OP_LOOKUPSWITCH: write_switch(out, instruction); break;
  case OP_GETSTATIC ... OP_PUTFIELD: write_constant(out, STREAM_FIELD_USES, instruction->index); break;
  case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: write_constant(out, STREAM_METHOD_USES, instruction->index); break;
  case OP_NEW:
  case OP_ANEWARRAY:
  case OP_CHECKCAST:
  case OP_INSTANCEOF:
  case OP_MULTIANEWARRAY:
    write_constant(out, STREAM_CLASS_USES, instruction->index);
    if (opcode == OP_MULTIANEWARRAY) write_number(writer, STREAM_INTEGERS, instruction->value);
    break;
  default:
    if (branches(instruction->opcode)) write_label(out, STREAM_BRANCHES, instruction->target, out->labels_passed);
  }
}

static void write_ldc(CodeWriter *out, uint8_t opcode, uint16_t index) {
  const Buffer *opcodes = &out->writer->streams[STREAM_OPCODES];
  bool is_key = opcodes->size && opcodes->data[opcodes->size - 1] == OP_ICONST_0;
  BlockConstant *constant = block_constant(out->writer, out->encoder->file, index);
  write_byte(out->writer, STREAM_OPCODES, LDC_OF_KIND + (opcode == OP_LDC_W ? POOL_KIND_COUNT : 0) + constant->kind);
  write_reference(out->writer, is_key ? STREAM_KEYS : STREAM_LOADED, constant);
}

static void write_instruction(CodeWriter *out, const Instruction *instruction) {
  uint8_t opcode = out->code->bytes[instruction->bci];
  if (opcode == OP_LDC || opcode == OP_LDC_W) {
    write_ldc(out, opcode, instruction->index);
    return;
  }
  write_byte(out->writer, STREAM_OPCODES, opcode);
  write_operands(out, opcode, instruction);
}

static void write_instructions(CodeWriter *out) {
  Encoder *encoder = out->encoder;
  Bytes lines = rows_of(encoder->file, out->code, "LineNumberTable");
  size_t row = 0;
  for (uint32_t bci = 0; bci < out->code->length;) {
    if (out->labels[bci]) {
      write_byte(out->writer, STREAM_OPCODES, MARK_LABEL);
      out->labels_passed++;
    }
    for (; row < lines.size && read_u16(lines.data + row) == bci; row += LINE_ROW_SIZE) {
      int32_t line = read_u16(lines.data + row + 2);
      write_byte(out->writer, STREAM_OPCODES, MARK_LINE);
      write_signed(out->writer, STREAM_LINES, line - encoder->line);
      encoder->line = line;
    }
    Instruction instruction = instruction_at(out->code, bci);
    write_instruction(out, &instruction);
    bci = instruction.next;
  }
  write_byte(out->writer, STREAM_OPCODES, MARK_END);
}

static void write_handlers(CodeWriter *out) {
  const Code *code = out->code;
  uint32_t label = 0;
  write_number(out->writer, STREAM_FRAMES, code->handler_count);
  for (const ExceptionHandler *row = code->handlers; row && row < code->handlers + code->handler_count; row++) {
    label = write_label(out, STREAM_FRAMES, row->start, label);
    label = write_label(out, STREAM_FRAMES, row->end, label);
    label = write_label(out, STREAM_FRAMES, row->handler, label);
    write_number(out->writer, STREAM_FRAMES, row->catch_type != 0);
    if (row->catch_type) write_constant(out, STREAM_CLASS_USES, row->catch_type);
  }
}

// Rows start with their first bci, in big-endian order.
static int by_start(const void *first, const void *second) {
  const uint8_t *a = *(const uint8_t *const *)first, *b = *(const uint8_t *const *)second;
  return memcmp(a, b, 2) ?: memcmp(a + 8, b + 8, 2);
}

static void write_variables(CodeWriter *out, Arena *arena) {
  const ClassFile *file = out->encoder->file;
  uint32_t count, start = 0;
  const uint8_t **rows = null_message_variables(arena, file, out->encoder->method, &count);
  if (count) qsort(rows, count, sizeof *rows, by_start);
  write_number(out->writer, STREAM_VARIABLE_RANGES, count);
  for (uint32_t i = 0; i < count; i++) {
    const uint8_t *row = rows[i];
    uint32_t first = out->instructions[read_u16(row)], end = read_u16(row) + read_u16(row + 2);
    bool is_int = descriptor_kind(constant_utf8(file, read_u16(row + 6))) != 'L';
    write_number(out->writer, STREAM_VARIABLE_RANGES, read_u16(row + 8) << 1 | is_int);
    write_number(out->writer, STREAM_VARIABLE_RANGES, first - start);
    write_number(out->writer, STREAM_VARIABLE_RANGES, end == out->code->length ? 0 : out->instructions[end] - first);
    write_reference(out->writer, STREAM_VARIABLE_NAMES,
                    block_text(out->writer, POOL_NAME, constant_utf8(file, read_u16(row + 4))));
    start = first;
  }
}

void encode_code(Encoder *encoder) {
  Arena arena = {0};
  CodeWriter out = {.encoder = encoder, .writer = encoder->writer, .code = encoder->method->code};
  number_places(&out, &arena);
  write_number(out.writer, STREAM_FRAMES, out.code->max_stack);
  write_number(out.writer, STREAM_FRAMES, out.code->max_locals);
  write_instructions(&out);
  write_handlers(&out);
  write_variables(&out, &arena);
  arena_free(&arena);
}

void encode_dropped_code(Encoder *encoder) {
  static const uint8_t opcodes[] = {OP_INVOKESTATIC, OP_ATHROW, MARK_END};
  BlockWriter *writer = encoder->writer;
  const MemberInfo *method = encoder->method;
  write_number(writer, STREAM_FRAMES, 1);
  write_number(writer, STREAM_FRAMES, descriptor_parameter_slots(method->descriptor) + !(method->access & ACC_STATIC));
  buffer_append(&writer->streams[STREAM_OPCODES], opcodes, sizeof opcodes);
  write_reference(writer, STREAM_METHOD_USES,
                  block_method(writer, DROPPED_CODE_CLASS, DROPPED_CODE_METHOD, DROPPED_CODE_DESCRIPTOR));
  write_number(writer, STREAM_FRAMES, 0);
  write_number(writer, STREAM_VARIABLE_RANGES, 0);
}
