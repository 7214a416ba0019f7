#include "compiler/llvm/wide.h"

#include "compiler/llvm/target.h"

#include <stdlib.h>
#include <string.h>

static const char CPU_ATTRIBUTE[] = "target-cpu";

static bool is_fused_multiply(const Node *node) { return node->op == IR_BUILTIN && strcmp(node->text, "fma") == 0; }

// An innermost loop that works on primitive elements, and does nothing that stops vectorisation. Or an `fma`, which
// is otherwise a call.
static bool is_promising(const Function *function) {
  enum { HAS_ELEMENTS = 1, IS_BLOCKED = 2 };
  uint8_t *findings = must_allocate(function->block_count);
  bool promising = false;
  EACH_BLOCK (block, function->blocks) {
    EACH_NODE (node, block) {
      promising |= is_fused_multiply(node);
      if (!block->loop || !block->loop->is_innermost || block->loop->header->is_fallback) continue;
      bool is_element = node->op == IR_LOAD_ELEMENT || node->op == IR_STORE_ELEMENT;
      uint8_t *finding = &findings[block->loop->header->id];
      if (is_element && node->kind != 'L') *finding |= HAS_ELEMENTS;
      if ((is_element && node->kind == 'L') || node->op == IR_POLL || node->op == IR_NEW ||
          ir_effects(node) & FX_CLOBBERS)
        *finding |= IS_BLOCKED;
    }
  }
  promising |= memchr(findings, HAS_ELEMENTS, function->block_count) != NULL;
  free(findings);
  return promising;
}

void wide_version_add(Emitter *self, const Function *function, uint32_t number) {
  if (!is_promising(function)) return;
  emit_function(self, function, number);
  add_text_attribute(self, self->function, CPU_ATTRIBUTE, target_cpu.wide_name);
}

// A vectorised loop leaves a load or store of a vector behind.
static bool gains(LLVMValueRef function) {
  unsigned fma = LLVMLookupIntrinsicID("llvm.fma", strlen("llvm.fma"));
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
    for (LLVMValueRef value = LLVMGetFirstInstruction(block); value; value = LLVMGetNextInstruction(value)) {
      LLVMValueRef moved = LLVMIsAStoreInst(value) ? LLVMGetOperand(value, 0) : LLVMIsALoadInst(value);
      if (moved && LLVMGetTypeKind(LLVMTypeOf(moved)) == LLVMVectorTypeKind && LLVMGetVectorSize(LLVMTypeOf(moved)) > 2)
        return true;
      if (LLVMIsAIntrinsicInst(value) && LLVMGetIntrinsicID(LLVMGetCalledValue(value)) == fma) return true;
    }
  }
  return false;
}

void wide_versions_prune(LLVMModuleRef module) {
  for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
    next = LLVMGetNextFunction(function);
    bool is_wide =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, CPU_ATTRIBUTE, strlen(CPU_ATTRIBUTE));
    if (is_wide && !gains(function)) LLVMDeleteFunction(function);
  }
}
