// The static constraints on a method's code (JVMS 4.9.1). Once they hold, instruction_at is safe at every marked bci,
// and operands name existing locals, constants of the right kinds and the starts of instructions.
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/verification.h"

#define TAG(name) (1U << CONSTANT_##name)

static bool is_load_or_store(uint8_t opcode) {
  return (opcode >= OP_ILOAD && opcode <= OP_ALOAD) || (opcode >= OP_ISTORE && opcode <= OP_ASTORE);
}

static uint64_t switch_end(Verifier *verifier, uint32_t bci) {
  const Code *code = verifier->code;
  bool is_table = code->bytes[bci] == OP_TABLESWITCH;
  uint64_t operands = align_up(bci + 1, 4), cases = operands + (is_table ? 12 : 8);
  if (cases > code->length) return cases;
  for (uint32_t at = bci + 1; at < operands && verifier->file->major_version < JAVA_7; at++)
    VERIFY(verifier, !code->bytes[at], "Nonzero padding byte in lookupswitch or tableswitch");
  int64_t count = (int32_t)read_u32(code->bytes + cases - 4);
  if (is_table) count += 1 - (int64_t)(int32_t)read_u32(code->bytes + operands + 4);
  VERIFY(verifier, count >= is_table, "Bad number of cases in a switch");
  return cases + ((uint64_t)count * (is_table ? 4 : 8));
}

// May lie beyond the code.
static uint64_t instruction_end(Verifier *verifier, uint32_t bci) {
  const uint8_t *at = verifier->code->bytes + bci;
  VERIFY(verifier, *at < OPCODE_COUNT, "Bad instruction: %x", *at);
  if (opcode_is_switch(*at)) return switch_end(verifier, bci);
  if (*at != OP_WIDE) return bci + opcode_info[*at].length;
  if (bci + 1 == verifier->code->length || at[1] == OP_IINC) return bci + 6;
  VERIFY(verifier, is_load_or_store(at[1]) || at[1] == OP_RET, "Bad wide instruction");
  return bci + 4;
}

static void mark_instructions(Verifier *verifier) {
  uint32_t length = verifier->code->length;
  for (uint64_t bci = 0; bci < length;) {
    verifier->instruction.bci = (uint32_t)bci;
    verifier->marks[bci] = STARTS_INSTRUCTION;
    bci = instruction_end(verifier, (uint32_t)bci);
    VERIFY(verifier, bci <= length, "Code stops in the middle of an instruction");
  }
  verifier->marks[length] = STARTS_INSTRUCTION;
}

static void check_target(Verifier *verifier, uint32_t target) {
  VERIFY(verifier, target < verifier->code->length && (verifier->marks[target] & STARTS_INSTRUCTION),
         "Illegal target of jump or branch");
  verifier->marks[target] |= STARTS_JOIN;
}

static void check_switch(Verifier *verifier, const Instruction *instruction) {
  check_target(verifier, instruction->target);
  for (uint32_t i = 0; i < instruction->case_count; i++) {
    check_target(verifier, switch_target(instruction, i));
    VERIFY(verifier, i == 0 || switch_key(instruction, i - 1) < switch_key(instruction, i),
           "Bad lookupswitch instruction");
  }
}

static void check_local(Verifier *verifier, unsigned slots) {
  VERIFY(verifier, verifier->instruction.index + slots <= verifier->code->max_locals, "Illegal local variable number");
}

static void check_constant(Verifier *verifier, uint32_t tags) {
  uint16_t index = verifier->instruction.index;
  VERIFY(verifier, tags >> constant_tag(verifier->file, index) & 1,
         "Illegal type at constant pool entry %u in class %s", index, verifier->file->name);
}

static void check_loaded_constant(Verifier *verifier, bool is_wide) {
  const ClassFile *file = verifier->file;
  uint32_t narrow = TAG(INTEGER) | TAG(FLOAT) | TAG(STRING) | TAG(METHOD_HANDLE) | TAG(METHOD_TYPE);
  if (file->major_version >= JAVA_5) narrow |= TAG(CLASS);
  check_constant(verifier, TAG(DYNAMIC) | (is_wide ? TAG(LONG) | TAG(DOUBLE) : narrow));
  uint16_t index = verifier->instruction.index;
  if (constant_tag(file, index) == CONSTANT_DYNAMIC)
    VERIFY(verifier, (kind_slots(*constant_descriptor(file, index)) == 2) == is_wide,
           "Invalid ldc bytecode at index %u", index);
}

static uint32_t callable_tags(const ClassFile *file, uint8_t opcode) {
  if (opcode == OP_INVOKEDYNAMIC) return TAG(INVOKE_DYNAMIC);
  if (opcode == OP_INVOKEINTERFACE) return TAG(INTERFACE_METHOD);
  return TAG(METHOD) | (opcode != OP_INVOKEVIRTUAL && file->major_version >= JAVA_8 ? TAG(INTERFACE_METHOD) : 0);
}

static void check_call(Verifier *verifier, const Instruction *call) {
  check_constant(verifier, callable_tags(verifier->file, call->opcode));
  const char *name = constant_name(verifier->file, call->index),
             *descriptor = constant_descriptor(verifier->file, call->index);
  VERIFY(verifier, *name != '<' || (call->opcode == OP_INVOKESPECIAL && !strcmp(name, "<init>")),
         "Illegal call to internal method");
  VERIFY(verifier, *name != '<' || *descriptor_result(descriptor) == 'V', "Return type must be void in <init> method");
  const uint8_t *extra = verifier->code->bytes + call->bci + 3;
  if (call->opcode == OP_INVOKEDYNAMIC)
    VERIFY(verifier, !read_u16(extra), "Third and fourth operand bytes of invokedynamic must be zero");
  if (call->opcode != OP_INVOKEINTERFACE) return;
  VERIFY(verifier, extra[0] == descriptor_parameter_slots(descriptor) + 1,
         "Inconsistent args count operand in invokeinterface");
  VERIFY(verifier, !extra[1], "Fourth operand byte of invokeinterface must be zero");
}

static void check_class_operand(Verifier *verifier, const Instruction *instruction) {
  check_constant(verifier, TAG(CLASS));
  int dimensions = (int)strspn(constant_text(verifier->file, instruction->index), "[");
  if (instruction->opcode == OP_NEW) VERIFY(verifier, !dimensions, "Illegal new instruction");
  if (instruction->opcode == OP_ANEWARRAY)
    VERIFY(verifier, dimensions < UINT8_MAX, "Illegal anewarray instruction, array has more than 255 dimensions");
  if (instruction->opcode == OP_MULTIANEWARRAY)
    VERIFY(verifier, instruction->value > 0 && instruction->value <= dimensions,
           "Illegal dimension in multianewarray instruction");
}

static void check_operands(Verifier *verifier, const Instruction *instruction) {
  const OpcodeInfo *info = &opcode_info[instruction->opcode];
  switch (instruction->opcode) {
  case OP_LDC: check_loaded_constant(verifier, verifier->code->bytes[instruction->bci] == OP_LDC2_W); break;
  case OP_ILOAD ... OP_ALOAD: check_local(verifier, kind_slots(*info->pushes)); break;
  case OP_ISTORE ... OP_ASTORE: check_local(verifier, kind_slots(*info->pops)); break;
  case OP_IINC: check_local(verifier, 1); break;
  case OP_JSR:
  case OP_RET:
    VERIFY(verifier, verifier->infers, "Bad instruction: jsr or ret");
    if (instruction->opcode == OP_JSR)
      check_target(verifier, instruction->target);
    else
      check_local(verifier, 1);
    verifier->marks[instruction->bci] |= STARTS_JOIN; // Inference comes back to their frames.
    break;
  case OP_IFEQ ... OP_GOTO:
  case OP_IFNULL:
  case OP_IFNONNULL: check_target(verifier, instruction->target); break;
  case OP_TABLESWITCH:
  case OP_LOOKUPSWITCH: check_switch(verifier, instruction); break;
  case OP_GETSTATIC ... OP_PUTFIELD: check_constant(verifier, TAG(FIELD)); break;
  case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: check_call(verifier, instruction); break;
  case OP_NEWARRAY:
    VERIFY(verifier, instruction->value >= 4 && instruction->value <= 11, "Illegal primitive array type");
    break;
  case OP_NEW:
  case OP_ANEWARRAY:
  case OP_CHECKCAST:
  case OP_INSTANCEOF:
  case OP_MULTIANEWARRAY: check_class_operand(verifier, instruction); break;
  default: break;
  }
}

static void check_boundary(Verifier *verifier, uint32_t bci, const char *what) {
  if (!(verifier->marks[bci] & STARTS_INSTRUCTION)) verifier_refuse_format(verifier, "Illegal %s %u", what, bci);
}

static void check_handlers(Verifier *verifier) {
  for (unsigned i = 0; i < verifier->code->handler_count; i++) {
    const ExceptionHandler *handler = &verifier->code->handlers[i];
    check_boundary(verifier, handler->start, "exception table start_pc");
    check_boundary(verifier, handler->end, "exception table end_pc");
    check_boundary(verifier, handler->handler, "exception table handler_pc");
    verifier->marks[handler->handler] |= STARTS_JOIN;
    if (!handler->catch_type) continue;
    VERIFY(verifier,
           is_assignable_type(verifier, class_constant_type(verifier, handler->catch_type), verifier->throwable_type),
           "Catch type is not a subclass of Throwable in exception handler %u", handler->handler);
  }
}

static void check_variable_ranges(Verifier *verifier) {
  for (AttributeCursor cursor = attributes_begin(verifier->code->attributes);
       attributes_next(verifier->file, &cursor);) {
    if (strcmp(cursor.name, "LocalVariableTable") != 0) continue;
    for (size_t at = 2; at < cursor.body.size; at += LOCAL_ROW_SIZE) {
      uint32_t start = read_u16(cursor.body.data + at);
      check_boundary(verifier, start, "local variable table start_pc");
      check_boundary(verifier, start + read_u16(cursor.body.data + at + 2), "local variable table end");
    }
  }
}

void verify_static_constraints(Verifier *verifier) {
  mark_instructions(verifier);
  check_handlers(verifier);
  if (!verifier->infers) check_variable_ranges(verifier);
  for (uint32_t bci = 0; bci < verifier->code->length; bci = verifier->instruction.next) {
    verifier->instruction = instruction_at(verifier->code, bci);
    check_operands(verifier, &verifier->instruction);
  }
}
