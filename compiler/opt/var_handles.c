// A VarHandle's class has a static method for each access mode, which takes the handle and the erased arguments. Where
// the call needs no conversion but a cast of its result, that method is called directly, and not through the
// interpreter: at once if the handle is a constant, and otherwise behind a guard for the class that the call's types
// suggest.
#include "compiler/image/base_heap.h"
#include "compiler/ir/build.h"
#include "compiler/ir/facts.h"
#include "compiler/ir/vm_queries.h"
#include "compiler/opt/fold.h"
#include "compiler/opt/templates.h"
#include "runtime/class/known.h"
#include "runtime/class/loader.h"
#include "runtime/class/resolve.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/opcodes.h"

#include <stdio.h>
#include <stdlib.h>

#define VAR_HANDLE "java/lang/invoke/VarHandle"

// The others forward to further handles, or check the call's exact type.
static bool is_direct(const Object *handle) {
  const char *name = object_class(handle)->name;
  return object_is_instance(handle, CLASS(VAR_HANDLE)) &&
         (strstr(name, "$Field") || strstr(name, "$Array") || strstr(name, "$ByteBufferHandle")) &&
         !FIELD_AT(jboolean, handle, FIELD(VAR_HANDLE, "exact"));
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
  for (; class != CLASS(VAR_HANDLE); class = class->super) {
    Method *method = class_declared_method(class, name, NULL);
    if (method) return method->access & ACC_STATIC && takes_arguments(method, descriptor) ? method : NULL;
  }
  return NULL;
}

typedef struct {
  const char *mode, *descriptor;
  Class *result_class; // Of a reference.
} Access;

// False for a bridge that is no call of a VarHandle, or whose result's class is missing.
static bool find_access(const Node *bridge, Access *access) {
  Method *caller = bridge->scope->method;
  Instruction call = instruction_at(caller->code, bridge->bci);
  const Method *mode = call.opcode == OP_INVOKEVIRTUAL ? query_method(caller, call.index, call.opcode) : NULL;
  if (!mode || !(mode->flags & METHOD_POLYMORPHIC) || mode->owner != CLASS(VAR_HANDLE)) return false;
  *access = (Access){mode->name, constant_descriptor(class_members(caller->owner)->file, call.index), NULL};
  if (bridge->type == TYPE_REF) access->result_class = query_type(caller->owner, descriptor_result(access->descriptor));
  return bridge->type != TYPE_REF || access->result_class;
}

// Returns what stands for the bridge's result.
static Node *add_direct_call(Cursor *at, const Node *bridge, const Access *access, Method *method) {
  ir_add_initialize(at, method->owner);
  Node *result = ir_add_call(at, IR_CALL, method, bridge->input_count, bridge->inputs);
  if (!access->result_class) return bridge->type == TYPE_VOID ? NULL : result;
  result = IR_ADD_NODE(at, IR_CAST, TYPE_REF, result);
  result->class = access->result_class;
  result->facts = facts_of_class(access->result_class);
  return result;
}

Node *fold_var_handle(Function *function, Node *bridge) {
  Node *handle = bridge->input_count ? ir_origin(bridge->inputs[0]) : bridge;
  Access access;
  if (handle->op != IR_OBJECT || !is_direct(handle->symbol->object) || !find_access(bridge, &access)) return bridge;
  Method *method = access_method(object_class(handle->symbol->object), access.mode, access.descriptor);
  Cursor at = ir_before(function, bridge);
  return method ? add_direct_call(&at, bridge, &access, method) : bridge;
}

static const char *plural_name(char kind) {
  static const char KINDS[] = "ZBSCIJFDL";
  static const char *const NAMES[] = {"Booleans", "Bytes",  "Shorts",  "Chars",     "Ints",
                                      "Longs",    "Floats", "Doubles", "References"};
  return NAMES[strchr(KINDS, kind) - KINDS];
}

// The arguments are the coordinates, which tell the kind of handle, and then the values.
static Class *likely_class(const Access *access) {
  const char *first = access->descriptor + 1;
  const char *value = descriptor_result(access->descriptor);
  bool only_reads = strncmp(access->mode, "get", 3) == 0 && strncmp(access->mode, "getAnd", 6) != 0;
  int coordinates = only_reads ? 0 : strstr(access->mode, "ompareAnd") ? -2 : -1;
  EACH_PARAMETER (type, access->descriptor) {
    coordinates++;
    if (!only_reads) value = type;
  }
  char kind = descriptor_kind(value);
  if (kind == 'V' || coordinates < 1 || coordinates > 2) return NULL;
  bool is_view = coordinates == 2 && (*first != '[' || (first[1] == 'B' && kind != 'B'));
  const char *inner = coordinates == 1 ? "FieldInstanceReadWrite"
                      : !is_view       ? "Array"
                      : *first == '['  ? "ArrayHandle"
                                       : "ByteBufferHandle";
  char name[96];
  snprintf(name, sizeof name, VAR_HANDLE "%s%s$%s", is_view ? "ByteArrayAs" : "", plural_name(kind), inner);
  return query_class_named(loader_builtin(LOADER_BOOT), name);
}

static void require(Cursor *at, Node *condition, Block *otherwise) {
  Cursor refused = *at;
  refused.block = ir_add_fork(at, IR_IF, condition, BIAS_TRUE);
  ir_add_goto(&refused, otherwise);
}

static void guard_access(Function *function, Node *bridge, const Access *access, Class *class, Method *method) {
  Cursor at = {function, bridge->block, NULL, bridge->scope, bridge->bci};
  Cursor slow = at;
  slow.block = ir_block_new(function, at.block->handler);
  Block *merge = ir_split_before(function, bridge);
  Node *handle = bridge->inputs[0];
  require(&at, ir_add_compare(&at, NOT_EQUAL, handle, ir_constant(function, TYPE_REF, 0)), slow.block);
  require(&at, ir_add_compare(&at, EQUAL, IR_ADD_NODE(&at, IR_CLASS_OF, TYPE_I32, handle), ir_class(function, class)),
          slow.block);
  Node *is_exact = IR_ADD_NODE(&at, IR_LOAD_FIELD, TYPE_I32, handle);
  is_exact->field = class_declared_field(CLASS(VAR_HANDLE), "exact", "Z");
  require(&at, ir_add_compare(&at, EQUAL, is_exact, ir_constant(function, TYPE_I32, 0)), slow.block);
  Node *results[] = {add_direct_call(&at, bridge, access, method), ir_add_copy(&slow, bridge)};
  ir_add_goto(&at, merge);
  ir_add_goto(&slow, merge);
  Cursor merging = ir_before(function, bridge);
  ir_replace(bridge, bridge->type == TYPE_VOID ? NULL : ir_add(&merging, IR_PHI, bridge->type, 2, results));
}

bool guard_var_handles(Function *function, [[maybe_unused]] Optimizer *optimizer) {
  NodeList bridges = {0};
  EACH_BLOCK (block, function->blocks) {
    EACH_NODE (node, block)
      if (node->op == IR_CALL_BRIDGE && !node->number && !block->exceptional) VECTOR_PUSH(&bridges, node);
  }
  bool changed = false;
  VECTOR_EACH (bridge, &bridges) {
    (*bridge)->number = 1;
    Access access;
    Class *class = find_access(*bridge, &access) ? likely_class(&access) : NULL;
    Method *method = class ? access_method(class, access.mode, access.descriptor) : NULL;
    if (method) guard_access(function, *bridge, &access, class, method);
    changed |= method != NULL;
  }
  free(bridges.items);
  if (changed) ir_tidy(function);
  return changed;
}
