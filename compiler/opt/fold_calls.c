// Devirtualises calls by proof, and answers the calls of java.lang.Class whose class is a constant.
#include "compiler/ir/build.h"
#include "compiler/ir/facts.h"
#include "compiler/ir/vm_queries.h"
#include "compiler/opt/fold.h"
#include "runtime/class/known.h"
#include "runtime/class/loader.h"

#include <string.h>

bool method_is_boxing(const Method *method) {
  if (strcmp(method->name, "valueOf") != 0 || method->descriptor[2] != ')') return false;
  const Class *owner = method->owner;
  return owner == CLASS("java/lang/Integer") || owner == CLASS("java/lang/Long") ||
         owner == CLASS("java/lang/Double") || owner == CLASS("java/lang/Character") ||
         owner == CLASS("java/lang/Boolean") || owner == CLASS("java/lang/Float") ||
         owner == CLASS("java/lang/Short") || owner == CLASS("java/lang/Byte");
}

// Classes can arrive at run time, so only an exact class or a final method is a proof.
static void devirtualize(Node *call) {
  Facts receiver = call->inputs[0]->facts;
  Class *class = facts_proven_class(receiver);
  if (!class || !class_is_subtype(class, call->method->owner)) class = call->method->owner;
  if (class_is_interface(class)) return;
  Method *selected = method_select(class, call->method);
  if (!selected || selected->access & ACC_ABSTRACT) return;
  bool is_final = selected->access & ACC_FINAL && (selected == call->method || selected->access & ACC_PUBLIC);
  if ((receiver.exact && class == receiver.class) || is_final || class->access & ACC_FINAL) {
    call->op = IR_CALL;
    call->method = selected;
    call->number = 0;
  } else if (call->op == IR_CALL_INTERFACE && !class_is_interface(selected->owner) &&
             selected->slot == class_interface_slots(class, call->method->owner)[call->method->slot]) {
    call->op = IR_CALL_VIRTUAL;
    call->method = selected;
  }
}

static Class *constant_class(Node *mirror) {
  mirror = ir_origin(mirror);
  return mirror->op == IR_OBJECT && mirror->symbol->kind == SYMBOL_MIRROR ? mirror->symbol->parent->class : NULL;
}

static Node *fold_class_call(Function *function, Node *call, Class *class) {
  const char *name = call->method->name;
  Cursor at = ir_before(function, call);
  if (strcmp(name, "isInstance") == 0) {
    if (class->primitive) return ir_constant(function, TYPE_I32, 0);
    Node *test = IR_ADD_NODE(&at, IR_INSTANCE_OF, TYPE_I32, call->inputs[1]);
    test->class = class;
    return test;
  }
  if (strcmp(name, "isAssignableFrom") == 0 && constant_class(call->inputs[1]) && !class->primitive &&
      !constant_class(call->inputs[1])->primitive)
    return ir_constant(function, TYPE_I32, class_is_subtype(constant_class(call->inputs[1]), class));
  return call;
}

// Array.newArray and Unsafe.allocateUninitializedArray0, whose arguments end in the component type and the length.
static Node *fold_new_array(Function *function, Node *call) {
  Class *element = constant_class(call->inputs[call->input_count - 2]);
  Class *class = element && element->primitive != 'V' ? query_array_of(element) : NULL;
  if (!class || !class_has_symbol(class)) return call;
  Cursor at = ir_before(function, call);
  Node *array = IR_ADD_NODE(&at, IR_NEW_ARRAY, TYPE_REF, call->inputs[call->input_count - 1]);
  array->class = class;
  array->facts = facts_exactly(class);
  return array;
}

// Unsafe.objectFieldOffset(Class, String), which at run time would parse the class's file.
static Node *fold_field_offset(Function *function, Node *call) {
  Class *class = constant_class(call->inputs[1]);
  const Node *name = ir_origin(call->inputs[2]);
  if (!class || name->op != IR_OBJECT || name->symbol->kind != SYMBOL_STRING) return call;
  const Field *field = class_declared_field(class, name->symbol->text, NULL);
  return field ? ir_constant(function, TYPE_I64, field->offset) : call;
}

static Node *fold_clone(Function *function, Node *call) {
  Node *original = call->inputs[0];
  call->facts = original->facts;
  if (!original->facts.exact || original->facts.class->layout != LAYOUT_PRIMITIVE_ARRAY) return call;
  Cursor at = ir_before(function, call);
  Node *length = IR_ADD_NODE(&at, IR_LENGTH, TYPE_I32, original);
  Node *zero = ir_constant(function, TYPE_I32, 0);
  Node *copy = IR_ADD_NODE(&at, IR_NEW_ARRAY, TYPE_REF, length);
  copy->class = original->facts.class;
  copy->facts = facts_exactly(copy->class);
  IR_ADD_NODE(&at, IR_ARRAY_COPY, TYPE_VOID, original, zero, copy, zero, length);
  return copy;
}

// Once the method that asks has been inlined, its caller is known.
static Node *fold_caller_class(Function *function, Node *call) {
  const Scope *caller = call->scope->parent;
  return caller && !(caller->method->flags & METHOD_REFLECTIVE)
             ? ir_object(function, symbol_of_mirror(caller->method->owner))
             : call;
}

Node *fold_call(Function *function, Node *node) {
  if (node->op != IR_CALL) devirtualize(node);
  if (node->op != IR_CALL) return node;
  const Method *method = node->method;
  if (method->owner == CLASS("java/lang/Class") && node->input_count == 2 && !(method->access & ACC_STATIC) &&
      constant_class(node->inputs[0]))
    return fold_class_call(function, node, constant_class(node->inputs[0]));
  if ((method->owner == CLASS("java/lang/reflect/Array") && strcmp(method->name, "newArray") == 0) ||
      (method->owner == CLASS("jdk/internal/misc/Unsafe") && strcmp(method->name, "allocateUninitializedArray0") == 0))
    return fold_new_array(function, node);
  if (method->owner == CLASS("jdk/internal/misc/Unsafe") && strcmp(method->name, "objectFieldOffset") == 0 &&
      node->input_count == 3)
    return fold_field_offset(function, node);
  if (method->owner == CLASS("java/lang/Object") && strcmp(method->name, "clone") == 0)
    return fold_clone(function, node);
  if (method->owner == CLASS("jdk/internal/reflect/Reflection") && strcmp(method->name, "getCallerClass") == 0)
    return fold_caller_class(function, node);
  return node;
}
