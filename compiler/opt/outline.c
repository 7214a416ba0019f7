#include "compiler/opt/outline.h"

#include "compiler/ir/build.h"
#include "compiler/ir/flow.h"
#include "runtime/classfile/descriptor.h"

#include <stdlib.h>

static bool is_repeatable(const Block *block) {
  EACH_NODE (node, block)
    if (ir_effects(node) & ~FX_ALIASES && node->op != IR_PARAMETER && node->op != IR_PHI && node->op != IR_REFINE &&
        node->op != IR_GOTO && node->op != IR_IF)
      return false;
  return true;
}

// A parameter that nothing used is gone.
static uint32_t collect_parameters(Function *function, Node **parameters) {
  const Method *method = function->method;
  Cursor at = ir_after_phis(function, function->blocks.items[0]);
  uint32_t count = 0;
  if (!(method->access & ACC_STATIC)) parameters[count++] = IR_ADD_NODE(&at, IR_PARAMETER, TYPE_REF);
  EACH_PARAMETER (type, method->descriptor) {
    parameters[count] = IR_ADD_NODE(&at, IR_PARAMETER, ir_type_of_kind(*type));
    parameters[count]->number = count;
    count++;
  }
  return count;
}

// A receiver, or many arguments, would keep objects from being taken apart.
static bool is_worth_it(const Function *function) {
  const Method *method = function->method;
  return method->access & ACC_STATIC && method->code && !method->code->handler_count && method->argument_slots <= 4;
}

static void throw_anew(Function *function, Block *block) {
  Node *parameters[4];
  uint32_t count = collect_parameters(function, parameters);
  while (block->successors.count) ir_remove_edge(block, block->successors.items[0]);
  EACH_NODE (node, block) ir_remove(node);
  Cursor at = {.function = function, .block = block, .scope = function->scope};
  ir_add_call(&at, IR_CALL, function->method, count, parameters)->number = CALL_THROWS_ANEW;
  IR_ADD_NODE(&at, IR_UNREACHABLE, TYPE_VOID);
}

void outline_throws(Function *function) {
  if (!is_worth_it(function)) return;
  bool *ends_repeatable = must_allocate(function->block_count);
  bool changed = false;
  EACH_BLOCK (block, function->blocks) {
    bool starts_repeatable = true;
    EACH_BLOCK (from, block->predecessors) starts_repeatable &= ends_repeatable[from->id];
    ends_repeatable[block->id] = starts_repeatable && !block->exceptional && is_repeatable(block);
    if (!starts_repeatable || !block->exceptional || !block->predecessors.count) continue;
    throw_anew(function, block);
    changed = true;
  }
  free(ends_repeatable);
  if (changed) ir_tidy(function);
}
