// The JVM's instructions, declared once, and how to step through a method's code.
#pragma once

#include "runtime/classfile/classfile.h"

// Columns: name, length in bytes (0: variable), what it pops (deepest first), what it pushes. The opcode is the row's
// number. Types are descriptor letters, with L for any reference; "?" means that operands or the stack decide.
// clang-format off
#define OPCODES(X) \
  X(NOP, 1, "", "") X(ACONST_NULL, 1, "", "L") X(ICONST_M1, 1, "", "I") X(ICONST_0, 1, "", "I") \
  X(ICONST_1, 1, "", "I") X(ICONST_2, 1, "", "I") X(ICONST_3, 1, "", "I") X(ICONST_4, 1, "", "I") \
  X(ICONST_5, 1, "", "I") X(LCONST_0, 1, "", "J") X(LCONST_1, 1, "", "J") X(FCONST_0, 1, "", "F") \
  X(FCONST_1, 1, "", "F") X(FCONST_2, 1, "", "F") X(DCONST_0, 1, "", "D") X(DCONST_1, 1, "", "D") \
  X(BIPUSH, 2, "", "I") X(SIPUSH, 3, "", "I") X(LDC, 2, "", "?") X(LDC_W, 3, "", "?") X(LDC2_W, 3, "", "?") \
  X(ILOAD, 2, "", "I") X(LLOAD, 2, "", "J") X(FLOAD, 2, "", "F") X(DLOAD, 2, "", "D") X(ALOAD, 2, "", "L") \
  X(ILOAD_0, 1, "", "I") X(ILOAD_1, 1, "", "I") X(ILOAD_2, 1, "", "I") X(ILOAD_3, 1, "", "I") X(LLOAD_0, 1, "", "J") \
  X(LLOAD_1, 1, "", "J") X(LLOAD_2, 1, "", "J") X(LLOAD_3, 1, "", "J") X(FLOAD_0, 1, "", "F") X(FLOAD_1, 1, "", "F") \
  X(FLOAD_2, 1, "", "F") X(FLOAD_3, 1, "", "F") X(DLOAD_0, 1, "", "D") X(DLOAD_1, 1, "", "D") X(DLOAD_2, 1, "", "D") \
  X(DLOAD_3, 1, "", "D") X(ALOAD_0, 1, "", "L") X(ALOAD_1, 1, "", "L") X(ALOAD_2, 1, "", "L") X(ALOAD_3, 1, "", "L") \
  X(IALOAD, 1, "LI", "I") X(LALOAD, 1, "LI", "J") X(FALOAD, 1, "LI", "F") X(DALOAD, 1, "LI", "D") \
  X(AALOAD, 1, "LI", "L") X(BALOAD, 1, "LI", "I") X(CALOAD, 1, "LI", "I") X(SALOAD, 1, "LI", "I") \
  X(ISTORE, 2, "I", "") X(LSTORE, 2, "J", "") X(FSTORE, 2, "F", "") X(DSTORE, 2, "D", "") X(ASTORE, 2, "L", "") \
  X(ISTORE_0, 1, "I", "") X(ISTORE_1, 1, "I", "") X(ISTORE_2, 1, "I", "") X(ISTORE_3, 1, "I", "") \
  X(LSTORE_0, 1, "J", "") X(LSTORE_1, 1, "J", "") X(LSTORE_2, 1, "J", "") X(LSTORE_3, 1, "J", "") \
  X(FSTORE_0, 1, "F", "") X(FSTORE_1, 1, "F", "") X(FSTORE_2, 1, "F", "") X(FSTORE_3, 1, "F", "") \
  X(DSTORE_0, 1, "D", "") X(DSTORE_1, 1, "D", "") X(DSTORE_2, 1, "D", "") X(DSTORE_3, 1, "D", "") \
  X(ASTORE_0, 1, "L", "") X(ASTORE_1, 1, "L", "") X(ASTORE_2, 1, "L", "") X(ASTORE_3, 1, "L", "") \
  X(IASTORE, 1, "LII", "") X(LASTORE, 1, "LIJ", "") X(FASTORE, 1, "LIF", "") X(DASTORE, 1, "LID", "") \
  X(AASTORE, 1, "LIL", "") X(BASTORE, 1, "LII", "") X(CASTORE, 1, "LII", "") X(SASTORE, 1, "LII", "") \
  X(POP, 1, "?", "?") X(POP2, 1, "?", "?") X(DUP, 1, "?", "?") X(DUP_X1, 1, "?", "?") X(DUP_X2, 1, "?", "?") \
  X(DUP2, 1, "?", "?") X(DUP2_X1, 1, "?", "?") X(DUP2_X2, 1, "?", "?") X(SWAP, 1, "?", "?") X(IADD, 1, "II", "I") \
  X(LADD, 1, "JJ", "J") X(FADD, 1, "FF", "F") X(DADD, 1, "DD", "D") X(ISUB, 1, "II", "I") X(LSUB, 1, "JJ", "J") \
  X(FSUB, 1, "FF", "F") X(DSUB, 1, "DD", "D") X(IMUL, 1, "II", "I") X(LMUL, 1, "JJ", "J") X(FMUL, 1, "FF", "F") \
  X(DMUL, 1, "DD", "D") X(IDIV, 1, "II", "I") X(LDIV, 1, "JJ", "J") X(FDIV, 1, "FF", "F") X(DDIV, 1, "DD", "D") \
  X(IREM, 1, "II", "I") X(LREM, 1, "JJ", "J") X(FREM, 1, "FF", "F") X(DREM, 1, "DD", "D") X(INEG, 1, "I", "I") \
  X(LNEG, 1, "J", "J") X(FNEG, 1, "F", "F") X(DNEG, 1, "D", "D") X(ISHL, 1, "II", "I") X(LSHL, 1, "JI", "J") \
  X(ISHR, 1, "II", "I") X(LSHR, 1, "JI", "J") X(IUSHR, 1, "II", "I") X(LUSHR, 1, "JI", "J") X(IAND, 1, "II", "I") \
  X(LAND, 1, "JJ", "J") X(IOR, 1, "II", "I") X(LOR, 1, "JJ", "J") X(IXOR, 1, "II", "I") X(LXOR, 1, "JJ", "J") \
  X(IINC, 3, "", "") X(I2L, 1, "I", "J") X(I2F, 1, "I", "F") X(I2D, 1, "I", "D") X(L2I, 1, "J", "I") \
  X(L2F, 1, "J", "F") X(L2D, 1, "J", "D") X(F2I, 1, "F", "I") X(F2L, 1, "F", "J") X(F2D, 1, "F", "D") \
  X(D2I, 1, "D", "I") X(D2L, 1, "D", "J") X(D2F, 1, "D", "F") X(I2B, 1, "I", "I") X(I2C, 1, "I", "I") \
  X(I2S, 1, "I", "I") X(LCMP, 1, "JJ", "I") X(FCMPL, 1, "FF", "I") X(FCMPG, 1, "FF", "I") X(DCMPL, 1, "DD", "I") \
  X(DCMPG, 1, "DD", "I") X(IFEQ, 3, "I", "") X(IFNE, 3, "I", "") X(IFLT, 3, "I", "") X(IFGE, 3, "I", "") \
  X(IFGT, 3, "I", "") X(IFLE, 3, "I", "") X(IF_ICMPEQ, 3, "II", "") X(IF_ICMPNE, 3, "II", "") \
  X(IF_ICMPLT, 3, "II", "") X(IF_ICMPGE, 3, "II", "") X(IF_ICMPGT, 3, "II", "") X(IF_ICMPLE, 3, "II", "") \
  X(IF_ACMPEQ, 3, "LL", "") X(IF_ACMPNE, 3, "LL", "") X(GOTO, 3, "", "") X(JSR, 3, "", "?") X(RET, 2, "", "") \
  X(TABLESWITCH, 0, "I", "") X(LOOKUPSWITCH, 0, "I", "") X(IRETURN, 1, "I", "") X(LRETURN, 1, "J", "") \
  X(FRETURN, 1, "F", "") X(DRETURN, 1, "D", "") X(ARETURN, 1, "L", "") X(RETURN, 1, "", "") \
  X(GETSTATIC, 3, "?", "?") X(PUTSTATIC, 3, "?", "?") X(GETFIELD, 3, "?", "?") X(PUTFIELD, 3, "?", "?") \
  X(INVOKEVIRTUAL, 3, "?", "?") X(INVOKESPECIAL, 3, "?", "?") X(INVOKESTATIC, 3, "?", "?") \
  X(INVOKEINTERFACE, 5, "?", "?") X(INVOKEDYNAMIC, 5, "?", "?") X(NEW, 3, "", "L") X(NEWARRAY, 2, "I", "L") \
  X(ANEWARRAY, 3, "I", "L") X(ARRAYLENGTH, 1, "L", "I") X(ATHROW, 1, "L", "") X(CHECKCAST, 3, "L", "L") \
  X(INSTANCEOF, 3, "L", "I") X(MONITORENTER, 1, "L", "") X(MONITOREXIT, 1, "L", "") X(WIDE, 0, "?", "?") \
  X(MULTIANEWARRAY, 4, "?", "L") X(IFNULL, 3, "L", "") X(IFNONNULL, 3, "L", "") X(GOTO_W, 5, "", "") \
  X(JSR_W, 5, "", "?")
// clang-format on

#define AS_OPCODE(name, length, pops, pushes) OP_##name,
enum { OPCODES(AS_OPCODE) OPCODE_COUNT };
#undef AS_OPCODE

typedef struct {
  const char *name, *pops, *pushes;
  uint8_t length;
} OpcodeInfo;

extern const OpcodeInfo opcode_info[OPCODE_COUNT];

// One instruction, with its short and wide forms folded: every load is OP_ILOAD to OP_ALOAD and every store OP_ISTORE
// to OP_ASTORE; OP_LDC_W and OP_LDC2_W are OP_LDC, OP_GOTO_W is OP_GOTO, OP_JSR_W is OP_JSR, and there is no OP_WIDE.
typedef struct {
  uint8_t opcode;
  uint16_t index; // A local variable or a constant.
  int32_t value;  // What bipush, sipush and iinc hold; newarray's type; multianewarray's dimensions.
  uint32_t bci, next;
  uint32_t target;     // Of a branch, or a switch's default.
  uint32_t case_count; // Of a switch.
  const uint8_t *cases;
} Instruction;

// The code has passed the static checks of JVMS 4.9.1, or is trusted.
Instruction instruction_at(const Code *code, uint32_t bci);
#define EACH_INSTRUCTION(instruction, code) \
  for (Instruction instruction = {0};       \
       instruction.next < (code)->length && (instruction = instruction_at(code, instruction.next), true);)
int32_t switch_key(const Instruction *instruction, uint32_t case_index);
uint32_t switch_target(const Instruction *instruction, uint32_t case_index);

// What pop, dup and their kin do, in slots: the top `moved` go under the next `passed`.
typedef struct {
  uint8_t moved, passed;
  int8_t growth; // A dup also leaves them on top, and a pop leaves them nowhere.
} StackShuffle;

// For OP_POP to OP_SWAP.
StackShuffle shuffle_of(uint8_t opcode);
// Rearranges slots of any size that end at `top`. There must be room for `moved` more.
void shuffle_slots(StackShuffle shuffle, void *top, size_t slot_size);

static inline bool opcode_is_conditional(uint8_t opcode) {
  return (opcode >= OP_IFEQ && opcode <= OP_IF_ACMPNE) || opcode == OP_IFNULL || opcode == OP_IFNONNULL;
}
static inline bool opcode_is_switch(uint8_t opcode) { return opcode == OP_TABLESWITCH || opcode == OP_LOOKUPSWITCH; }
static inline bool opcode_is_return(uint8_t opcode) { return opcode >= OP_IRETURN && opcode <= OP_RETURN; }
// Of a folded opcode. OP_JSR continues elsewhere first, so it does not.
static inline bool opcode_falls_through(uint8_t opcode) {
  return !(opcode >= OP_GOTO && opcode <= OP_RETURN) && opcode != OP_ATHROW;
}

// The element letter for the type operand of newarray.
static inline char newarray_kind(int32_t type) { return "ZCFDBSIJ"[type - 4]; }
