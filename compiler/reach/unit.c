#include "compiler/reach/unit.h"

#include "compiler/image/address_map.h"
#include "runtime/base/buffer.h"
#include "runtime/class/native.h"

#include <stdlib.h>

typedef struct {
  Unit *unit;
  AddressMap symbol_numbers;
  uint32_t *node_numbers; // By id: its place in the function, which unlike the id depends on no earlier pass.
  Buffer summary;         // What `ir_key` is the hash of.
} Describer;

static uint32_t symbol_index(Describer *self, Symbol *symbol) {
  if (!address_map_get(&self->symbol_numbers, symbol_identity(symbol))) {
    VECTOR_PUSH(&self->unit->symbols, symbol);
    address_map_put(&self->symbol_numbers, symbol_identity(symbol), self->unit->symbols.count);
  }
  return address_map_get(&self->symbol_numbers, symbol_identity(symbol)) - 1;
}

static uint32_t scope_index(Describer *self, Scope *scope) {
  if (!scope) return 0;
  if (scope->index) return scope->index;
  uint16_t parent = (uint16_t)scope_index(self, scope->parent);
  VECTOR_PUSH(&self->unit->scopes,
              (UnitScope){symbol_index(self, symbol_of_method(scope->method)), parent, scope->parent_bci});
  return scope->index = self->unit->scopes.count;
}

static void add_edge(Describer *self, EdgeKind kind, Symbol *symbol, const Block *block) {
  Edge edge = {symbol_index(self, symbol), kind, block->exceptional, 0};
  VECTOR_EACH (known, &self->unit->edges) {
    if (known->symbol != edge.symbol || known->kind != kind) continue;
    known->is_exceptional &= edge.is_exceptional;
    return;
  }
  VECTOR_PUSH(&self->unit->edges, edge);
}

static void note(Describer *self, int64_t fact) { buffer_append(&self->summary, &fact, sizeof fact); }
static void note_text(Describer *self, const char *text) { buffer_append(&self->summary, text, strlen(text) + 1); }

static void describe_class(Describer *self, Node *node) {
  node->symbol = symbol_of_class(node->class);
  if (node->op == IR_NEW) add_edge(self, EDGE_NEW, node->symbol, node->block);
  if (node->op == IR_INITIALIZE) add_edge(self, EDGE_INITIALIZE, node->symbol, node->block);
  for (const Class *class = node->class; class; class = class_element(class)) {
    note(self, class->instance_size | (int64_t)class->depth << 32 | (int64_t)class->access << 48);
    note(self, class->primitive);
  }
}

static void describe_method(Describer *self, Node *node) {
  const Method *method = node->method;
  node->symbol = symbol_of_method(node->method);
  if (node->op == IR_CALL) add_edge(self, EDGE_CALL, node->symbol, node->block);
  if (node->op == IR_CALL_VIRTUAL || node->op == IR_CALL_INTERFACE)
    add_edge(self, EDGE_DISPATCH, node->symbol, node->block);
  if (node->op == IR_CALL_INTERFACE) note(self, symbol_index(self, node->symbol->parent));
  note(self, method->slot);
  if (node->op != IR_CALL_NATIVE) return;
  note(self, method->binding->flags);
  note_text(self, method->owner->name);
  note_text(self, method->name);
  note_text(self, method->descriptor);
}

static void describe_operand(Describer *self, Node *node) {
  switch (ir_op_info[node->op].operand) {
  case CLASS_OPERAND: describe_class(self, node); break;
  case METHOD_OPERAND: describe_method(self, node); break;
  case TEXT_OPERAND: note_text(self, node->text); break;
  case FIELD_OPERAND:
    note(self, node->field->offset | (int64_t)node->field->kind << 32);
    note_text(self, node->field->owner->name);
    note_text(self, node->field->name);
    break;
  case NO_OPERAND:
    if (node->op == IR_CALL_BRIDGE)
      node->symbol = symbol_get(SYMBOL_BRIDGE, symbol_of_method(node->scope->method), node->bci, "");
    if (node->op == IR_COUNT || node->op == IR_COUNT_RECEIVER)
      node->symbol = symbol_get(SYMBOL_COUNTERS, symbol_of_method(node->scope->method), 0, "");
    if (node->op == IR_SWITCH) buffer_append(&self->summary, node->cases, (size_t)node->number * sizeof *node->cases);
    break;
  }
  if (node->symbol) note(self, symbol_index(self, node->symbol));
}

static void describe_input(Describer *self, const Node *user, Node *const *input) {
  const Node *value = *input;
  note(self, value->op | value->type << 8 | value->facts.non_null << 16);
  note(self, !ir_is_constant(value) ? self->node_numbers[value->id]
             : value->symbol        ? symbol_index(self, value->symbol)
                                    : value->number);
  bool holds_statics = ir_op_info[user->op].operand == FIELD_OPERAND && input == user->inputs;
  if (value->op == IR_OBJECT && value->symbol->kind == SYMBOL_MIRROR && !holds_statics)
    add_edge(self, EDGE_NAME, value->symbol->parent, user->block);
}

static void describe_block(Describer *self, const Block *block) {
  note(self, block->exceptional | block->is_fallback << 1 | (int64_t)(block->handler ? block->handler->order : 0) << 2);
  EACH_BLOCK (to, block->successors) note(self, to->order | (int64_t)ir_edge_odds(block, to) << 32);
  EACH_BLOCK (from, block->predecessors) note(self, ~(int64_t)from->order);
  EACH_NODE (node, block) {
    note(self, node->op | node->type << 8 | node->kind << 16 | (int64_t)node->input_count << 32);
    note(self, node->number);
    if (ir_effects(node) & FX_THROWS || node->op == IR_POLL)
      note(self, scope_index(self, node->scope) << 16 | node->bci);
    describe_operand(self, node);
    EACH_INPUT (input, node) describe_input(self, node, input);
  }
}

void unit_describe(Unit *unit, Function *function, Effort effort) {
  Describer self = {.unit = unit, .node_numbers = must_allocate(function->node_count * sizeof(uint32_t))};
  uint32_t count = 0;
  EACH_BLOCK (block, function->blocks) {
    EACH_NODE (node, block) self.node_numbers[node->id] = count++;
  }
  note(&self, effort | (function->method->access & ACC_STATIC));
  note_text(&self, function->method->descriptor);
  EACH_BLOCK (block, function->blocks) describe_block(&self, block);
  unit->ir_key = cache_key_add((CacheKey){0}, self.summary.data, self.summary.size);
  VECTOR_EACH (class, &function->assumed) symbol_index(&self, symbol_of_class(*class));
  free(self.summary.data);
  free(self.node_numbers);
  address_map_free(&self.symbol_numbers);
}
