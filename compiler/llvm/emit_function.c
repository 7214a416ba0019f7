// Emits a function's blocks, phis and control flow.
#include "compiler/ir/flow.h"
#include "compiler/llvm/emitter.h"
#include "compiler/llvm/extract.h"
#include "compiler/llvm/target.h"
#include "runtime/thread/thread.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static LLVMBasicBlockRef successor(const Emitter *self, const Node *node, uint32_t index) {
  return self->blocks[node->block->successors.items[index]->id].start;
}

static void annotate(const Emitter *self, LLVMValueRef instruction, const char *kind, LLVMMetadataRef metadata) {
  LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(self->context, kind, strlen(kind)),
                  LLVMMetadataAsValue(self->context, metadata));
}

// A loop that seldom runs is neither unrolled nor vectorised.
static void keep_loop_small(const Emitter *self, LLVMValueRef back_edge) {
  static const char NAME[] = "llvm.loop.disable_nonforced";
  LLVMMetadataRef name = LLVMMDStringInContext2(self->context, NAME, strlen(NAME));
  LLVMMetadataRef placeholder = LLVMTemporaryMDNode(self->context, NULL, 0);
  LLVMMetadataRef loop = LLVMMDNodeInContext2(
      self->context, (LLVMMetadataRef[]){placeholder, LLVMMDNodeInContext2(self->context, &name, 1)}, 2);
  LLVMMetadataReplaceAllUsesWith(placeholder, loop);
  annotate(self, back_edge, "llvm.loop", loop);
}

static void emit_goto(const Emitter *self, const Node *node) {
  LLVMValueRef branch = LLVMBuildBr(self->builder, successor(self, node, 0));
  const Block *target = node->block->successors.items[0];
  if (ir_dominates(target, node->block) && (target->is_fallback || target->exceptional)) keep_loop_small(self, branch);
}

// The successor of a branch's nth target, as LLVM counts them.
static uint32_t way(const Node *branch, uint32_t n) {
  return branch->op == IR_IF || n == 0 ? n : branch->cases[n - 1].successor;
}

// Where nothing is known, LLVM's own guesses are better than even odds.
static void weigh(const Emitter *self, LLVMValueRef branch, const Node *node) {
  const Block *from = node->block;
  if (!ir_edge_odds(from, from->successors.items[0])) return;
  uint32_t count = node->op == IR_IF ? 2 : (uint32_t)node->number + 1;
  uint32_t *cases_to = must_allocate(from->successors.count * sizeof *cases_to);
  LLVMMetadataRef *items = must_allocate((count + 1) * sizeof *items);
  for (uint32_t i = 0; i < count; i++) cases_to[way(node, i)]++;
  items[0] = LLVMMDStringInContext2(self->context, "branch_weights", strlen("branch_weights"));
  for (uint32_t i = 0; i < count; i++)
    items[i + 1] = LLVMValueAsMetadata(
        int32(self, 1 + ir_edge_odds(from, from->successors.items[way(node, i)]) / cases_to[way(node, i)]));
  annotate(self, branch, "prof", LLVMMDNodeInContext2(self->context, items, count + 1));
  free(items);
  free(cases_to);
}

static void emit_if(Emitter *self, const Node *node) {
  LLVMValueRef value = input(self, 0);
  LLVMValueRef condition = LLVMIsAZExtInst(value) && LLVMTypeOf(LLVMGetOperand(value, 0)) == self->i1
                               ? LLVMGetOperand(value, 0)
                               : compare(self, LLVMIntNE, value, int32(self, 0));
  LLVMValueRef branch = LLVMBuildCondBr(self->builder, condition, successor(self, node, 0), successor(self, node, 1));
  weigh(self, branch, node);
}

static void emit_switch(Emitter *self, const Node *node) {
  LLVMValueRef branch =
      LLVMBuildSwitch(self->builder, input(self, 0), successor(self, node, 0), (unsigned)node->number);
  for (const SwitchCase *entry = node->cases; entry < node->cases + node->number; entry++)
    LLVMAddCase(branch, int32(self, entry->key), successor(self, node, entry->successor));
  weigh(self, branch, node);
}

static void set_exception(const Emitter *self, LLVMValueRef exception) {
  LLVMSetVolatile(LLVMBuildStore(self->builder, exception, thread_field(self, offsetof(Thread, exception))), true);
}

static void emit_throw(Emitter *self, const Node *node) {
  if (!node->block->handler) {
    CALL_NAMED(self, "compiled_throw", self->types[TYPE_VOID], CALL_NO_RETURN, input(self, 0));
    return;
  }
  set_exception(self, input(self, 0));
  LLVMBuildBr(self->builder, self->blocks[node->block->handler->id].start);
}

static LLVMValueRef emit_catch(const Emitter *self) {
  LLVMValueRef exception =
      LLVMBuildLoad2(self->builder, self->types[TYPE_REF], thread_field(self, offsetof(Thread, exception)), "");
  LLVMSetVolatile(exception, true);
  set_exception(self, LLVMConstNull(self->types[TYPE_REF]));
  return exception;
}

static LLVMValueRef emit_count(Emitter *self, const Node *node) {
  LLVMValueRef word = byte_offset(self, symbol_address(self, node->symbol, NULL),
                                  int64(self, node->number * (int64_t)sizeof(uint64_t)));
  if (node->op == IR_COUNT_RECEIVER)
    return CALL_NAMED(self, "compiled_count_receiver", self->types[TYPE_VOID], CALL_LEAF, word, input(self, 0));
  return LLVMBuildStore(
      self->builder,
      LLVMBuildAdd(self->builder, LLVMBuildLoad2(self->builder, self->i64, word, ""), int64(self, 1), ""), word);
}

static LLVMValueRef variable(Emitter *self, const Node *node, IrType type) {
  LLVMValueRef *slot = &self->variables[node->number];
  if (*slot) return *slot;
  LLVMBasicBlockRef current = LLVMGetInsertBlock(self->builder);
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(self->function);
  LLVMPositionBuilder(self->builder, entry, LLVMGetFirstInstruction(entry));
  *slot = LLVMBuildAlloca(self->builder, self->types[type], "");
  LLVMPositionBuilderAtEnd(self->builder, current);
  return *slot;
}

static LLVMValueRef store_local(const Emitter *self, uint32_t word, LLVMValueRef value) {
  LLVMValueRef slot = byte_offset(self, self->locals, int64(self, word * (int64_t)sizeof(Value)));
  LLVMValueRef store = LLVMBuildStore(self->builder, value, slot);
  LLVMSetVolatile(store, true);
  return store;
}

// A stack map, ahead of all calls, tells where the copies are. The references among them become roots of every call.
static void reserve_locals(Emitter *self, uint32_t count) {
  static const char STACK_MAP[] = "llvm.experimental.stackmap";
  LLVMBasicBlockRef current = LLVMGetInsertBlock(self->builder), entry = LLVMGetEntryBasicBlock(self->function);
  LLVMPositionBuilder(self->builder, entry, LLVMGetFirstInstruction(entry));
  self->locals = LLVMBuildAlloca(self->builder, LLVMArrayType2(self->i64, 2 * (uint64_t)count), "");
  for (uint32_t word = 0; word < 2 * count; word++) store_local(self, word, int64(self, 0));
  LLVMValueRef map =
      LLVMGetIntrinsicDeclaration(self->module, LLVMLookupIntrinsicID(STACK_MAP, strlen(STACK_MAP)), NULL, 0);
  LLVMValueRef arguments[] = {int64(self, LOCALS_RECORD), int32(self, 0), self->locals, int32(self, count)};
  LLVMBuildCall2(self->builder, LLVMGlobalGetValueType(map), map, arguments, COUNT_OF(arguments), "");
  LLVMPositionBuilderAtEnd(self->builder, current);
}

static LLVMValueRef show_local(Emitter *self, const Node *node) {
  uint32_t count = (uint32_t)(node->number >> 16), index = (uint16_t)node->number;
  if (!self->locals) reserve_locals(self, count);
  return store_local(self, node->inputs[0]->type == TYPE_REF ? index : count + index, input(self, 0));
}

static LLVMValueRef emit_node(Emitter *self, const Node *node) {
  LLVMBuilderRef builder = self->builder;
  switch (node->op) {
  case IR_PARAMETER: return LLVMGetParam(self->function, (unsigned)node->number);
  case IR_PHI: return LLVMBuildPhi(builder, self->types[node->type], "");
  case IR_REFINE: return input(self, 0);
  case IR_ADD ... IR_BUILTIN: return emit_arithmetic(self, node);
  case IR_NULL_CHECK ... IR_NEW_ARRAY:
  case IR_CLASS_OF ... IR_INSTANCE_OF: return emit_type_operation(self, node);
  case IR_LOAD_FIELD ... IR_ARRAY_COPY:
  case IR_PUBLISH ... IR_FENCE:
  case IR_CURRENT_THREAD: return emit_memory_access(self, node);
  case IR_GET_VARIABLE: return LLVMBuildLoad2(builder, self->types[node->type], variable(self, node, node->type), "");
  case IR_SET_VARIABLE: return LLVMBuildStore(builder, input(self, 0), variable(self, node, node->inputs[0]->type));
  case IR_COUNT:
  case IR_COUNT_RECEIVER: return emit_count(self, node);
  case IR_SHOW_LOCAL: return show_local(self, node);
  case IR_CATCH: return emit_catch(self);
  case IR_GOTO:
  case IR_TRY: emit_goto(self, node); return NULL;
  case IR_IF: emit_if(self, node); return NULL;
  case IR_SWITCH: emit_switch(self, node); return NULL;
  case IR_RETURN: return node->input_count ? LLVMBuildRet(builder, input(self, 0)) : LLVMBuildRetVoid(builder);
  case IR_UNREACHABLE: return LLVMBuildUnreachable(builder);
  case IR_THROW: emit_throw(self, node); return NULL;
  default: return emit_call(self, node);
  }
}

static void emit_block(Emitter *self, const Block *block) {
  LLVMPositionBuilderAtEnd(self->builder, self->blocks[block->id].start);
  EACH_NODE (node, block) {
    self->node = node;
    LLVMValueRef value = emit_node(self, node);
    if (node->type == TYPE_I32 && LLVMTypeOf(value) == self->i1)
      value = LLVMBuildZExt(self->builder, value, self->i32, "");
    self->values[node->id] = value;
  }
  self->blocks[block->id].end = LLVMGetInsertBlock(self->builder);
}

static void complete_phis(Emitter *self, const Block *block) {
  for (const Node *phi = block->first; phi->op == IR_PHI; phi = phi->next)
    for (uint32_t i = 0; i < phi->input_count; i++)
      LLVMAddIncoming(self->values[phi->id], (LLVMValueRef[]){value_of(self, phi->inputs[i])},
                      &self->blocks[block->predecessors.items[i]->id].end, 1);
}

// A comdat gives the function, its jump tables and its handler table sections of their own.
static void declare_function(Emitter *self, const Function *function, uint32_t index) {
  char name[16];
  snprintf(name, sizeof name, "f%u", index);
  self->function = LLVMAddFunction(self->module, name, method_type(self, function->method));
  LLVMSetComdat(self->function, LLVMGetOrInsertComdat(self->module, name));
  LLVMSetFunctionCallConv(self->function, build_target->java_convention);
  LLVMSetGC(self->function, "statepoint-example");
  add_text_attribute(self, self->function, "frame-pointer", "non-leaf");
  add_text_attribute(self, self->function, "disable-tail-calls", "true");
  add_text_attribute(self, self->function, "no-realign-stack", "");
  add_text_attribute(self, self->function, "tune-cpu", target_cpu.tuning);
  if (self->effort == EFFORT_SIZE) add_attribute(self, self->function, LLVMAttributeFunctionIndex, "optsize", 0);
}

void emit_function(Emitter *self, const Function *function, uint32_t index) {
  declare_function(self, function, index);
  self->values = must_allocate((function->node_count + function->variable_count) * sizeof *self->values);
  self->locals = NULL;
  self->variables = self->values + function->node_count;
  self->blocks = must_allocate(function->block_count * sizeof *self->blocks);
  EACH_BLOCK (block, function->blocks) self->blocks[block->id].start = block_new(self);
  EACH_BLOCK (block, function->blocks) emit_block(self, block);
  EACH_BLOCK (block, function->blocks) complete_phis(self, block);
  free(self->values);
  free(self->blocks);
}
