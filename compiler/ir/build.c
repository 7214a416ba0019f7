// Chooses how a method is built, and makes the nodes that several builders need.
#include "compiler/image/base_heap.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/facts.h"
#include "compiler/ir/flow.h"
#include "compiler/ir/vm_queries.h"
#include "runtime/class/native.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/stack/walk.h"

enum { MOST_PARAMETERS = 256 };

Node *ir_add_call(Cursor *cursor, IrOp op, Method *method, uint32_t argument_count, Node *const *arguments) {
  Node *call = ir_add(cursor, op, ir_type_of_kind(method->result_kind), argument_count, arguments);
  call->method = method;
  call->facts = facts_of_type(method->owner, descriptor_result(method->descriptor));
  return call;
}

// An object can escape from an initialiser that is still running, or that failed. So can a subclass that this
// initialiser has initialised, and its constructor calls the class's own without a check.
bool method_follows_check(const Method *method, const Class *class) {
  return class == method->owner &&
         (method->access & ACC_STATIC || (method->flags & METHOD_CONSTRUCTOR && class->access & ACC_FINAL));
}

void ir_add_initialize(Cursor *cursor, Class *class) {
  if (method_follows_check(cursor->scope->method, class)) return;
  if (!base_heap_is_initialized(class))
    IR_ADD_NODE(cursor, IR_INITIALIZE, TYPE_VOID)->class = class;
  else if (!class_is_library(class) && !(class->flags & CLASS_HIDDEN))
    VECTOR_PUSH(&cursor->function->assumed, class);
}

Node *ir_add_null_check(Cursor *cursor, Node *value) {
  if (value->facts.non_null) return value;
  Node *check = IR_ADD_NODE(cursor, IR_NULL_CHECK, TYPE_REF, value);
  check->facts = facts_both(value->facts, (Facts){.non_null = true});
  return check;
}

Node *ir_add_narrow(Cursor *cursor, Node *value, char kind) {
  if (kind_shift(kind) >= 2) return value;
  Node *narrow = IR_ADD_NODE(cursor, IR_NARROW, TYPE_I32, value);
  narrow->kind = kind;
  return narrow;
}

static uint32_t add_parameters(Cursor *cursor, Method *method, Node **parameters) {
  uint32_t count = 0;
  if (!(method->access & ACC_STATIC)) {
    parameters[count] = IR_ADD_NODE(cursor, IR_PARAMETER, TYPE_REF);
    parameters[count++]->facts = facts_both(facts_of_class(method->owner), (Facts){.non_null = true});
  }
  EACH_PARAMETER (type, method->descriptor) {
    parameters[count] = IR_ADD_NODE(cursor, IR_PARAMETER, ir_type_of_kind(*type));
    parameters[count]->number = count;
    parameters[count++]->facts = facts_of_type(method->owner, type);
  }
  return count;
}

static bool build_body(Cursor *cursor, Method *method, Node *const *parameters, uint32_t count) {
  bool is_intrinsic = ir_is_intrinsic(method);
  if (!is_intrinsic && !method->binding) return method->code && build_bytecode(cursor, parameters, count);
  if (method->access & ACC_SYNCHRONIZED) return false;
  cursor->bci = method->code ? 0 : NATIVE_BCI;
  Node *result = NULL;
  if (is_intrinsic) {
    result = build_intrinsic(cursor, method, parameters, count);
  } else if (method->binding->function) {
    result = ir_add_call(cursor, IR_CALL_NATIVE, method, count, parameters);
    // As under JNI, no cleaner of an argument runs while the native does.
    for (uint32_t i = 0; i < count && !(method->binding->flags & NATIVE_LEAF); i++)
      if (parameters[i]->type == TYPE_REF) IR_ADD_NODE(cursor, IR_KEEP_ALIVE, TYPE_VOID, parameters[i]);
  } else {
    result = ir_add_call(cursor, IR_CALL, native_replacement(method), count, parameters);
  }
  ir_add(cursor, IR_RETURN, TYPE_VOID, method->result_kind != 'V', &result);
  return true;
}

Function *ir_build(Method *method) {
  if (method->access & ACC_ABSTRACT || !class_has_symbol(method->owner) || !query_link(method->owner)) return NULL;
  Function *function = ir_function_new(method);
  Cursor cursor = {.function = function, .block = function->blocks.items[0], .scope = function->scope};
  Node *parameters[MOST_PARAMETERS];
  uint32_t count = add_parameters(&cursor, method, parameters);
  if (!build_body(&cursor, method, parameters, count)) {
    ir_function_free(function);
    return NULL;
  }
  ir_tidy(function);
  return function;
}
