// The handlers for moves, arithmetic and branches.
// Every result fills its slot, since a move that reads more than was just written would stall.
#include "runtime/interp/handlers.h"
#include "runtime/stack/throw.h"
#include "runtime/thread/mapped_faults.h"

#include <math.h>

HANDLER(op_move) {
  SLOT(a) = SLOT(b);
  NEXT();
}

HANDLER(op_move_pair) {
  Value *pair = &SLOT(a);
  pair[0] = SLOT(b);
  pair[1] = SLOT(c);
  NEXT();
}

HANDLER(op_constant) {
  SLOT(a).j = pc->constant;
  NEXT();
}

static inline Value as_i(jint value) { return (Value){.j = value}; }
static inline Value as_j(jlong value) { return (Value){.j = value}; }
static inline Value as_f(jfloat value) { return (Value){.j = (uint32_t)(Value){.f = value}.i}; }
static inline Value as_d(jdouble value) { return (Value){.d = value}; }

static inline jlong saturate(jdouble value, jlong lowest, jlong highest) {
  if (value >= (jdouble)highest) return highest;
  if (value > (jdouble)lowest) return (jlong)value;
  return isnan(value) ? 0 : lowest;
}

static HANDLER(op_division_by_zero) {
  frame->pc = pc;
  throw_division_by_zero();
}

// Columns: opcode, the Value member of its operands, that of its result, and the result in terms of x and y.
// clang-format off
#define UNARY(X) \
  X(INEG, i, i, -x) X(LNEG, j, j, -x) X(FNEG, f, f, -x) X(DNEG, d, d, -x) \
  X(I2F, i, f, (jfloat)x) X(I2D, i, d, x) X(L2I, j, i, (jint)x) X(L2F, j, f, (jfloat)x) X(L2D, j, d, (jdouble)x) \
  X(F2I, f, j, saturate(x, INT32_MIN, INT32_MAX)) X(F2L, f, j, saturate(x, INT64_MIN, INT64_MAX)) X(F2D, f, d, x) \
  X(D2I, d, j, saturate(x, INT32_MIN, INT32_MAX)) X(D2L, d, j, saturate(x, INT64_MIN, INT64_MAX)) \
  X(D2F, d, f, (jfloat)x) X(I2B, i, i, (jbyte)x) X(I2C, i, i, (jchar)x) X(I2S, i, i, (jshort)x)
#define INTEGER(X) \
  X(IADD, i, i, x + y) X(ISUB, i, i, x - y) X(IMUL, i, i, x * y) \
  X(LADD, j, j, x + y) X(LSUB, j, j, x - y) X(LMUL, j, j, x * y) \
  X(IAND, i, i, x & y) X(IOR, i, i, x | y) X(IXOR, i, i, x ^ y) \
  X(LAND, j, j, x & y) X(LOR, j, j, x | y) X(LXOR, j, j, x ^ y) \
  X(ISHL, i, i, (jint)((uint32_t)x << (y & 31))) X(ISHR, i, i, x >> (y & 31)) \
  X(IUSHR, i, i, (jint)((uint32_t)x >> (y & 31))) X(LSHL, j, j, (jlong)((uint64_t)x << (y & 63))) \
  X(LSHR, j, j, x >> (y & 63)) X(LUSHR, j, j, (jlong)((uint64_t)x >> (y & 63))) X(LCMP, j, i, (x > y) - (x < y)) \
  X(IDIV, i, i, y == -1 ? -x : x / y) X(IREM, i, i, y == -1 ? 0 : x % y) \
  X(LDIV, j, j, y == -1 ? -x : x / y) X(LREM, j, j, y == -1 ? 0 : x % y)
#define FLOATING(X) \
  X(FADD, f, f, x + y) X(FSUB, f, f, x - y) X(FMUL, f, f, x * y) X(FDIV, f, f, x / y) X(FREM, f, f, fmodf(x, y)) \
  X(DADD, d, d, x + y) X(DSUB, d, d, x - y) X(DMUL, d, d, x * y) X(DDIV, d, d, x / y) X(DREM, d, d, fmod(x, y)) \
  X(FCMPL, f, i, (x > y) - !(x >= y)) X(FCMPG, f, i, !(x <= y) - (x < y)) \
  X(DCMPL, d, i, (x > y) - !(x >= y)) X(DCMPG, d, i, !(x <= y) - (x < y))
// clang-format on

#define IS_DIVISION(opcode) ((opcode) == OP_IDIV || (opcode) == OP_LDIV || (opcode) == OP_IREM || (opcode) == OP_LREM)
#define COMPUTE(handler, opcode, from, right, to, result)                 \
  static HANDLER(handler) {                                               \
    [[maybe_unused]] typeof(fp->from) x = SLOT(b).from, y = (right);      \
    if (IS_DIVISION(opcode) && UNLIKELY(y == 0)) GO(op_division_by_zero); \
    SLOT(a) = as_##to(result);                                            \
    NEXT();                                                               \
  }
#define AS_UNARY(name, from, to, result) COMPUTE(op_##name, OP_##name, from, 0, to, result)
#define AS_BINARY(name, from, to, result) COMPUTE(op_##name, OP_##name, from, SLOT(c).from, to, result)
#define AS_IMMEDIATE(name, from, to, result) COMPUTE(op_##name##_immediate, OP_##name, from, pc->c, to, result)
UNARY(AS_UNARY)
INTEGER(AS_BINARY)
INTEGER(AS_IMMEDIATE)
FLOATING(AS_BINARY)

#define AS_ENTRY(name, from, to, result) [OP_##name] = op_##name,
#define AS_IMMEDIATE_ENTRY(name, from, to, result) [OP_##name] = op_##name##_immediate,
Handler *const arithmetic_handlers[OPCODE_COUNT] = {UNARY(AS_ENTRY) INTEGER(AS_ENTRY) FLOATING(AS_ENTRY)};
Handler *const immediate_handlers[OPCODE_COUNT] = {INTEGER(AS_IMMEDIATE_ENTRY)};

// The frame has stopped at a branch or at its entry, and `pc` is where it continues.
HANDLER(op_poll) {
  if (thread->has_faulted) mapped_faults_throw();
  thread_poll();
  DISPATCH();
}

static inline Op *target_of(Op *branch) { return (Op *)((char *)branch + branch->c); }

HANDLER(op_goto) { JUMP(pc, target_of(pc)); }

#define BRANCH(handler, condition)          \
  static HANDLER(handler) {                 \
    if (condition) JUMP(pc, target_of(pc)); \
    NEXT();                                 \
  }
#define CONDITIONS(X) X(eq, ==) X(ne, !=) X(lt, <) X(ge, >=) X(gt, >) X(le, <=)
#define AS_BRANCHES(name, relation)                  \
  BRANCH(op_if_##name, SLOT(a).j relation SLOT(b).j) \
  BRANCH(op_if_##name##_immediate, SLOT(a).j relation pc->b)
CONDITIONS(AS_BRANCHES)

#define AS_BRANCH_ENTRY(name, relation) op_if_##name,
#define AS_IMMEDIATE_BRANCH_ENTRY(name, relation) op_if_##name##_immediate,
Handler *const branch_handlers[CONDITION_COUNT] = {CONDITIONS(AS_BRANCH_ENTRY)};
Handler *const immediate_branch_handlers[CONDITION_COUNT] = {CONDITIONS(AS_IMMEDIATE_BRANCH_ENTRY)};

// A return address is odd, which tells it from the references among which it is stored.
HANDLER(op_jsr) {
  SLOT(a).j = (jlong)(uintptr_t)(pc + 1) + 1;
  JUMP(pc, target_of(pc));
}

HANDLER(op_ret) { JUMP(pc, (Op *)(uintptr_t)(SLOT(a).j - 1)); }

HANDLER(op_table_switch) {
  Op *cases = pc + 1;
  uint32_t index = (uint32_t)(SLOT(a).i - cases->a);
  JUMP(pc, target_of(index < (uint32_t)pc->b ? cases + index : pc));
}

HANDLER(op_lookup_switch) {
  jint key = SLOT(a).i;
  Op *first = pc + 1;
  for (int32_t count = pc->b; count > 1; count -= count / 2)
    if (first[count / 2].a <= key) first += count / 2;
  JUMP(pc, target_of(pc->b && first->a == key ? first : pc));
}
