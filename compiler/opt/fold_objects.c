// Removes checks that facts decide, and reads what is constant in the base heap.
#include "compiler/image/base_heap.h"
#include "compiler/ir/build.h"
#include "compiler/ir/facts.h"
#include "compiler/ir/vm_queries.h"
#include "compiler/opt/fold.h"
#include "runtime/class/known.h"

#include <string.h>

bool field_is_stable(const Field *field) {
  const Class *owner = field->owner;
  if ((field->access & (ACC_FINAL | ACC_STATIC)) != ACC_FINAL) return false;
  return owner->flags & CLASS_HIDDEN || owner->super == CLASS("java/lang/Record") || class_is_library(owner);
}

static Node *read_constant(Function *function, Symbol *holder, const Field *field) {
  const void *at = (const char *)holder->object + field->offset;
  switch (field->kind) {
  case 'Z': return ir_constant(function, TYPE_I32, *(const jboolean *)at);
  case 'B': return ir_constant(function, TYPE_I32, *(const jbyte *)at);
  case 'C': return ir_constant(function, TYPE_I32, *(const jchar *)at);
  case 'S': return ir_constant(function, TYPE_I32, *(const jshort *)at);
  case 'I':
  case 'F': return ir_constant(function, ir_type_of_kind(field->kind), *(const jint *)at);
  case 'J':
  case 'D': return ir_constant(function, ir_type_of_kind(field->kind), *(const jlong *)at);
  default: break;
  }
  Object *value = get_ref(holder->object, field->offset);
  if (!value) return ir_constant(function, TYPE_REF, 0);
  bool is_mirror = object_class(value)->layout == LAYOUT_MIRROR && class_has_symbol(mirror_class(value));
  return ir_object(function, is_mirror ? symbol_of_mirror(mirror_class(value))
                                       : symbol_get(SYMBOL_FIELD_VALUE, holder, field->offset, ""));
}

static bool is_constant_field(const Symbol *holder, const Field *field) {
  if (field->access & ACC_STATIC) {
    // The one static of a lambda's class is its instance, which is made as soon as the class counts as initialised.
    if (field->owner->flags & CLASS_GENERATED && field->owner->interface_count)
      return base_heap_is_initialized(field->owner) && get_ref(holder->object, field->offset);
    if (!(field->access & ACC_FINAL) || !base_heap_is_initialized(field->owner)) return false;
  } else if (!field_is_stable(field) || !object_is_instance(holder->object, field->owner)) {
    return false;
  }
  return base_heap_is_constant(holder->object, field);
}

static Node *fold_load_field(Function *function, Node *node) {
  Node *holder = ir_origin(node->inputs[0]);
  if (holder->op == IR_OBJECT && is_constant_field(holder->symbol, node->field))
    return read_constant(function, holder->symbol, node->field);
  if (holder->op == IR_CALL && method_is_boxing(holder->method) && node->field->owner == holder->method->owner) {
    Cursor at = ir_before(function, node);
    return ir_add_narrow(&at, holder->inputs[0], node->field->kind);
  }
  return node;
}

static Node *known_length(Function *function, Node *array) {
  array = ir_origin(array);
  if (array->op == IR_NEW_ARRAY) return ir_current(array->inputs[0]);
  if (array->op != IR_OBJECT || !class_is_array(object_class(array->symbol->object))) return NULL;
  return ir_constant(function, TYPE_I32, array_length(array->symbol->object));
}

// The component class that an array is proven to have, or a supertype of it.
static Class *proven_element(const Node *array) {
  const Class *class = facts_proven_class(array->facts);
  return class && class_is_array(class) ? class_element(class) : NULL;
}

static bool can_store(Node *array, Node *value) {
  Node *origin = ir_origin(value);
  if (ir_is_null(origin) || (origin->op == IR_LOAD_ELEMENT && ir_same_value(origin->inputs[0], array))) return true;
  return array->facts.exact && proven_element(array) &&
         facts_instance_of(value->facts, proven_element(array)) == ALWAYS;
}

static void settle_byte_store(Function *function, Node *store) {
  const Class *element = proven_element(store->inputs[0]);
  if (store->kind != 'Z' || !element) return;
  Cursor at = ir_before(function, store);
  if (element->primitive == 'Z') store->inputs[2] = ir_add_narrow(&at, store->inputs[2], 'Z');
  store->kind = 'B';
}

static void settle_copy(Node *copy) {
  const Class *element = proven_element(copy->inputs[0]);
  if (element && element->primitive && element == proven_element(copy->inputs[2])) copy->kind = element->primitive;
}

static bool is_checked_by_caller(const Node *node) {
  for (const Scope *scope = node->scope; scope; scope = scope->parent)
    if (method_follows_check(scope->method, node->class)) return true;
  return false;
}

static Node *fold_instance_of(Function *function, Node *node) {
  Node *value = node->inputs[0];
  Verdict verdict = ir_is_null(value) ? NEVER : facts_instance_of(value->facts, node->class);
  if (verdict == SOMETIMES) return node;
  if (verdict == NEVER || value->facts.non_null) return ir_constant(function, TYPE_I32, verdict == ALWAYS);
  Cursor at = ir_before(function, node);
  return ir_add_compare(&at, NOT_EQUAL, value, ir_constant(function, TYPE_REF, 0));
}

// `class` is a constant.
static Node *fold_class_query(Function *function, Node *node, Class *class) {
  if (node->op == IR_MIRROR_OF) return ir_object(function, symbol_of_mirror(class));
  if (node->op == IR_HAS_FINALIZER) return ir_constant(function, TYPE_I32, (class->flags & CLASS_HAS_FINALIZER) != 0);
  return ir_constant(function, TYPE_I32,
                     class_is_subtype(class, node->method->owner) &&
                         method_select(class, node->method) == node->method);
}

// Keeps a lock that would be given up and taken again with nothing in between that could throw or wait.
static Node *coarsen_lock(Node *enter) {
  for (Node *node = enter->previous; node; node = node->previous) {
    // Only a synchronized method is sure to hold what it gives up.
    if (node->op == IR_MONITOR_EXIT && node->number && ir_same_value(node->inputs[0], enter->inputs[0])) {
      ir_remove(node);
      return NULL;
    }
    if (ir_effects(node) & (FX_THROWS | FX_CLOBBERS) || node->op == IR_POLL) break;
  }
  return enter;
}

// A check or refinement knows at least what its input knows.
static Node *with_input_facts(Node *node) {
  node->facts = facts_both(node->inputs[0]->facts, node->facts);
  return node;
}

Node *fold_object_operation(Function *function, Node *node) {
  Node *first = node->input_count ? node->inputs[0] : node;
  switch (node->op) {
  case IR_REFINE:
    return ir_is_constant(first) || facts_equal(with_input_facts(node)->facts, first->facts) ? first : node;
  case IR_NULL_CHECK: return first->facts.non_null ? first : with_input_facts(node);
  case IR_BOUNDS_CHECK: {
    const Node *index = node->inputs[1];
    const Node *length = node->inputs[2];
    bool passes =
        index->op == IR_CONSTANT && length->op == IR_CONSTANT && index->number >= 0 && index->number < length->number;
    return passes ? first : with_input_facts(node);
  }
  case IR_ZERO_CHECK: return first->op == IR_CONSTANT && first->number ? NULL : node;
  case IR_CAST:
    return ir_is_null(first) || facts_instance_of(first->facts, node->class) == ALWAYS ? first : with_input_facts(node);
  case IR_STORE_CHECK: return can_store(first, node->inputs[1]) ? NULL : node;
  case IR_INITIALIZE: return is_checked_by_caller(node) ? NULL : node;
  case IR_LOAD_FIELD: return fold_load_field(function, node);
  case IR_LOAD_ELEMENT:
    if (node->kind == 'L' && first->facts.class && class_is_array(first->facts.class))
      node->facts = facts_both(node->facts, facts_of_class(class_element(first->facts.class)));
    return node;
  case IR_MONITOR_ENTER: return coarsen_lock(node);
  case IR_STORE_ELEMENT: settle_byte_store(function, node); return node;
  case IR_ARRAY_COPY: settle_copy(node); return node;
  case IR_LENGTH:
  case IR_LENGTH_OR_ZERO: {
    Node *length = known_length(function, first);
    if (first->facts.non_null) node->op = IR_LENGTH;
    return length ? length : node;
  }
  case IR_CLASS_OF: return first->facts.exact ? ir_class(function, first->facts.class) : node;
  case IR_MIRROR_OF:
  case IR_HAS_FINALIZER:
  case IR_SELECTS: return first->op == IR_CLASS ? fold_class_query(function, node, first->class) : node;
  case IR_INSTANCE_OF: return fold_instance_of(function, node);
  default: return node;
  }
}
