// Emits calls of methods, natives and the runtime.
#include "compiler/llvm/emitter.h"
#include "compiler/llvm/target.h"
#include "runtime/class/native.h"
#include "runtime/classfile/descriptor.h"

#include <stdlib.h>
#include <string.h>

static LLVMValueRef vtable_entry(Emitter *self, LLVMValueRef class, LLVMValueRef slot) {
  LLVMValueRef scaled = LLVMBuildNUWMul(self->builder, slot, int64(self, sizeof(LowAddress)), "");
  LLVMValueRef code = load_metadata(self, self->i32, class,
                                    LLVMBuildNUWAdd(self->builder, scaled, int64(self, offsetof(Class, vtable)), ""));
  return LLVMBuildIntToPtr(self->builder, code, self->pointer, "");
}

static LLVMValueRef runtime_global(const Emitter *self, const char *name) {
  LLVMValueRef global = LLVMGetNamedGlobal(self->module, name);
  if (!global) LLVMSetVisibility(global = LLVMAddGlobal(self->module, self->pointer, name), LLVMHiddenVisibility);
  return global;
}

// The verifier lets any object pass for an interface. One that lacks it goes, by the same call, to a function that
// throws.
static LLVMValueRef interface_target(Emitter *self, const Node *node, LLVMValueRef class) {
  LLVMValueRef interface = symbol_number(self, node->symbol->parent);
  LLVMValueRef entry = itable_entry(self, class, interface);
  LLVMBasicBlockRef from[] = {LLVMGetInsertBlock(self->builder), NULL};
  LLVMBasicBlockRef done = block_new(self);
  continue_if(self,
              compare(self, LLVMIntEQ,
                      load_metadata(self, self->i32, entry, int64(self, offsetof(ItableEntry, interface))), interface),
              done, true);
  LLVMValueRef slots = load_metadata(self, self->i32, entry, int64(self, offsetof(ItableEntry, slots)));
  LLVMValueRef slot =
      load_metadata(self, self->i16, slots, int64(self, node->method->slot * (int64_t)sizeof(uint16_t)));
  LLVMValueRef targets[] = {runtime_global(self, "compiled_throw_not_implemented"),
                            vtable_entry(self, class, LLVMBuildZExt(self->builder, slot, self->i64, ""))};
  from[1] = LLVMGetInsertBlock(self->builder);
  LLVMBuildBr(self->builder, done);
  LLVMMoveBasicBlockAfter(done, from[1]);
  LLVMPositionBuilderAtEnd(self->builder, done);
  LLVMValueRef target = LLVMBuildPhi(self->builder, self->pointer, "");
  LLVMAddIncoming(target, targets, from, 2);
  return target;
}

static bool has_floating_argument(const Node *node) {
  for (uint32_t i = 0; i < node->input_count; i++)
    if (node->inputs[i]->type == TYPE_F32 || node->inputs[i]->type == TYPE_F64) return true;
  return false;
}

// `arguments` has room for one more.
static LLVMValueRef call_c(Emitter *self, const Node *node, LLVMValueRef function, unsigned flags,
                           LLVMValueRef *arguments) {
  char kind = node->method->result_kind;
  uint32_t count = node->input_count;
  if (build_target->floats_as_integers && has_floating_argument(node)) flags |= CALL_FLOATING;
  if (build_target->floats_as_integers && (kind == 'F' || kind == 'D')) {
    if (count >= build_target->java_integers) fatal("%s has too many parameters", node->method->name);
    memmove(arguments + 1, arguments, count++ * sizeof *arguments);
    arguments[0] = function;
    function = runtime_global(self, "arch_call_for_floating");
  }
  return call_value(self, function, storage_type(self, kind), flags, count, arguments);
}

// C leaves the bits beyond a narrow result undefined.
static LLVMValueRef call_native(Emitter *self, const Node *node, LLVMValueRef *arguments) {
  const NativeBinding *binding = node->method->binding;
  Arena arena = {0};
  LLVMValueRef global = runtime_global(self, arena_format(&arena, NATIVE_SYMBOL_PREFIX "%s.%s%s", binding->class_name,
                                                          binding->name, binding->descriptor));
  arena_free(&arena);
  char kind = node->method->result_kind;
  LLVMValueRef result = call_c(self, node, LLVMBuildLoad2(self->builder, self->pointer, global, ""),
                               binding->flags & NATIVE_LEAF ? CALL_LEAF : CALL_NATIVE, arguments);
  if (kind == 'L' && build_target->store_fence && !(binding->flags & NATIVE_LEAF)) // The native may have made it.
    CALL_NAMED(self, "publish", self->types[TYPE_VOID], CALL_LEAF | CALL_LATE | CALL_NO_HEAP, result);
  return kind == 'Z' ? LLVMBuildIsNotNull(self->builder, result, "") : widen(self, result, kind);
}

static LLVMValueRef call_with(Emitter *self, const Node *node, LLVMValueRef *arguments) {
  LLVMTypeRef result = self->types[node->type];
  LLVMValueRef callee = NULL;
  if (node->op == IR_CALL_NATIVE) return call_native(self, node, arguments);
  if (node->op == IR_CALL_RUNTIME) return call_named(self, node->text, result, 0, node->input_count, arguments);
  if (node->op == IR_CALL) {
    callee = symbol_address(self, node->symbol, method_type(self, node->method));
  } else if (node->op == IR_CALL_BRIDGE) {
    callee = symbol_address(self, node->symbol, call_type(result, node->input_count, arguments));
  } else {
    LLVMValueRef class = load_header(self, arguments[0], offsetof(Object, class));
    callee = node->op == IR_CALL_VIRTUAL ? vtable_entry(self, class, int64(self, node->method->slot))
                                         : interface_target(self, node, class);
  }
  return call_value(self, callee, result, 0, node->input_count, arguments);
}

LLVMValueRef emit_call(Emitter *self, const Node *node) {
  LLVMTypeRef nothing = self->types[TYPE_VOID];
  if (node->op == IR_POLL) return CALL_NAMED(self, "poll", nothing, CALL_LATE | CALL_NO_HEAP | CALL_NO_THROW);
  if (node->op == IR_MONITOR_ENTER || node->op == IR_MONITOR_EXIT) {
    static const char *const NAMES[][2] = {{"compiled_monitor_exit", "compiled_monitor_enter"}, {"unlock", "lock"}};
    bool is_inline = self->effort > EFFORT_PLAIN && !node->block->exceptional;
    return CALL_NAMED(self, NAMES[is_inline][node->op == IR_MONITOR_ENTER], nothing, is_inline ? CALL_LATE : 0,
                      input(self, 0));
  }
  LLVMValueRef *arguments = must_allocate((node->input_count + 1) * sizeof *arguments);
  for (uint32_t i = 0; i < node->input_count; i++) arguments[i] = input(self, i);
  LLVMValueRef result = call_with(self, node, arguments);
  free(arguments);
  return result;
}
