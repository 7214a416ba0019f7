// Makes and edits nodes and blocks.
#include "compiler/ir/ir.h"

#include "runtime/class/native.h"

#include <stdlib.h>
#include <string.h>

#define AS_INFO(name, text, inputs, operand, effects) [IR_##name] = {text, inputs, operand, effects},
const IrOpInfo ir_op_info[IR_OP_COUNT] = {IR_OPS(AS_INFO)};

Function *ir_function_new(Method *method) {
  Function *function = must_allocate(sizeof *function);
  function->method = method;
  function->node_count = 1;
  function->scope = ir_scope_new(function, method, NULL, 0);
  ir_block_new(function, NULL);
  return function;
}

void ir_function_free(Function *function) {
  arena_free(&function->arena);
  free(function->assumed.items);
  free(function);
}

Scope *ir_scope_new(Function *function, Method *method, Scope *parent, uint16_t parent_bci) {
  Scope *scope = ARENA_NEW(&function->arena, Scope, 1);
  *scope =
      (Scope){.method = method, .parent = parent, .parent_bci = parent_bci, .depth = parent ? parent->depth + 1 : 0};
  return scope;
}

IrType ir_type_of_kind(char kind) {
  switch (kind) {
  case 'V': return TYPE_VOID;
  case 'J': return TYPE_I64;
  case 'F': return TYPE_F32;
  case 'D': return TYPE_F64;
  case 'L':
  case '[': return TYPE_REF;
  default: return TYPE_I32;
  }
}

static Node *node_new(Function *function, IrOp op, IrType type) {
  Node *node = ARENA_NEW(&function->arena, Node, 1);
  node->op = op;
  node->type = type;
  return node;
}

Node *ir_constant(Function *function, IrType type, int64_t bits) {
  Node *node = node_new(function, IR_CONSTANT, type);
  node->number = type == TYPE_I32 || type == TYPE_F32 ? (int32_t)bits : bits;
  return node;
}

Node *ir_object(Function *function, Symbol *symbol) {
  Node *node = node_new(function, IR_OBJECT, TYPE_REF);
  Class *class = object_class(symbol->object);
  node->symbol = symbol;
  node->facts = class_has_symbol(class) ? (Facts){class, class, true, true} : (Facts){.non_null = true};
  return node;
}

Node *ir_class(Function *function, Class *class) {
  Node *node = node_new(function, IR_CLASS, TYPE_I32);
  node->class = class;
  node->symbol = symbol_of_class(class);
  return node;
}

Cursor ir_after_phis(Function *function, Block *block) {
  Node *node = block->first;
  while (node->op == IR_PHI) node = node->next;
  return ir_before(function, node);
}

void ir_insert(Cursor *cursor, Node *node) {
  Block *block = node->block = cursor->block;
  node->next = cursor->before;
  node->previous = cursor->before ? cursor->before->previous : block->last;
  *(node->previous ? &node->previous->next : &block->first) = node;
  *(node->next ? &node->next->previous : &block->last) = node;
}

Node *ir_add(Cursor *cursor, IrOp op, IrType type, uint32_t input_count, Node *const *inputs) {
  Function *function = cursor->function;
  Node *node = node_new(function, op, type);
  node->id = function->node_count++;
  node->scope = cursor->scope;
  node->bci = cursor->bci;
  node->input_count = input_count;
  // A phi's inputs have room up to a power of two, for ir_append_input.
  uint32_t room = op == IR_PHI && input_count > 2 ? 1U << (32 - __builtin_clz(input_count - 1)) : input_count;
  node->inputs = ARENA_NEW(&function->arena, Node *, op == IR_PHI && room < 2 ? 2 : room);
  for (uint32_t i = 0; i < input_count; i++) node->inputs[i] = inputs[i];
  ir_insert(cursor, node);
  return node;
}

void ir_append_input(Function *function, Node *phi, Node *input) {
  uint32_t count = phi->input_count++;
  if (count >= 2 && !(count & (count - 1))) {
    Node **inputs = ARENA_NEW(&function->arena, Node *, 2 * count);
    phi->inputs = memcpy(inputs, phi->inputs, count * sizeof *inputs);
  }
  phi->inputs[count] = input;
}

Node *ir_add_compare(Cursor *cursor, Condition condition, Node *left, Node *right) {
  Node *node = IR_ADD_NODE(cursor, IR_COMPARE, TYPE_I32, left, right);
  node->number = condition;
  return node;
}

Node *ir_add_refine(Cursor *cursor, Node *value, Facts facts) {
  Node *node = IR_ADD_NODE(cursor, IR_REFINE, TYPE_REF, value);
  node->facts = facts;
  return node;
}

Node *ir_add_copy(Cursor *cursor, const Node *original) {
  Node *node = ir_add(cursor, original->op, original->type, original->input_count, original->inputs);
  node->kind = original->kind;
  node->number = original->number;
  node->operand = original->operand;
  node->facts = original->facts;
  node->scope = original->scope;
  node->bci = original->bci;
  return node;
}

void ir_add_goto(Cursor *cursor, Block *target) {
  IR_ADD_NODE(cursor, IR_GOTO, TYPE_VOID);
  ir_add_edge(cursor->function, cursor->block, target);
  cursor->block = target;
}

Block *ir_add_fork(Cursor *cursor, IrOp op, Node *condition, Bias bias) {
  Block *from = cursor->block;
  ir_add(cursor, op, TYPE_VOID, condition != NULL, &condition)->number = bias;
  for (int i = 0; i < 2; i++) ir_add_edge(cursor->function, from, ir_block_new(cursor->function, from->handler));
  cursor->block = from->successors.items[0];
  return from->successors.items[1];
}

void ir_remove(Node *node) {
  *(node->previous ? &node->previous->next : &node->block->first) = node->next;
  *(node->next ? &node->next->previous : &node->block->last) = node->previous;
  node->block = NULL;
}

void ir_replace(Node *node, Node *replacement) {
  ir_remove(node);
  node->replacement = replacement;
}

bool ir_same_value(Node *a, Node *b) {
  a = ir_origin(a);
  b = ir_origin(b);
  if (a == b) return true;
  if (!ir_is_constant(a) || a->op != b->op || a->type != b->type) return false;
  return a->op == IR_OBJECT ? a->symbol->object == b->symbol->object : a->number == b->number && a->symbol == b->symbol;
}

unsigned ir_effects(const Node *node) {
  unsigned effects = ir_op_info[node->op].effects;
  switch (node->op) {
  case IR_LOAD_FIELD:
  case IR_STORE_FIELD: return node->number == ORDER_VOLATILE ? FX_ORDERED | FX_CLOBBERS : effects;
  case IR_LOAD_RAW: return node->number == ORDER_PLAIN ? FX_PINNED : effects;
  case IR_CALL_NATIVE: return node->method->binding->flags & NATIVE_LEAF ? effects & ~FX_THROWS : effects;
  default: return effects;
  }
}

void block_list_push(Function *function, BlockList *list, Block *block) {
  if (list->count == list->capacity) {
    list->capacity = list->capacity ? 2 * list->capacity : 2;
    Block **items = ARENA_NEW(&function->arena, Block *, list->capacity);
    for (uint32_t i = 0; i < list->count; i++) items[i] = list->items[i];
    list->items = items;
  }
  list->items[list->count++] = block;
}

uint32_t block_list_index(const BlockList *list, const Block *block) {
  uint32_t index = 0;
  while (index < list->count && list->items[index] != block) index++;
  return index;
}

static uint32_t block_list_remove(BlockList *list, const Block *block) {
  uint32_t index = block_list_index(list, block);
  memmove(list->items + index, list->items + index + 1, (--list->count - index) * sizeof *list->items);
  return index;
}

Block *ir_block_new(Function *function, Block *handler) {
  Block *block = ARENA_NEW(&function->arena, Block, 1);
  block->id = function->block_count++;
  block->handler = handler;
  block_list_push(function, &function->blocks, block);
  return block;
}

void ir_add_edge(Function *function, Block *from, Block *to) {
  block_list_push(function, &from->successors, to);
  block_list_push(function, &to->predecessors, from);
}

void ir_remove_edge(Block *from, Block *to) {
  block_list_remove(&from->successors, to);
  uint32_t index = block_list_remove(&to->predecessors, from);
  for (Node *phi = to->first; phi && phi->op == IR_PHI; phi = phi->next)
    memmove(phi->inputs + index, phi->inputs + index + 1, (--phi->input_count - index) * sizeof *phi->inputs);
}

void ir_keep_successor(Block *block, Block *successor) {
  for (uint32_t i = block->successors.count; i--;)
    if (block->successors.items[i] != successor) ir_remove_edge(block, block->successors.items[i]);
  block->last->op = IR_GOTO;
  block->last->input_count = 0;
  block->last->number = 0;
  block->last->operand = NULL;
}

// Moves `first` and the nodes after it.
static void move_tail(Block *from, Node *first, Block *to) {
  Node *last = from->last;
  from->last = first->previous;
  *(first->previous ? &first->previous->next : &from->first) = NULL;
  first->previous = to->last;
  *(to->last ? &to->last->next : &to->first) = first;
  to->last = last;
  for (Node *node = first; node; node = node->next) node->block = to;
  to->successors = from->successors;
  from->successors = (BlockList){0};
  EACH_BLOCK (successor, to->successors)
    successor->predecessors.items[block_list_index(&successor->predecessors, from)] = to;
}

Block *ir_split_before(Function *function, Node *node) {
  Block *head = node->block;
  Block *tail = ir_block_new(function, head->handler);
  tail->frequency = head->frequency;
  tail->exceptional = head->exceptional;
  tail->loop = head->loop;
  move_tail(head, node, tail);
  return tail;
}

void ir_move_contents(Block *from, Block *to) { move_tail(from, from->first, to); }
