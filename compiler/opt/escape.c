// Finds the new objects that never leave their function, and takes them apart.
// Such an object is in no phi, so each use means the latest object from its allocation.
#include "compiler/ir/build.h"
#include "compiler/opt/fold.h"
#include "compiler/opt/templates.h"

#include <stdlib.h>

enum { LONGEST_SCALAR_ARRAY = 8 };

typedef struct {
  NodeList uses; // Its loads and stores, and the nodes that go with it.
  bool escapes;
} Allocation;

static bool is_allocation(const Node *node) {
  if (node->op == IR_CALL) return method_is_boxing(node->method);
  if (node->op == IR_NEW) return node->class->layout == LAYOUT_INSTANCE && !(node->class->flags & CLASS_HAS_FINALIZER);
  return node->op == IR_NEW_ARRAY && node->inputs[0]->op == IR_CONSTANT &&
         (uint64_t)node->inputs[0]->number <= LONGEST_SCALAR_ARRAY;
}

static bool is_load(const Node *node) { return node->op == IR_LOAD_FIELD || node->op == IR_LOAD_ELEMENT; }
static bool is_store(const Node *node) { return node->op == IR_STORE_FIELD || node->op == IR_STORE_ELEMENT; }
static Node *stored_value(const Node *store) { return store->inputs[store->input_count - 1]; }

// Which field or element an access means.
static int64_t access_place(const Node *access) {
  return ir_op_info[access->op].operand == FIELD_OPERAND ? access->field->offset : access->inputs[1]->number;
}

// Whether `user` needs no more of the object, its first input, than its contents.
static bool keeps_local(const Node *user, const Node *object) {
  if (object->op == IR_CALL) return user->op == IR_REFINE;
  switch (user->op) {
  case IR_LOAD_ELEMENT:
  case IR_STORE_ELEMENT: return object->op == IR_NEW_ARRAY && user->inputs[1]->op == IR_CONSTANT && user->kind != 'Z';
  case IR_LOAD_FIELD:
  case IR_STORE_FIELD: return object->op == IR_NEW && class_is_subtype(object->class, user->field->owner);
  case IR_REFINE:
  case IR_PUBLISH:
  case IR_MONITOR_ENTER:
  case IR_MONITOR_EXIT: return true;
  default: return false;
  }
}

// By the id of the allocating node.
static Allocation *find_uses(const Function *function) {
  Allocation *allocations = must_allocate(function->node_count * sizeof *allocations);
  EACH_BLOCK (block, function->blocks) {
    EACH_NODE (user, block) {
      EACH_INPUT (input, user) {
        const Node *object = (*input)->type == TYPE_REF ? ir_origin(*input) : NULL;
        if (!object || !is_allocation(object)) continue;
        if (input == user->inputs && keeps_local(user, object))
          VECTOR_PUSH(&allocations[object->id].uses, user);
        else
          allocations[object->id].escapes = true;
      }
    }
  }
  return allocations;
}

static bool each_allocation(Function *function, bool (*visit)(Function *, Node *, const Allocation *)) {
  NodeList objects = {0};
  EACH_BLOCK (block, function->blocks) {
    EACH_NODE (node, block)
      if (is_allocation(node)) VECTOR_PUSH(&objects, node);
  }
  if (!objects.count) return false;
  Allocation *allocations = find_uses(function);
  bool changed = false;
  VECTOR_EACH (object, &objects) {
    changed |= visit(function, *object, &allocations[(*object)->id]);
    free(allocations[(*object)->id].uses.items);
  }
  free(allocations);
  free(objects.items);
  if (changed) ir_tidy(function);
  return changed;
}

// What a load of the place yields after this store. Stores of elements narrow, and those of fields were narrowed
// before.
static Node *value_after(Cursor *at, const Node *load, Node *value) {
  if (load->type == TYPE_REF) return ir_add_refine(at, value, load->facts);
  return load->op == IR_LOAD_ELEMENT ? ir_add_narrow(at, value, load->kind) : value;
}

// The only store to the load's place, if it comes before the load on every path. Uses are in the order of the code.
static const Node *only_store(const Allocation *allocation, Node *const *load) {
  Node *const *only = NULL;
  VECTOR_EACH (use, &allocation->uses) {
    if (!is_store(*use) || access_place(*use) != access_place(*load)) continue;
    if (only) return NULL;
    only = use;
  }
  return only && only < load && ir_dominates((*only)->block, (*load)->block) ? *only : NULL;
}

static void remove_object(Node *object, const Allocation *allocation) {
  VECTOR_EACH (use, &allocation->uses)
    if ((*use)->block) ir_remove(*use);
  ir_remove(object);
}

static bool forward_fields(Function *function, Node *object, const Allocation *allocation) {
  bool changed = false;
  bool is_read = false;
  VECTOR_EACH (use, &allocation->uses) {
    if (!is_load(*use)) continue;
    bool is_stable = !allocation->escapes || ((*use)->op == IR_LOAD_FIELD && field_is_stable((*use)->field));
    const Node *store = is_stable ? only_store(allocation, use) : NULL;
    is_read |= !store;
    if (!store) continue;
    Cursor at = ir_before(function, *use);
    ir_replace(*use, value_after(&at, *use, stored_value(store)));
    changed = true;
  }
  if (allocation->escapes || is_read) return changed;
  remove_object(object, allocation);
  return true;
}

// An object that was stored in a removed one may no longer escape.
bool forward_fresh_fields(Function *function, [[maybe_unused]] Optimizer *optimizer) {
  bool changed = false;
  while (each_allocation(function, forward_fields)) changed = true;
  return changed;
}

static IrType place_type(const Node *access) { return is_load(access) ? access->type : stored_value(access)->type; }

static bool replace_by_variables(Function *function, Node *object, const Allocation *allocation) {
  if (allocation->escapes) return false;
  VECTOR(int64_t) places = {0};
  Cursor start = ir_before(function, object);
  VECTOR_EACH (use, &allocation->uses) {
    if (!is_load(*use) && !is_store(*use)) continue;
    uint32_t index = 0;
    while (index < places.count && places.items[index] != access_place(*use)) index++;
    uint32_t variable = function->variable_count + index;
    if (index == places.count) {
      VECTOR_PUSH(&places, access_place(*use));
      IR_ADD_NODE(&start, IR_SET_VARIABLE, TYPE_VOID, ir_constant(function, place_type(*use), 0))->number = variable;
    }
    Cursor at = ir_before(function, *use);
    Node *access = is_load(*use) ? IR_ADD_NODE(&at, IR_GET_VARIABLE, (*use)->type)
                                 : IR_ADD_NODE(&at, IR_SET_VARIABLE, TYPE_VOID, stored_value(*use));
    access->number = variable;
    if (is_load(*use)) ir_replace(*use, value_after(&at, *use, access));
  }
  function->variable_count += places.count;
  free(places.items);
  remove_object(object, allocation);
  return true;
}

bool replace_scalars(Function *function, Optimizer *optimizer) {
  bool changed = forward_fresh_fields(function, optimizer);
  return each_allocation(function, replace_by_variables) || changed;
}
