// Gives each method its Body at its first call.
#include "runtime/class/native.h"
#include "runtime/class/resolve.h"
#include "runtime/interp/builder.h"
#include "runtime/interp/marshal.h"
#include "runtime/stack/walk.h"

static Body *calling_body(Method *method) {
  BodyBuilder builder = {.method = method, .visible = !method->machine_code, .slot_count = method->argument_slots};
  builder.result_kind = descriptor_kinds(method->descriptor, !(method->access & ACC_STATIC), builder.kinds);
  builder_start(&builder, NATIVE_BCI);
  int32_t plan = (int32_t)plan_call(builder.kinds, builder.result_kind);
  if (method->machine_code) {
    builder_start_site(&builder, NATIVE_BCI, false); // The callee keeps alive what it needs.
    builder_emit(&builder, op_call_compiled, 0, (int32_t)method->machine_code, plan);
  } else {
    if (method->access & ACC_SYNCHRONIZED) builder_emit(&builder, op_lock_method, 0, 0, 0);
    builder_emit(&builder, op_call_native, 0, 0, plan);
    builder_start_site(&builder, NATIVE_BCI, false);
    if (method->access & ACC_SYNCHRONIZED) builder_emit(&builder, op_unlock_method, 0, 0, 0);
  }
  builder_emit(&builder, return_handler('V'), 0, 0, 0); // The result is in place.
  return builder_finish(&builder);
}

Body *method_body_slow(Method *method) {
  if (method->access & ACC_ABSTRACT) throw_selection_error(method->owner, method, method);
  if (!method->machine_code && method->binding && !method->binding->function) {
    Body *shared = method_body(native_replacement(method));
    __atomic_store_n(&method->interpreter_data, shared, __ATOMIC_RELEASE);
    return shared;
  }
  bool interpreted = method->code && !method->machine_code && !method->binding;
  Body *body = interpreted ? translate_method(method) : calling_body(method);
  void *first = NULL;
  if (__atomic_compare_exchange_n(&method->interpreter_data, &first, body, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    return body;
  return first;
}
