// Folds integer arithmetic and comparisons, as far as that decides branches and checks. LLVM does the rest.
#include "compiler/ir/facts.h"
#include "compiler/opt/fold.h"

static int64_t evaluate(const Node *node, int64_t a, int64_t b) {
  bool is_long = node->type == TYPE_I64;
  unsigned distance = b & (is_long ? 63 : 31);
  switch (node->op) {
  case IR_ADD: return a + b;
  case IR_SUB: return a - b;
  case IR_MUL: return a * b;
  case IR_DIV: return b == -1 ? -a : a / b;
  case IR_REM: return b == -1 ? 0 : a % b;
  case IR_SHL: return (int64_t)((uint64_t)a << distance);
  case IR_SHR: return a >> distance;
  case IR_USHR: return (int64_t)((is_long ? (uint64_t)a : (uint32_t)a) >> distance);
  case IR_AND: return a & b;
  case IR_OR: return a | b;
  default: return a ^ b;
  }
}

static Node *fold_binary(Function *function, Node *node) {
  Node *a = node->inputs[0];
  Node *b = node->inputs[1];
  bool divides = node->op == IR_DIV || node->op == IR_REM;
  if (node->type > TYPE_I64 || b->op != IR_CONSTANT || (divides && !b->number)) return node;
  if (a->op == IR_CONSTANT) return ir_constant(function, node->type, evaluate(node, a->number, b->number));
  if (b->number == 0) return node->op == IR_MUL || node->op == IR_AND ? b : a;
  if (node->op == IR_AND && b->number == 1 && a->op == IR_COMPARE) return a;
  return b->number == 1 && (node->op == IR_MUL || node->op == IR_DIV) ? a : node;
}

static int64_t narrowed(int64_t value, char kind) {
  return kind == 'Z' ? value & 1 : kind == 'B' ? (int8_t)value : kind == 'S' ? (int16_t)value : (uint16_t)value;
}

static bool fits(const Node *value, char kind, unsigned depth) {
  switch (value->op) {
  case IR_CONSTANT: return narrowed(value->number, kind) == value->number;
  case IR_COMPARE:
  case IR_INSTANCE_OF: return true;
  case IR_NARROW:
  case IR_LOAD_ELEMENT: return value->kind == kind;
  case IR_LOAD_FIELD: return value->field->kind == kind;
  case IR_CALL ... IR_CALL_INTERFACE: return value->method->result_kind == kind;
  case IR_PHI:
    EACH_INPUT (input, value)
      if (!depth || !fits(ir_current(*input), kind, depth - 1)) return false;
    return true;
  default: return false;
  }
}

static bool holds(Condition condition, int64_t a, int64_t b) {
  bool results[] = {a == b, a<b, a> b, (uint64_t)a < (uint64_t)b};
  return results[condition / 2] != (condition & 1);
}

static bool is_fresh(const Node *node) { return node->op == IR_NEW || node->op == IR_NEW_ARRAY; }

// Whether two references that are not the same value are never the same object.
static bool are_distinct(Node *a, Node *b) {
  if (ir_is_null(a) || ir_is_null(b)) return a->facts.non_null || b->facts.non_null;
  Node *origin_a = ir_origin(a);
  Node *origin_b = ir_origin(b);
  bool a_is_older = ir_is_constant(origin_a) || origin_a->op == IR_PARAMETER;
  bool b_is_older = ir_is_constant(origin_b) || origin_b->op == IR_PARAMETER;
  if (is_fresh(origin_a) ? b_is_older || is_fresh(origin_b) : is_fresh(origin_b) && a_is_older) return true;
  if (ir_is_constant(origin_a) && ir_is_constant(origin_b)) return true;
  const Class *class = facts_proven_class(b->facts);
  return class && (a->facts.non_null || b->facts.non_null) && facts_instance_of(a->facts, class) == NEVER;
}

static Node *fold_compare(Function *function, Node *node) {
  Node *a = node->inputs[0];
  Node *b = node->inputs[1];
  Condition condition = node->number;
  if (ir_same_value(a, b)) return ir_constant(function, TYPE_I32, holds(condition, 0, 0));
  if (a->type == TYPE_REF ? are_distinct(a, b) : a->op == IR_CLASS && b->op == IR_CLASS)
    return ir_constant(function, TYPE_I32, condition == NOT_EQUAL);
  if (a->op == IR_CONSTANT && b->op == IR_CONSTANT)
    return ir_constant(function, TYPE_I32, holds(condition, a->number, b->number));
  Cursor at = ir_before(function, node);
  // Classes and their mirrors are one to one.
  if (a->op == IR_MIRROR_OF && b->op == IR_MIRROR_OF) return ir_add_compare(&at, condition, a->inputs[0], b->inputs[0]);
  if (a->op == IR_MIRROR_OF && b->op == IR_OBJECT && b->symbol->kind == SYMBOL_MIRROR)
    return ir_add_compare(&at, condition, a->inputs[0], ir_class(function, b->symbol->parent->class));
  if (!ir_is_number(b, 0) || condition >= BELOW) return node;
  if (a->op == IR_ORDER && a->inputs[0]->type == TYPE_I64)
    return ir_add_compare(&at, condition, a->inputs[0], a->inputs[1]);
  if (a->op == IR_COMPARE && condition == EQUAL) return ir_add_compare(&at, a->number ^ 1, a->inputs[0], a->inputs[1]);
  if ((a->op == IR_COMPARE || a->op == IR_INSTANCE_OF) && condition == NOT_EQUAL) return a;
  if (a->op == IR_LENGTH && condition / 2 == LESS / 2) return ir_constant(function, TYPE_I32, condition == AT_LEAST);
  return node;
}

Node *fold_arithmetic(Function *function, Node *node) {
  Node *a = node->inputs[0];
  bool is_integer_constant = a->op == IR_CONSTANT && a->type <= TYPE_I64;
  switch (node->op) {
  case IR_NEG: return is_integer_constant ? ir_constant(function, node->type, -a->number) : node;
  case IR_CONVERT:
    return is_integer_constant && node->type <= TYPE_I64 ? ir_constant(function, node->type, a->number) : node;
  case IR_NARROW:
    if (is_integer_constant) return ir_constant(function, TYPE_I32, narrowed(a->number, node->kind));
    return fits(a, node->kind, 2) ? a : node;
  case IR_COMPARE: return fold_compare(function, node);
  case IR_BITCAST:
  case IR_ORDER:
  case IR_BUILTIN: return node;
  default: return fold_binary(function, node);
  }
}
