// Moves lengths, loads and arithmetic out of loops. LLVM cannot: it does not know when a load is safe.
// A null check moves only from the start of the loop's header, where the first iteration would make it anyway.
#include "compiler/ir/facts.h"
#include "compiler/opt/fold.h"
#include "compiler/opt/loops.h"
#include "compiler/opt/passes.h"

#include <stdlib.h>

static const float LEAST_SHARE = 0.2F;

typedef struct {
  Function *function;
  Loop *loop;
  Block *preheader;
  bool clobbers;
  VECTOR(const Field *) stored;
  bool changed;
} Hoister;

// A copy of primitives changes no field.
static bool clobbers_fields(const Node *node) {
  return ir_effects(node) & FX_CLOBBERS && !(node->op == IR_ARRAY_COPY && node->kind);
}

static void find_effects(Hoister *self) {
  EACH_BLOCK (block, self->function->blocks) {
    if (!loop_contains(self->loop, block)) continue;
    EACH_NODE (node, block) {
      self->clobbers |= clobbers_fields(node);
      if (node->op == IR_STORE_FIELD) VECTOR_PUSH(&self->stored, node->field);
    }
  }
}

static bool is_instance(const Node *value, const Class *class) {
  return value->facts.non_null && facts_instance_of(value->facts, class) == ALWAYS;
}

static bool can_load_before(const Hoister *self, const Node *load, const Node *holder) {
  if (self->clobbers || load->number == ORDER_VOLATILE) return false;
  VECTOR_EACH (field, &self->stored)
    if (*field == load->field) return false;
  return load->field->access & ACC_STATIC || is_instance(holder, load->field->owner);
}

static bool is_first_effect(const Hoister *self, const Node *check) {
  if (check->block != self->loop->header) return false;
  for (const Node *node = check->previous; node; node = node->previous)
    if (node->op != IR_POLL && ir_effects(node) & (FX_KEEP | FX_THROWS)) return false;
  // Its handler's `try` dominates the header, so it dominates the preheader too.
  return !self->preheader->handler || self->preheader->handler == check->block->handler;
}

static bool can_hoist(const Hoister *self, const Node *node) {
  EACH_INPUT (input, node)
    if (!invariant_alias(self->loop, *input)) return false;
  const Node *first = node->input_count ? invariant_alias(self->loop, node->inputs[0]) : node;
  switch (node->op) {
  case IR_DIV:
  case IR_REM: return node->type >= TYPE_F32;
  case IR_NULL_CHECK: return is_first_effect(self, node) && first == ir_current(node->inputs[0]);
  case IR_LOAD_FIELD: return can_load_before(self, node, first);
  case IR_LENGTH:
  case IR_LENGTH_OR_ZERO: return first->facts.class && class_is_array(first->facts.class);
  case IR_CLASS_OF: return first->facts.non_null;
  case IR_SELECTS: return false;
  default: return ir_effects(node) == FX_NONE;
  }
}

static void hoist(Hoister *self, Node *node) {
  if (node->op == IR_NULL_CHECK) self->preheader->handler = node->block->handler;
  EACH_INPUT (input, node) *input = invariant_alias(self->loop, *input);
  if (node->op == IR_LENGTH && !node->inputs[0]->facts.non_null) node->op = IR_LENGTH_OR_ZERO;
  Cursor at = ir_before(self->function, self->preheader->last);
  ir_remove(node);
  ir_insert(&at, node);
  self->changed = true;
}

// A null array has length 0, so its bounds check fails, and that throws the right exception.
static void fuse_null_check(Hoister *self, Node *bounds) {
  Node *check = bounds->previous;
  if (!check || check->op != IR_NULL_CHECK || ir_current(bounds->inputs[0]) != check || check->scope != bounds->scope ||
      check->bci != bounds->bci || ir_current(bounds->inputs[2])->op != IR_LENGTH_OR_ZERO)
    return;
  bounds->inputs[0] = check->inputs[0];
  ir_replace(check, bounds);
  self->changed = true;
}

static bool hoist_from(Function *function, Loop *loop) {
  Hoister self = {.function = function, .loop = loop, .preheader = loop->header->dominator};
  find_effects(&self);
  EACH_BLOCK (block, function->blocks) {
    if (block->loop != loop || block->exceptional || block->frequency < LEAST_SHARE * loop->header->frequency) continue;
    EACH_NODE (node, block) {
      if (can_hoist(&self, node))
        hoist(&self, node);
      else if (node->op == IR_BOUNDS_CHECK)
        fuse_null_check(&self, node);
    }
  }
  free(self.stored.items);
  return self.changed;
}

// An empty preheader can take the handler of any check.
static void split_preheader(Function *function, const Loop *loop) {
  Node *end = loop->header->dominator->last;
  Cursor at = {function, end->block, NULL, end->scope, end->bci};
  Block *preheader = ir_split_before(function, end);
  preheader->handler = NULL;
  ir_add_goto(&at, preheader);
}

bool hoist_invariants(Function *function, [[maybe_unused]] Optimizer *optimizer) {
  make_preheaders(function);
  uint32_t count = function->blocks.count;
  for (uint32_t i = 0; i < count; i++) {
    const Block *block = function->blocks.items[i];
    if (block->loop && block->loop->header == block) split_preheader(function, block->loop);
  }
  if (function->blocks.count == count) return false;
  ir_analyze(function);
  bool changed = false;
  for (uint32_t i = function->blocks.count; i--;) {
    Block *block = function->blocks.items[i];
    if (block->loop && block->loop->header == block) changed |= hoist_from(function, block->loop);
  }
  ir_tidy(function);
  return changed;
}
