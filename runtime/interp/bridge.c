// Calls from compiled code into the interpreter.
#include "runtime/class/resolve.h"
#include "runtime/interp/frames.h"
#include "runtime/interp/interpreter.h"
#include "runtime/interp/marshal.h"
#include "runtime/interp/site_table.h"
#include "runtime/stack/throw.h"

static Value enter(const Body *body, const CallRegisters *registers) {
  Value *arguments = interpreter_reserve(body);
  slots_from_registers(arguments, body->kinds, registers);
  return interpreter_run(body, arguments);
}

static Method *bridge_method(const Bridge *bridge) {
  return &class_members(low_pointer(bridge->owner))->methods[bridge->method_index];
}

Value interpreter_enter_bridge(const Bridge *bridge, const CallRegisters *arguments) {
  if (bridge->bci == BRIDGE_WHOLE_METHOD) return enter(method_body(bridge_method(bridge)), arguments);
  // Inlining can give one instruction several Bridges, which share its body and so its call site.
  Class *owner = low_pointer(bridge->owner);
  uint64_t key = site_key(SITE_BODY, bridge->method_index, bridge->bci);
  const Body *body = site_table_get(owner, key);
  if (UNLIKELY(!body)) body = site_table_add(owner, key, translate_alone(bridge_method(bridge), bridge->bci));
  return enter(body, arguments);
}

Value interpreter_enter_virtual(uint32_t slot, const CallRegisters *arguments) {
  Class *receiver = object_class(arguments->integers[0].l);
  if (UNLIKELY(slot >= INTERPRETER_STUB_COUNT))
    throw_new("java/lang/InternalError", "%s has more than %d virtual methods", receiver->name, INTERPRETER_STUB_COUNT);
  Method *method = class_members(receiver)->vtable[slot];
  if (UNLIKELY(method->access & ACC_ABSTRACT)) throw_selection_error(receiver, method, method);
  return enter(method_body(method), arguments);
}
