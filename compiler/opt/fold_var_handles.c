// A VarHandle's class has a static method for each access mode, which takes the handle and the erased arguments. Where
// the handle is a constant and the call needs no conversion but a cast of its result, that method is called directly.
#include "compiler/image/base_heap.h"
#include "compiler/ir/build.h"
#include "compiler/ir/facts.h"
#include "compiler/ir/vm_queries.h"
#include "compiler/opt/fold.h"
#include "runtime/class/known.h"
#include "runtime/class/resolve.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/opcodes.h"

// The others forward to further handles, or check the call's exact type.
static bool is_direct(const Object *handle) {
  const char *name = object_class(handle)->name;
  return object_is_instance(handle, CLASS("java/lang/invoke/VarHandle")) &&
         (strstr(name, "$Field") || strstr(name, "$Array") || strstr(name, "$ByteBufferHandle")) &&
         !FIELD_AT(jboolean, handle, FIELD("java/lang/invoke/VarHandle", "exact"));
}

static bool takes_arguments(const Method *method, const char *descriptor) {
  const char *own = descriptor_skip(method->descriptor + 1);
  EACH_PARAMETER (type, descriptor) {
    if (*own == ')' || descriptor_kind(own) != descriptor_kind(type)) return false;
    own = descriptor_skip(own);
  }
  char result = descriptor_kind(descriptor_result(descriptor));
  return *own == ')' && (result == 'V' || result == method->result_kind);
}

static Method *access_method(Class *class, const char *name, const char *descriptor) {
  for (; class != CLASS("java/lang/invoke/VarHandle"); class = class->super) {
    Method *method = class_declared_method(class, name, NULL);
    if (method) return method->access & ACC_STATIC && takes_arguments(method, descriptor) ? method : NULL;
  }
  return NULL;
}

Node *fold_var_handle(Function *function, Node *bridge) {
  Node *handle = bridge->input_count ? ir_origin(bridge->inputs[0]) : bridge;
  if (handle->op != IR_OBJECT || !is_direct(handle->symbol->object)) return bridge;
  Method *caller = bridge->scope->method;
  Instruction call = instruction_at(caller->code, bridge->bci);
  const Method *mode = call.opcode == OP_INVOKEVIRTUAL ? query_method(caller, call.index, call.opcode) : NULL;
  if (!mode || !(mode->flags & METHOD_POLYMORPHIC)) return bridge;
  const char *descriptor = constant_descriptor(class_members(caller->owner)->file, call.index);
  Method *method = access_method(object_class(handle->symbol->object), mode->name, descriptor);
  Class *result_class = bridge->type == TYPE_REF ? query_type(caller->owner, descriptor_result(descriptor)) : NULL;
  if (!method || (bridge->type == TYPE_REF && !result_class)) return bridge;
  Cursor at = ir_before(function, bridge);
  ir_add_initialize(&at, method->owner);
  Node *result = ir_add_call(&at, IR_CALL, method, bridge->input_count, bridge->inputs);
  if (!result_class) return bridge->type == TYPE_VOID ? NULL : result;
  result = IR_ADD_NODE(&at, IR_CAST, TYPE_REF, result);
  result->class = result_class;
  result->facts = facts_of_class(result_class);
  return result;
}
