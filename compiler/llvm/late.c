// Fills in late_bodies.ll, and narrows references.
#include "compiler/llvm/late.h"

#include "compiler/driver/files.h"
#include "compiler/llvm/target.h"
#include "runtime/base/buffer.h"
#include "runtime/thread/thread.h"
#include "runtime/vm/compiled_calls.h"

#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <stdio.h>

static const char TEMPLATE[] = {
#embed "late_bodies.ll" suffix(, 0)
};

#define NAMED(constant) {"{" #constant "}", constant}

static const struct {
  const char *word;
  size_t value;
} CONSTANTS[] = {
    NAMED(REF_SHIFT),
    NAMED(CARD_SHIFT),
    NAMED(CARD_TABLE_ADDRESS),
    NAMED(CARD_DIRTY),
    NAMED(THREAD_SPACE),
    NAMED(ARRAY_LENGTH_OFFSET),
    NAMED(STATUS_LOCK_MASK),
    NAMED(STATUS_UNLOCKED),
    NAMED(STATUS_THIN),
    NAMED(STATUS_AGE_MASK),
    NAMED(LOCK_STACK_SIZE),
    {"{OBJECT_STATUS}", offsetof(Object, status)},
    {"{CLASS_MIRROR}", offsetof(Class, mirror)},
    {"{POLL_REQUESTED}", offsetof(Thread, poll_requested)},
    {"{ALLOCATION_TOP}", offsetof(Thread, allocation_top)},
    {"{ALLOCATION_END}", offsetof(Thread, allocation_end)},
    {"{LOCK_COUNT}", offsetof(Thread, lock_count)},
    {"{BIAS}", offsetof(Thread, bias)},
    {"{BIAS_COUNTDOWN}", offsetof(Thread, bias_countdown)},
    {"{BIAS_RACED}", offsetof(Thread, bias_raced)},
    {"{LOCK_STACK}", offsetof(Thread, lock_stack)},
};

// Appends what the start of the text stands for on the target, and returns the rest.
static const char *append_next(Buffer *out, const char *text) {
  for (size_t i = 0; *text == '{' && i < COUNT_OF(CONSTANTS); i++) {
    if (strncmp(text, CONSTANTS[i].word, strlen(CONSTANTS[i].word)) != 0) continue;
    char digits[24];
    buffer_append(out, digits, (size_t)snprintf(digits, sizeof digits, "%zu", CONSTANTS[i].value));
    return text + strlen(CONSTANTS[i].word);
  }
  const char *rest = text_after(text, "preserve_nonecc");
  if (rest && build_target->java_convention == CONVENTION_C) return rest;
  buffer_append(out, text, 1);
  return text + 1;
}

const char *late_bodies(void) {
  static Buffer text;
  if (text.data) return (const char *)text.data;
  for (const char *rest = TEMPLATE; *rest;) rest = append_next(&text, rest);
  buffer_append(&text, "", 1);
  return (const char *)text.data;
}

void late_link_bodies(const Emitter *self) {
  const char *text = late_bodies();
  LLVMMemoryBufferRef source = LLVMCreateMemoryBufferWithMemoryRange(text, strlen(text), "late_bodies.ll", true);
  LLVMModuleRef bodies = NULL;
  char *error = NULL;
  if (LLVMParseIRInContext2(self->context, source, &bodies, &error)) fatal("%s", error);
  LLVMDisposeMemoryBuffer(source);
  LLVMSetDataLayout(bodies, LLVMGetDataLayoutStr(self->module));
  if (LLVMLinkModules2(self->module, bodies)) fatal("cannot link the late bodies");
}

typedef struct {
  const Emitter *emitter;
  unsigned fresh_kind, alias_kind;
} Narrower;

static LLVMValueRef shifted_address(const Emitter *self, LLVMValueRef pointer, int shift) {
  return LLVMBuildLShr(self->builder, LLVMBuildPtrToInt(self->builder, pointer, self->i64, ""), int64(self, shift), "");
}

// A use of the allocation itself, and not of a relocated copy, has no safepoint before it.
static bool is_in_fresh_object(const Narrower *narrower, LLVMValueRef slot) {
  if (!LLVMIsAGetElementPtrInst(slot) || LLVMGetNumOperands(slot) != 2 ||
      LLVMGetGEPSourceElementType(slot) != narrower->emitter->i8)
    return false;
  LLVMValueRef object = LLVMGetOperand(slot, 0);
  LLVMValueRef offset = LLVMGetOperand(slot, 1);
  return LLVMIsAPHINode(object) && LLVMGetMetadata(object, narrower->fresh_kind) && LLVMIsAConstantInt(offset) &&
         LLVMConstIntGetZExtValue(offset) < FRESH_BYTES;
}

static LLVMValueRef narrow_store(const Narrower *narrower, LLVMValueRef value, LLVMValueRef slot) {
  const Emitter *self = narrower->emitter;
  LLVMValueRef store = LLVMBuildStore(
      self->builder, LLVMBuildTrunc(self->builder, shifted_address(self, value, REF_SHIFT), self->i32, ""), slot);
  // A constant is null or in the image, which is never collected.
  if (LLVMIsAConstant(value) || is_in_fresh_object(narrower, slot)) return store;
  LLVMValueRef table = LLVMConstIntToPtr(int64(self, CARD_TABLE_ADDRESS), self->pointer);
  LLVMValueRef card =
      LLVMBuildGEP2(self->builder, self->i8, table, (LLVMValueRef[]){shifted_address(self, slot, CARD_SHIFT)}, 1, "");
  LLVMBuildStore(self->builder, LLVMConstInt(self->i8, CARD_DIRTY, false), card);
  return store;
}

static void narrow_access(const Narrower *narrower, LLVMValueRef access) {
  const Emitter *self = narrower->emitter;
  bool is_load = LLVMIsALoadInst(access);
  LLVMValueRef slot = LLVMGetOperand(access, is_load ? 0 : 1);
  LLVMValueRef value = is_load ? access : LLVMGetOperand(access, 0);
  if (LLVMGetPointerAddressSpace(LLVMTypeOf(slot)) != HEAP_SPACE) return;
  // Alias classes would let the code generator move a load of a header past a statepoint, or a store past a fence.
  LLVMSetMetadata(access, narrower->alias_kind, NULL);
  // The code generator never repeats a plain load, and can fold it into its use.
  if (is_load && LLVMGetOrdering(access) == LLVMAtomicOrderingUnordered)
    LLVMSetOrdering(access, LLVMAtomicOrderingNotAtomic);
  if (LLVMTypeOf(value) != self->types[TYPE_REF]) return;
  LLVMPositionBuilderBefore(self->builder, access);
  LLVMValueRef narrow =
      is_load ? LLVMBuildLoad2(self->builder, self->i32, slot, "") : narrow_store(narrower, value, slot);
  LLVMSetOrdering(narrow, LLVMGetOrdering(access));
  if (is_load) {
    LLVMValueRef address = LLVMBuildNUWMul(self->builder, LLVMBuildZExt(self->builder, narrow, self->i64, ""),
                                           int64(self, 1 << REF_SHIFT), "");
    LLVMReplaceAllUsesWith(access, LLVMBuildIntToPtr(self->builder, address, self->types[TYPE_REF], ""));
  }
  LLVMInstructionEraseFromParent(access);
}

void late_narrow_references(const Emitter *self) {
  Narrower narrower = {self, LLVMGetMDKindIDInContext(self->context, "fresh", 5),
                       LLVMGetMDKindIDInContext(self->context, "tbaa", 4)};
  for (LLVMValueRef function = LLVMGetFirstFunction(self->module); function; function = LLVMGetNextFunction(function)) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
      for (LLVMValueRef instruction = LLVMGetFirstInstruction(block), next; instruction; instruction = next) {
        next = LLVMGetNextInstruction(instruction);
        if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) narrow_access(&narrower, instruction);
      }
    }
  }
}
