// Rebuilds the Code attribute of a method from the streams of its block.
#include "runtime/archive/decoder.h"
#include "runtime/classfile/opcodes.h"

static void put_constant(Decoder *decoder, Stream stream, PoolKind kind) {
  put(&decoder->body, pool_index(decoder, kind, take_constant(decoder, stream, kind)), 2);
}

static int32_t take_signed(Decoder *decoder, Stream stream) { return unzigzag(take(decoder, stream)); }

// Returns the label, which `base` is the distance from.
static uint32_t put_branch(Decoder *decoder, uint32_t bci, uint32_t base, uint32_t size) {
  uint32_t label = base + take_signed(decoder, STREAM_BRANCHES);
  VECTOR_PUSH(&decoder->label_uses, (LabelUse){decoder->body.size, bci, label, size});
  put_space(&decoder->body, size);
  return label;
}

static void put_switch(Decoder *decoder, uint8_t opcode, uint32_t bci) {
  Buffer *body = &decoder->body;
  put(body, 0, 3 - bci % 4);
  put_branch(decoder, bci, decoder->labels.count, 4);
  uint32_t count = take(decoder, STREAM_INTEGERS), label = decoder->labels.count, key = 0;
  if (opcode == OP_TABLESWITCH) put(body, key = take_signed(decoder, STREAM_INTEGERS), 4);
  put(body, opcode == OP_TABLESWITCH ? key + count - 1 : count, 4);
  while (count--) {
    if (opcode == OP_LOOKUPSWITCH) put(body, key += take_signed(decoder, STREAM_INTEGERS), 4);
    label = put_branch(decoder, bci, label, 4);
  }
}

static void put_local(Decoder *decoder, uint8_t opcode, size_t size) {
  put(&decoder->body, take(decoder, STREAM_LOCALS), size);
  if (opcode == OP_IINC) put(&decoder->body, take_signed(decoder, STREAM_INTEGERS), size);
}

static void put_call(Decoder *decoder, uint8_t opcode) {
  PoolKind kind = opcode == OP_INVOKEDYNAMIC ? POOL_CALL_SITE : POOL_METHOD;
  uint32_t number = take_constant(decoder, STREAM_METHOD_USES, kind);
  put(&decoder->body, pool_index(decoder, kind, number), 2);
  if (opcode == OP_INVOKEINTERFACE) put(&decoder->body, block_definition(decoder->block, kind, number)->number << 8, 2);
  if (opcode == OP_INVOKEDYNAMIC) put(&decoder->body, 0, 2);
}

static void put_operands(Decoder *decoder, uint8_t opcode, uint32_t bci) {
  Buffer *body = &decoder->body;
  switch (opcode) {
  case OP_BIPUSH:
  case OP_NEWARRAY: put(body, take_signed(decoder, STREAM_INTEGERS), 1); break;
  case OP_SIPUSH: put(body, take_signed(decoder, STREAM_INTEGERS), 2); break;
  case OP_LDC2_W: put_constant(decoder, STREAM_LOADED, POOL_NUMBER); break;
  case OP_ILOAD ... OP_ALOAD:
  case OP_ISTORE ... OP_ASTORE:
  case OP_IINC: put_local(decoder, opcode, 1); break;
  case OP_WIDE:
    put(body, opcode = *decoder->cursor.at[STREAM_OPCODES]++, 1);
    put_local(decoder, opcode, 2);
    break;
  case OP_IFEQ ... OP_GOTO:
  case OP_IFNULL:
  case OP_IFNONNULL: put_branch(decoder, bci, decoder->labels.count, 2); break;
  case OP_GOTO_W: put_branch(decoder, bci, decoder->labels.count, 4); break;
  case OP_TABLESWITCH:
  case OP_LOOKUPSWITCH: put_switch(decoder, opcode, bci); break;
  case OP_GETSTATIC ... OP_PUTFIELD: put_constant(decoder, STREAM_FIELD_USES, POOL_FIELD); break;
  case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: put_call(decoder, opcode); break;
  case OP_NEW:
  case OP_ANEWARRAY:
  case OP_CHECKCAST:
  case OP_INSTANCEOF: put_constant(decoder, STREAM_CLASS_USES, POOL_CLASS); break;
  case OP_MULTIANEWARRAY:
    put_constant(decoder, STREAM_CLASS_USES, POOL_CLASS);
    put(body, take(decoder, STREAM_INTEGERS), 1);
    break;
  default: break;
  }
}

static void put_ldc(Decoder *decoder, unsigned form, bool is_key) {
  PoolKind kind = form % POOL_KIND_COUNT;
  uint32_t number = take_constant(decoder, is_key ? STREAM_KEYS : STREAM_LOADED, kind);
  if (form < POOL_KIND_COUNT)
    put(&decoder->body, OP_LDC << 8 | pool_low_index(decoder, kind, number), 2);
  else
    put(&decoder->body, OP_LDC_W << 16 | pool_index(decoder, kind, number), 3);
}

// The lists of instructions and labels end in the length of the code.
static void put_instructions(Decoder *decoder) {
  Buffer *body = &decoder->body;
  size_t start = body->size;
  for (uint8_t opcode, last = MARK_END; (opcode = *decoder->cursor.at[STREAM_OPCODES]++) != MARK_END; last = opcode) {
    uint32_t bci = body->size - start;
    if (opcode == MARK_LABEL) {
      VECTOR_PUSH(&decoder->labels, bci);
    } else if (opcode == MARK_LINE) {
      put(&decoder->lines, bci << 16 | (decoder->line += take_signed(decoder, STREAM_LINES)), 4);
    } else if (opcode >= LDC_OF_KIND) {
      VECTOR_PUSH(&decoder->instructions, bci);
      put_ldc(decoder, opcode - LDC_OF_KIND, last == OP_ICONST_0);
    } else {
      VECTOR_PUSH(&decoder->instructions, bci);
      put(body, opcode, 1);
      put_operands(decoder, opcode, bci);
    }
  }
  VECTOR_PUSH(&decoder->instructions, body->size - start);
  VECTOR_PUSH(&decoder->labels, body->size - start);
  write_big_endian(body->data + start - 4, body->size - start, 4);
  VECTOR_EACH (use, &decoder->label_uses)
    write_big_endian(body->data + use->offset, decoder->labels.items[use->label] - use->origin, use->size);
}

static void put_handlers(Decoder *decoder) {
  uint32_t count = take(decoder, STREAM_FRAMES), label = 0;
  for (put(&decoder->body, count, 2); count--;) {
    for (int i = 0; i < 3; i++)
      put(&decoder->body, decoder->labels.items[label += take_signed(decoder, STREAM_FRAMES)], 2);
    if (take(decoder, STREAM_FRAMES))
      put_constant(decoder, STREAM_CLASS_USES, POOL_CLASS);
    else
      put(&decoder->body, 0, 2);
  }
}

static void begin_table(Decoder *decoder, FixedText name, uint32_t count, uint32_t row_size) {
  put(&decoder->body, pool_fixed_text(decoder, name), 2);
  put(&decoder->body, 2 + count * row_size, 4);
  put(&decoder->body, count, 2);
}

// A row has its slot and whether it is an int; its start, from that of the last row; and its length, or 0 for the rest.
static void put_variables(Decoder *decoder, uint32_t count) {
  const uint32_t *places = decoder->instructions.items;
  begin_table(decoder, TEXT_VARIABLES, count, 10);
  for (uint32_t start = 0; count--;) {
    uint32_t slot = take(decoder, STREAM_VARIABLE_RANGES);
    start += take(decoder, STREAM_VARIABLE_RANGES);
    uint32_t length = take(decoder, STREAM_VARIABLE_RANGES) ?: decoder->instructions.count - 1 - start;
    put(&decoder->body, places[start] << 16 | (places[start + length] - places[start]), 4);
    put_constant(decoder, STREAM_VARIABLE_NAMES, POOL_NAME);
    put(&decoder->body, pool_fixed_text(decoder, slot & 1 ? TEXT_INT_TYPE : TEXT_OBJECT_TYPE), 2);
    put(&decoder->body, slot >> 1, 2);
  }
}

void decode_code(Decoder *decoder) {
  Buffer *body = &decoder->body, *lines = &decoder->lines;
  decoder->instructions.count = decoder->labels.count = decoder->label_uses.count = lines->size = 0;
  put(body, take(decoder, STREAM_FRAMES), 2);
  put(body, take(decoder, STREAM_FRAMES), 2);
  put_space(body, 4);
  put_instructions(decoder);
  put_handlers(decoder);
  uint32_t variable_count = take(decoder, STREAM_VARIABLE_RANGES);
  put(body, !!lines->size + !!variable_count, 2);
  if (lines->size) {
    begin_table(decoder, TEXT_LINES, lines->size / 4, 4);
    buffer_append(body, lines->data, lines->size);
  }
  if (variable_count) put_variables(decoder, variable_count);
}
