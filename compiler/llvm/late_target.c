// Gives the IR, which is written as for x86-64, what the other CPUs need. It runs once calls have become statepoints.
#include "compiler/llvm/late.h"
#include "compiler/llvm/target.h"

#include <llvm-c/Target.h>
#include <string.h>

typedef struct {
  const Emitter *emitter;
  unsigned statepoint_id;
  LLVMValueRef thread; // If it has been loaded since the last call: a virtual thread can move in a call.
} Adapter;

static LLVMValueRef call_assembly(const Emitter *self, LLVMTypeRef result, const char *text, const char *constraints) {
  LLVMTypeRef type = LLVMFunctionType(result, NULL, 0, false);
  LLVMValueRef assembly = LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints), true, false,
                                           LLVMInlineAsmDialectATT, false);
  LLVMValueRef call = LLVMBuildCall2(self->builder, type, assembly, NULL, 0, "");
  add_attribute(self, call, LLVMAttributeFunctionIndex, "nounwind", 0);
  return call;
}

// An address in THREAD_SPACE is an offset into the Thread.
static void adapt_address(Adapter *adapter, LLVMValueRef access, unsigned operand) {
  const Emitter *self = adapter->emitter;
  LLVMValueRef address = LLVMGetOperand(access, operand);
  if (LLVMGetPointerAddressSpace(LLVMTypeOf(address)) != THREAD_SPACE) return;
  LLVMPositionBuilderBefore(self->builder, access);
  if (!adapter->thread) adapter->thread = call_assembly(self, self->pointer, build_target->load_thread, "=r");
  LLVMSetOperand(access, operand,
                 byte_offset(self, adapter->thread, LLVMBuildPtrToInt(self->builder, address, self->i64, "")));
}

// Separate bytes would tear a value that is aligned after all. Linux completes the accesses that are not.
static void keep_whole(const Emitter *self, LLVMValueRef access, LLVMValueRef value) {
  unsigned size = (unsigned)LLVMStoreSizeOfType(LLVMGetModuleDataLayout(self->module), LLVMTypeOf(value));
  bool is_word = size <= sizeof(uint64_t) && !(size & (size - 1));
  if (is_word && LLVMGetAlignment(access) < size) LLVMSetAlignment(access, size);
}

static void adapt_access(Adapter *adapter, LLVMValueRef access) {
  bool is_load = LLVMIsALoadInst(access);
  adapt_address(adapter, access, is_load ? 0 : 1);
  if (build_target->splits_unaligned)
    keep_whole(adapter->emitter, access, is_load ? access : LLVMGetOperand(access, 0));
}

static void adapt_call(Adapter *adapter, LLVMValueRef call) {
  enum { STATEPOINT_COUNT_AT = 3, STATEPOINT_ARGUMENTS_AT = 5 };
  LLVMValueRef callee = LLVMGetCalledValue(call);
  unsigned intrinsic = LLVMIsAFunction(callee) ? LLVMGetIntrinsicID(callee) : 0;
  unsigned first = 0;
  unsigned count = intrinsic ? 0 : LLVMGetNumArgOperands(call);
  if (intrinsic == adapter->statepoint_id) {
    adapter->thread = NULL;
    first = STATEPOINT_ARGUMENTS_AT;
    count = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(call, STATEPOINT_COUNT_AT));
  }
  for (unsigned i = first; build_target->extends_ints && i < first + count; i++)
    if (LLVMTypeOf(LLVMGetOperand(call, i)) == adapter->emitter->i32)
      add_attribute(adapter->emitter, call, i + 1, "signext", 0);
}

// Only the late bodies have release fences, and they order a new object's stores before the one that publishes it.
static void adapt_fence(const Emitter *self, LLVMValueRef fence) {
  if (LLVMGetOrdering(fence) != LLVMAtomicOrderingRelease) return;
  LLVMPositionBuilderBefore(self->builder, fence);
  call_assembly(self, self->types[TYPE_VOID], build_target->store_fence, "~{memory}");
  LLVMInstructionEraseFromParent(fence);
}

static bool follows_only(LLVMBasicBlockRef block, LLVMBasicBlockRef previous) {
  LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
  return use && !LLVMGetNextUse(use) && LLVMGetInstructionParent(LLVMGetUser(use)) == previous;
}

static void adapt_block(Adapter *adapter, LLVMBasicBlockRef block) {
  if (!follows_only(block, LLVMGetPreviousBasicBlock(block))) adapter->thread = NULL;
  for (LLVMValueRef instruction = LLVMGetFirstInstruction(block), next; instruction; instruction = next) {
    next = LLVMGetNextInstruction(instruction);
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
    case LLVMStore: adapt_access(adapter, instruction); break;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: adapt_address(adapter, instruction, 0); break;
    case LLVMCall:
    case LLVMInvoke: adapt_call(adapter, instruction); break;
    case LLVMFence: adapt_fence(adapter->emitter, instruction); break;
    default: break;
    }
  }
}

void late_adapt_to_target(const Emitter *self) {
  static const char STATEPOINT[] = "llvm.experimental.gc.statepoint";
  if (!build_target->load_thread) return;
  Adapter adapter = {self, LLVMLookupIntrinsicID(STATEPOINT, strlen(STATEPOINT)), NULL};
  for (LLVMValueRef function = LLVMGetFirstFunction(self->module); function; function = LLVMGetNextFunction(function))
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
      adapt_block(&adapter, block);
}
