// Emits Java's arithmetic, in which nothing is undefined.
#include "compiler/llvm/emitter.h"

#include <stdio.h>
#include <string.h>

static LLVMValueRef call_intrinsic(const Emitter *self, const char *short_name, uint32_t type_count, LLVMTypeRef *types,
                                   uint32_t count, LLVMValueRef *arguments) {
  char name[32];
  unsigned id = LLVMLookupIntrinsicID(name, (size_t)snprintf(name, sizeof name, "llvm.%s", short_name));
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(self->module, id, types, type_count);
  return LLVMBuildCall2(self->builder, LLVMGlobalGetValueType(callee), callee, arguments, count, "");
}

static LLVMValueRef multiply_high(const Emitter *self, LLVMValueRef *factors, bool is_signed) {
  LLVMTypeRef wide = LLVMInt128TypeInContext(self->context);
  for (int i = 0; i < 2; i++) factors[i] = LLVMBuildIntCast2(self->builder, factors[i], wide, is_signed, "");
  LLVMValueRef product = LLVMBuildMul(self->builder, factors[0], factors[1], "");
  return LLVMBuildTrunc(self->builder, LLVMBuildLShr(self->builder, product, LLVMConstInt(wide, 64, false), ""),
                        self->i64, "");
}

static LLVMValueRef emit_builtin(Emitter *self, const Node *node) {
  LLVMValueRef arguments[3] = {0};
  uint32_t count = node->input_count;
  for (uint32_t i = 0; i < count; i++) arguments[i] = input(self, i);
  if (strcmp(node->text + 1, "mulh") == 0) return multiply_high(self, arguments, node->text[0] == 's');
  // These ask whether their edge case may be poison.
  if (strcmp(node->text, "abs") == 0 || strcmp(node->text, "ctlz") == 0 || strcmp(node->text, "cttz") == 0)
    arguments[count++] = LLVMConstNull(self->i1);
  return call_intrinsic(self, node->text, 1, &self->types[node->type], count, arguments);
}

// The processor traps on MIN_VALUE / -1, where Java wraps.
static LLVMValueRef emit_division(const Emitter *self, IrOp op, LLVMValueRef a, LLVMValueRef b) {
  LLVMBuilderRef builder = self->builder;
  LLVMTypeRef type = LLVMTypeOf(a);
  LLVMValueRef negates = compare(self, LLVMIntEQ, b, LLVMConstAllOnes(type));
  LLVMValueRef divisor = LLVMBuildSelect(builder, negates, LLVMConstInt(type, 1, false), b, "");
  if (op == IR_REM) return LLVMBuildSRem(builder, a, divisor, "");
  return LLVMBuildSDiv(builder, LLVMBuildSelect(builder, negates, LLVMBuildNeg(builder, a, ""), a, ""), divisor, "");
}

static LLVMValueRef emit_binary(Emitter *self, const Node *node) {
  // From IR_ADD on. IR_NEG does not come here.
  static const LLVMOpcode INTEGER[] = {LLVMAdd, LLVMSub,  LLVMMul,  LLVMSDiv, LLVMSRem, LLVMSub,
                                       LLVMShl, LLVMAShr, LLVMLShr, LLVMAnd,  LLVMOr,   LLVMXor};
  static const LLVMOpcode FLOAT[] = {LLVMFAdd, LLVMFSub, LLVMFMul, LLVMFDiv, LLVMFRem};
  static_assert(COUNT_OF(INTEGER) == IR_XOR - IR_ADD + 1 && COUNT_OF(FLOAT) == IR_REM - IR_ADD + 1);
  LLVMValueRef a = input(self, 0);
  LLVMValueRef b = input(self, 1);
  bool is_float = node->type >= TYPE_F32;
  if (!is_float && (node->op == IR_DIV || node->op == IR_REM)) return emit_division(self, node->op, a, b);
  if (node->op >= IR_SHL && node->op <= IR_USHR) {
    b = LLVMBuildAnd(self->builder, b, int32(self, node->type == TYPE_I64 ? 63 : 31), "");
    b = LLVMBuildZExtOrBitCast(self->builder, b, LLVMTypeOf(a), "");
  }
  return LLVMBuildBinOp(self->builder, (is_float ? FLOAT : INTEGER)[node->op - IR_ADD], a, b, "");
}

static LLVMValueRef emit_conversion(Emitter *self, const Node *node) {
  LLVMValueRef value = input(self, 0);
  LLVMTypeRef type = self->types[node->type];
  bool to_float = node->type >= TYPE_F32;
  if (node->inputs[0]->type < TYPE_F32)
    return to_float ? LLVMBuildSIToFP(self->builder, value, type, "")
                    : LLVMBuildIntCast2(self->builder, value, type, true, "");
  if (to_float) return LLVMBuildFPCast(self->builder, value, type, "");
  return call_intrinsic(self, "fptosi.sat", 2, (LLVMTypeRef[]){type, LLVMTypeOf(value)}, 1, &value);
}

static LLVMValueRef emit_order(Emitter *self, const Node *node) {
  LLVMBuilderRef builder = self->builder;
  LLVMValueRef a = input(self, 0);
  LLVMValueRef b = input(self, 1);
  if (node->inputs[0]->type == TYPE_I64)
    return call_intrinsic(self, "scmp", 2, (LLVMTypeRef[]){self->i32, self->i64}, 2, (LLVMValueRef[]){a, b});
  LLVMValueRef less = LLVMBuildFCmp(builder, node->number < 0 ? LLVMRealULT : LLVMRealOLT, a, b, "");
  LLVMValueRef greater = LLVMBuildFCmp(builder, node->number < 0 ? LLVMRealOGT : LLVMRealUGT, a, b, "");
  return LLVMBuildSelect(builder, less, int32(self, -1), LLVMBuildZExt(builder, greater, self->i32, ""), "");
}

static LLVMValueRef emit_compare(Emitter *self, const Node *node) {
  static const LLVMIntPredicate PREDICATES[] = {LLVMIntEQ,  LLVMIntNE,  LLVMIntSLT, LLVMIntSGE,
                                                LLVMIntSGT, LLVMIntSLE, LLVMIntULT, LLVMIntUGE};
  // Of two floats, where NaN orders as less, and as greater.
  static const LLVMRealPredicate FLOAT_PREDICATES[][2] = {{LLVMRealOEQ, LLVMRealOEQ}, {LLVMRealUNE, LLVMRealUNE},
                                                          {LLVMRealULT, LLVMRealOLT}, {LLVMRealOGE, LLVMRealUGE},
                                                          {LLVMRealOGT, LLVMRealUGT}, {LLVMRealULE, LLVMRealOLE}};
  const Node *order = node->inputs[0];
  if (order->op != IR_ORDER || order->inputs[0]->type == TYPE_I64 || !ir_is_number(node->inputs[1], 0) ||
      node->number >= BELOW)
    return compare(self, PREDICATES[node->number], input(self, 0), input(self, 1));
  return LLVMBuildFCmp(self->builder, FLOAT_PREDICATES[node->number][order->number > 0],
                       value_of(self, order->inputs[0]), value_of(self, order->inputs[1]), "");
}

LLVMValueRef emit_arithmetic(Emitter *self, const Node *node) {
  LLVMBuilderRef builder = self->builder;
  switch (node->op) {
  case IR_NEG: return (node->type >= TYPE_F32 ? LLVMBuildFNeg : LLVMBuildNeg)(builder, input(self, 0), "");
  case IR_CONVERT: return emit_conversion(self, node);
  case IR_NARROW:
    if (node->kind == 'Z') return LLVMBuildAnd(builder, input(self, 0), int32(self, 1), "");
    return widen(self, LLVMBuildTrunc(builder, input(self, 0), storage_type(self, node->kind), ""), node->kind);
  case IR_BITCAST: return LLVMBuildBitCast(builder, input(self, 0), self->types[node->type], "");
  case IR_COMPARE: return emit_compare(self, node);
  case IR_ORDER: return emit_order(self, node);
  case IR_BUILTIN: return emit_builtin(self, node);
  default: return emit_binary(self, node);
  }
}
