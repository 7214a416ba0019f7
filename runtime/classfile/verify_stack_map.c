// Verification by type checking (JVMS 4.10.1): one pass over the code, with the frames that StackMapTable declares.
#include "runtime/classfile/verification.h"

enum {
  ONE_ITEM_FRAME = 64,
  RESERVED_FRAME = 128,
  EXTENDED_ONE_ITEM_FRAME = 247,
  EXTENDED_SAME_FRAME = 251, // Those just below chop locals, and those just above append some.
  FULL_FRAME = 255,
};

typedef struct {
  Verifier *verifier;
  const uint8_t *at, *end;
  Frame frame; // The last one read. Frames share their arrays, which never change.
} MapReader;

static void require_format(const MapReader *reader, bool condition, const char *fault) {
  if (!condition) verifier_refuse_format(reader->verifier, "StackMapTable format error: %s", fault);
}

// A map that cannot even be read is refused outright, where one that merely disagrees with the code might fall back.
static void require_readable(const MapReader *reader, bool condition, const char *fault) {
  reader->verifier->forbids_fallback |= !condition;
  require_format(reader, condition, fault);
}

static uint8_t read_byte(MapReader *reader) {
  require_readable(reader, reader->at < reader->end, "access beyond the end of attribute");
  return *reader->at++;
}

static uint16_t read_item(MapReader *reader) {
  unsigned high = read_byte(reader);
  return (uint16_t)(high << 8 | read_byte(reader));
}

static Type read_type(MapReader *reader) {
  Verifier *verifier = reader->verifier;
  uint8_t tag = read_byte(reader);
  require_readable(reader, tag <= TYPE_UNINITIALIZED, "bad verification type");
  reader->frame.this_is_uninitialized |= tag == TYPE_UNINITIALIZED_THIS;
  if (tag < TYPE_OBJECT) return &simple_types[tag];
  uint16_t item = read_item(reader);
  if (tag == TYPE_OBJECT) {
    require_readable(reader, constant_tag(verifier->file, item) == CONSTANT_CLASS, "bad class index");
    return class_constant_type(verifier, item);
  }
  const Code *code = verifier->code;
  require_format(reader,
                 item < code->length && (verifier->marks[item] & STARTS_INSTRUCTION) && code->bytes[item] == OP_NEW,
                 "bad offset for Uninitialized");
  return bci_type(verifier, TYPE_UNINITIALIZED, item);
}

// Replaces the array with a longer copy.
static void append_types(MapReader *reader, Type **slots, uint32_t *used, size_t count, uint32_t limit) {
  *slots = copy_types(reader->verifier, *slots, *used, *used + (2 * count));
  for (; count > 0; count--) {
    Type type = (*slots)[(*used)++] = read_type(reader);
    if (is_wide_type(type)) (*slots)[(*used)++] = SIMPLE(SECOND_HALF);
  }
  require_format(reader, *used <= limit, "bad type array size");
}

static void append_locals(MapReader *reader, size_t count) {
  append_types(reader, &reader->frame.locals, &reader->frame.local_count, count, reader->verifier->code->max_locals);
}

static void append_stack(MapReader *reader, size_t count) {
  append_types(reader, &reader->frame.stack, &reader->frame.depth, count, reader->verifier->code->max_stack);
}

static void chop_locals(MapReader *reader, uint32_t count) {
  Frame *frame = &reader->frame;
  for (; count > 0; count--) {
    require_format(reader, frame->local_count > 0, "bad chop");
    frame->local_count -= frame->locals[frame->local_count - 1] == SIMPLE(SECOND_HALF) ? 2 : 1;
  }
  frame->this_is_uninitialized = false;
  for (uint32_t i = 0; i < frame->local_count; i++)
    frame->this_is_uninitialized |= frame->locals[i] == SIMPLE(UNINITIALIZED_THIS);
}

// Returns the frame's offset_delta.
static uint32_t read_frame(MapReader *reader) {
  uint8_t type = read_byte(reader);
  require_readable(reader, type < RESERVED_FRAME || type >= EXTENDED_ONE_ITEM_FRAME, "reserved frame type");
  uint32_t delta = type < RESERVED_FRAME ? type % ONE_ITEM_FRAME : read_item(reader);
  reader->frame.depth = 0;
  if (type == FULL_FRAME) {
    reader->frame = (Frame){0};
    append_locals(reader, read_item(reader));
    append_stack(reader, read_item(reader));
  } else if (type > EXTENDED_SAME_FRAME) {
    append_locals(reader, type - EXTENDED_SAME_FRAME);
  } else if (type > EXTENDED_ONE_ITEM_FRAME && type < EXTENDED_SAME_FRAME) {
    chop_locals(reader, EXTENDED_SAME_FRAME - type);
  } else if (type >= ONE_ITEM_FRAME && type != EXTENDED_SAME_FRAME) {
    append_stack(reader, 1);
  }
  return delta;
}

static void read_stack_map(Verifier *verifier, uint32_t argument_slots) {
  Bytes map = classfile_attribute(verifier->file, verifier->code->attributes, "StackMapTable");
  if (!map.size) return;
  MapReader reader = {verifier, map.data, map.data + map.size, verifier->frame};
  reader.frame.local_count = argument_slots;
  reader.frame.locals = copy_types(verifier, verifier->frame.locals, argument_slots, argument_slots);
  uint32_t next_bci = 0;
  for (unsigned count = read_item(&reader); count > 0; count--) {
    uint32_t bci = next_bci + read_frame(&reader);
    VERIFY(verifier, bci < verifier->code->length && (verifier->marks[bci] & STARTS_INSTRUCTION),
           "StackMapTable error: bad offset");
    verifier->frames[bci] = arena_copy(verifier->arena, &reader.frame, sizeof reader.frame);
    next_bci = bci + 1;
  }
  require_readable(&reader, reader.at == reader.end, "wrong attribute size");
}

static bool are_assignable(Verifier *verifier, const Type *from, const Type *to, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (from[i] != to[i] && !is_assignable_type(verifier, from[i], to[i])) return false;
  return true;
}

static void match_frame(Verifier *verifier, const Frame *frame, uint32_t target) {
  const Frame *declared = verifier->frames[target];
  VERIFY(verifier, declared, "Expecting a stackmap frame at branch target %u", target);
  VERIFY(verifier,
         frame->depth == declared->depth &&
             are_assignable(verifier, frame->locals, declared->locals, declared->local_count) &&
             are_assignable(verifier, frame->stack, declared->stack, frame->depth) &&
             frame->this_is_uninitialized <= declared->this_is_uninitialized,
         "Inconsistent stackmap frames at branch target %u", target);
}

void verify_with_stack_map(Verifier *verifier, uint32_t argument_slots) {
  read_stack_map(verifier, argument_slots);
  verifier->flow = match_frame;
  bool falls_through = true;
  for (uint32_t bci = 0; bci < verifier->code->length; bci = verifier->instruction.next) {
    verifier->instruction.bci = bci;
    VERIFY(verifier, falls_through || verifier->frames[bci], "Expecting a stack map frame");
    if (verifier->frames[bci]) {
      if (falls_through) match_frame(verifier, &verifier->frame, bci);
      enter_frame(verifier, verifier->frames[bci]);
    }
    verify_instruction(verifier, bci);
    falls_through = opcode_falls_through(verifier->instruction.opcode);
  }
  VERIFY(verifier, !falls_through, "Control flow falls through code end");
}
