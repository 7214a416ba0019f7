// One walk of the dominator tree that propagates facts, folds nodes and branches, numbers values and reuses loads.
// Each use of a reference is rewritten to its innermost alias, so that afterwards an input's facts are all that is
// known.
#include "compiler/ir/facts.h"
#include "compiler/opt/fold.h"
#include "compiler/opt/passes.h"

#include <stdlib.h>

enum { FIELD_ENTRIES = 64, MOST_MERGED_PHIS = 16, MOST_WALKS = 3 };

// An entry of `known` that a block made, and what it hid.
typedef struct {
  const Block *block;
  uint32_t id;
  Node *hidden;
} Binding;

typedef struct {
  const Field *field;
  Node *holder, *value;
  const Block *block;
  uint32_t epoch;
} FieldValue;

typedef struct {
  Function *function;
  VECTOR(Node *) known; // By id: the best alias of a reference, or the constant that a branch found a number to be.
  VECTOR(Binding) bindings;
  Node **numbered; // A hash table of the nodes that can stand for their like.
  uint32_t numbered_mask;
  // Memory is unchanged, but for the stores seen here, while the epoch is the same.
  FieldValue fields[FIELD_ENTRIES];
  uint32_t *block_epochs;
  uint32_t epoch, epoch_count;
  bool changed, changed_flow;
} Simplifier;

static void bind(Simplifier *self, const Block *block, const Node *value, Node *better) {
  if (ir_is_constant(value)) return;
  while (self->known.count <= value->id) VECTOR_PUSH(&self->known, NULL);
  VECTOR_PUSH(&self->bindings, (Binding){block, value->id, self->known.items[value->id]});
  self->known.items[value->id] = better;
}

static void leave_scopes(Simplifier *self, const Block *block) {
  for (; self->bindings.count; self->bindings.count--) {
    const Binding *binding = &self->bindings.items[self->bindings.count - 1];
    if (ir_dominates(binding->block, block)) break;
    self->known.items[binding->id] = binding->hidden;
  }
}

static Node *best(const Simplifier *self, Node *value) {
  Node *origin = ir_origin(value);
  return origin->id < self->known.count && self->known.items[origin->id] ? self->known.items[origin->id]
                                                                         : ir_current(value);
}

static uint32_t node_hash(const Node *node) {
  uint64_t hash = node->op + (uint64_t)node->number * 31 + ((uintptr_t)node->operand >> 3);
  EACH_INPUT (input, node) hash = hash * 1000003 + ir_origin(*input)->id + (uint64_t)ir_origin(*input)->number;
  return (uint32_t)(hash * 0x9E3779B97F4A7C15 >> 32);
}

static bool are_alike(const Node *a, const Node *b) {
  if (a->op != b->op || a->type != b->type || a->kind != b->kind || a->number != b->number ||
      a->operand != b->operand || a->input_count != b->input_count)
    return false;
  for (uint32_t i = 0; i < a->input_count; i++)
    if (!ir_same_value(a->inputs[i], b->inputs[i])) return false;
  return true;
}

// An earlier node that does the same, or else the node itself.
static Node *number_value(Simplifier *self, Node *node) {
  Node **entry = NULL;
  for (uint32_t probe = 0, hash = node_hash(node); probe < 4; probe++) {
    entry = &self->numbered[(hash + probe) & self->numbered_mask];
    if (!*entry || !ir_dominates((*entry)->block, node->block)) break;
    if (are_alike(*entry, node)) return *entry;
  }
  return *entry = node;
}

static Node *reuse_load(Simplifier *self, Node *node) {
  const Field *field = node->field;
  FieldValue *entry = &self->fields[(field->offset / 4 + hash_text(HASH_SEED, field->name)) % FIELD_ENTRIES];
  if (node->op == IR_LOAD_FIELD && entry->field == field && entry->epoch == self->epoch &&
      ir_dominates(entry->block, node->block) && ir_same_value(entry->holder, node->inputs[0]))
    return entry->value;
  *entry = (FieldValue){field, node->inputs[0], node->op == IR_LOAD_FIELD ? node : node->inputs[1], node->block,
                        self->epoch};
  return node;
}

static Node *fold(Simplifier *self, Node *node) {
  Function *function = self->function;
  if (node->op >= IR_ADD && node->op <= IR_BUILTIN) return fold_arithmetic(function, node);
  if (ir_is_java_call(node)) return fold_call(function, node);
  return node->op == IR_CALL_BRIDGE ? fold_var_handle(function, node) : fold_object_operation(function, node);
}

static void fold_branch(Simplifier *self, Node *node) {
  const Node *value = node->inputs[0];
  if (value->op != IR_CONSTANT) return;
  uint32_t taken = node->op == IR_IF ? !value->number : 0;
  for (uint32_t i = 0; node->op == IR_SWITCH && i < node->number; i++)
    if (node->cases[i].key == value->number) taken = node->cases[i].successor;
  ir_keep_successor(node->block, node->block->successors.items[taken]);
  self->changed = self->changed_flow = true;
}

// Returns the node to visit next: what a rule adds is visited too.
static Node *visit_node(Simplifier *self, Node *node) {
  Node *previous = node->previous;
  Block *block = node->block;
  EACH_INPUT (input, node) *input = best(self, *input);
  if (node->op == IR_IF || node->op == IR_SWITCH) fold_branch(self, node);
  IrOp op = node->op;
  Node *result = fold(self, node);
  self->changed |= node->op != op;
  unsigned effects = ir_effects(node);
  if (result == node && !(effects & FX_PINNED))
    result = number_value(self, node);
  else if (result == node && (op == IR_LOAD_FIELD || op == IR_STORE_FIELD) && !(effects & FX_CLOBBERS))
    result = reuse_load(self, node);
  if (result == node) {
    if (effects & FX_ALIASES) bind(self, block, ir_origin(node), node);
    if (effects & FX_CLOBBERS) self->epoch = ++self->epoch_count;
    return node->next;
  }
  // What the node's declared type told is not lost with it.
  if (result && op == IR_LOAD_FIELD && node->type == TYPE_REF) {
    Cursor at = ir_before(self->function, node);
    result = ir_add_refine(&at, result, node->facts);
  }
  self->changed |= op != IR_REFINE;
  ir_replace(node, result);
  return previous ? previous->next : block->first;
}

// Merges the facts of all that can flow into a phi. Returns false if there are too many phis on the way.
static bool gather_facts(Node *value, Node **seen, uint32_t *seen_count, Facts *facts, bool *has_facts) {
  value = ir_current(value);
  Node *origin = ir_origin(value);
  for (uint32_t i = 0; i < *seen_count; i++)
    if (seen[i] == origin) return true;
  if (value->op == IR_PHI) {
    if (*seen_count == MOST_MERGED_PHIS) return false;
    seen[(*seen_count)++] = value;
    EACH_INPUT (input, value)
      if (!gather_facts(*input, seen, seen_count, facts, has_facts)) return false;
  } else if (ir_is_null(value)) {
    facts->non_null = false;
  } else {
    bool non_null = facts->non_null;
    *facts = *has_facts ? facts_either(*facts, value->facts) : value->facts;
    facts->non_null = non_null && value->facts.non_null;
    *has_facts = true;
  }
  return true;
}

static void visit_phi(Simplifier *self, Node *phi) {
  Node *seen[MOST_MERGED_PHIS];
  Facts facts = {.non_null = true};
  if (phi->type == TYPE_REF && gather_facts(phi, seen, &(uint32_t){0}, &facts, &(bool){false}))
    phi->facts = facts_both(phi->facts, facts);
  Node *only = NULL;
  EACH_INPUT (input, phi) {
    if (ir_origin(*input) == phi) continue;
    if (only && !ir_same_value(only, *input)) return;
    only = ir_origin(*input);
  }
  if (!only) return;
  Cursor at = ir_after_phis(self->function, phi->block);
  ir_replace(phi, phi->type == TYPE_REF ? ir_add_refine(&at, only, phi->facts) : only);
  self->changed = true;
}

static void assume(Simplifier *self, Block *block, Node *value, Facts facts) {
  Cursor at = ir_after_phis(self->function, block);
  facts.non_null = true;
  ir_add_refine(&at, value, facts);
}

// States in a branch's successor what taking it proves.
static void assume_condition(Simplifier *self, Block *block, Node *condition, bool holds) {
  if (condition->op == IR_COMPARE || condition->op == IR_INSTANCE_OF || condition->op == IR_SELECTS || !holds)
    bind(self, block, condition, ir_constant(self->function, TYPE_I32, holds));
  if (!condition->input_count) return;
  Node *subject = ir_current(condition->inputs[0]);
  if (condition->op == IR_INSTANCE_OF && holds) assume(self, block, subject, facts_of_class(condition->class));
  if (condition->op == IR_SELECTS && holds && subject->op == IR_CLASS_OF)
    assume(self, block, subject->inputs[0], facts_of_class(condition->method->owner));
  if (condition->op != IR_COMPARE || condition->number > NOT_EQUAL) return;
  Node *other = ir_current(condition->inputs[1]);
  bool is_equal = holds == (condition->number == EQUAL);
  if (ir_is_null(other) && !is_equal) assume(self, block, subject, (Facts){0});
  if (subject->op == IR_CLASS_OF && other->op == IR_CLASS && is_equal)
    assume(self, block, subject->inputs[0], facts_exactly(other->class));
  if (subject->op == IR_INSTANCE_OF && ir_is_number(other, 0)) assume_condition(self, block, subject, !is_equal);
}

static void enter_block(Simplifier *self, Block *block) {
  leave_scopes(self, block);
  Block *from = block->predecessors.count == 1 ? block->predecessors.items[0] : NULL;
  self->epoch = from && from == block->dominator ? self->block_epochs[from->id] : ++self->epoch_count;
  EACH_NODE (phi, block) {
    if (phi->op != IR_PHI) break;
    visit_phi(self, phi);
  }
  if (from && from->last->op == IR_IF)
    assume_condition(self, block, ir_current(from->last->inputs[0]), block == from->successors.items[0]);
}

static bool is_reachable(const Block *block) {
  EACH_BLOCK (from, block->predecessors)
    if (!ir_dominates(block, from)) return true;
  return block->order == 0;
}

static void visit_block(Simplifier *self, Block *block) {
  enter_block(self, block);
  for (Node *node = ir_after_phis(self->function, block).before; node;) node = visit_node(self, node);
  self->block_epochs[block->id] = self->epoch;
  EACH_BLOCK (successor, block->successors) {
    uint32_t index = block_list_index(&successor->predecessors, block);
    for (Node *phi = successor->first; phi->op == IR_PHI; phi = phi->next)
      phi->inputs[index] = best(self, phi->inputs[index]);
  }
}

static void walk(Simplifier *self) {
  Function *function = self->function;
  uint32_t count = function->blocks.count;
  Block **preorder = must_allocate(count * sizeof *preorder);
  EACH_BLOCK (block, function->blocks) preorder[block->enter] = block;
  for (uint32_t i = 0; i < count;) {
    if (is_reachable(preorder[i])) {
      visit_block(self, preorder[i++]);
      continue;
    }
    for (uint32_t last = preorder[i]->leave; i <= last; i++)
      while (preorder[i]->successors.count) ir_remove_edge(preorder[i], preorder[i]->successors.items[0]);
  }
  free(preorder);
}

bool simplify(Function *function, [[maybe_unused]] Optimizer *optimizer) {
  bool changed = false;
  for (unsigned i = 0; i < MOST_WALKS; i++) {
    Simplifier self = {.function = function, .numbered_mask = (1U << (32 - __builtin_clz(function->node_count))) - 1};
    self.numbered = must_allocate((self.numbered_mask + 1) * sizeof *self.numbered);
    self.block_epochs = must_allocate(function->block_count * sizeof *self.block_epochs);
    walk(&self);
    free(self.known.items);
    free(self.bindings.items);
    free(self.numbered);
    free(self.block_epochs);
    ir_tidy(function);
    changed |= self.changed;
    if (!self.changed_flow) break;
  }
  return changed;
}
