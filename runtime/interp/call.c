// Calls from C into Java. A known method that has machine code is called without parsing its class file.
#include "runtime/interp/call.h"

#include "runtime/classfile/descriptor.h"
#include "runtime/heap/heap.h"
#include "runtime/interp/frames.h"
#include "runtime/interp/marshal.h"
#include "runtime/interp/select.h"
#include "runtime/stack/throw.h"

#include <stdarg.h>

// The methods that C code names have few parameters.
enum { KNOWN_ARGUMENT_SLOTS = 24 };

typedef struct {
  char kinds[KNOWN_ARGUMENT_SLOTS + 1];
  char result_kind;
  Value slots[KNOWN_ARGUMENT_SLOTS];
} Arguments;

static Value call_body(const Body *body, const Value *slots) {
  LowAddress machine_code = body->method->machine_code;
  if (machine_code)
    return call_compiled_by(plan_call(body->kinds, body->result_kind), machine_code, body->kinds, slots,
                            body->result_kind);
  Value *arguments = interpreter_reserve(body);
  memcpy(arguments, slots, body->method->argument_slots * sizeof(Value));
  return interpreter_run(body, arguments);
}

Value call_method(Method *method, const Value *arguments) {
  const Body *body = method_body(method);
  Value slots[method->argument_slots + 1];
  Value *slot = slots;
  for (const char *kind = body->kinds; *kind; slot += kind_slots(*kind++)) *slot = slot_value(*kind, *arguments++);
  return call_body(body, slots);
}

static Value next_value(va_list *values, char kind) {
  switch (kind) {
  case 'L': return (Value){.l = va_arg(*values, Object *)};
  case 'J': return (Value){.j = va_arg(*values, jlong)};
  case 'F': return (Value){.f = (jfloat)va_arg(*values, double)};
  case 'D': return (Value){.d = va_arg(*values, double)};
  default: return (Value){.j = va_arg(*values, jint)};
  }
}

// The first `skipped` arguments are not among the values, and become null.
static void read_arguments(Arguments *arguments, const Known *method, unsigned skipped, va_list *values) {
  char kinds[KINDS_SIZE];
  arguments->result_kind = descriptor_kinds(method->descriptor, !(method->answer.access & ACC_STATIC), kinds);
  if (kinds_slot_count(kinds) > KNOWN_ARGUMENT_SLOTS) fatal("%s has too many parameters to call from C", method->name);
  memcpy(arguments->kinds, kinds, sizeof(arguments->kinds));
  arguments->slots[0].l = NULL;
  Value *slot = arguments->slots + skipped;
  for (const char *kind = kinds + skipped; *kind; slot += kind_slots(*kind++)) *slot = next_value(values, *kind);
}

// Initialises the class, and makes an instance of it the receiver if asked to, while the arguments are roots.
static void prepare_class(Class *class, Arguments *arguments, bool instantiate) {
  Object *objects[KNOWN_ARGUMENT_SLOTS];
  Value *homes[KNOWN_ARGUMENT_SLOTS];
  uint32_t count = 0;
  Value *slot = arguments->slots;
  for (const char *kind = arguments->kinds; *kind; slot += kind_slots(*kind++)) {
    if (*kind != 'L') continue;
    objects[count] = slot->l;
    homes[count++] = slot;
  }
  ROOT_ARRAY(objects, count);
  class_initialize(class);
  if (instantiate) objects[0] = heap_new(class);
  for (uint32_t i = 0; i < count; i++) homes[i]->l = objects[i];
}

static Value call_exactly(const KnownAnswer *method, const Arguments *arguments) {
  if (method->machine_code)
    return call_compiled(method->machine_code, arguments->kinds, arguments->slots, arguments->result_kind);
  return call_body(method_body(&class_members(low_pointer(method->class))->methods[method->index]), arguments->slots);
}

static Value call_virtual(const KnownAnswer *method, const Arguments *arguments) {
  Class *owner = low_pointer(method->class), *receiver = object_class(arguments->slots[0].l);
  LowAddress machine_code = selected_machine_code(receiver, owner, method->slot);
  if (machine_code) return call_compiled(machine_code, arguments->kinds, arguments->slots, arguments->result_kind);
  return call_body(method_body(select_or_throw(receiver, &class_members(owner)->methods[method->index])),
                   arguments->slots);
}

Value call_java(const Known *method, ...) {
  Arguments arguments;
  va_list values;
  va_start(values, method);
  read_arguments(&arguments, method, 0, &values);
  va_end(values);
  const KnownAnswer *answer = &method->answer;
  if (answer->access & ACC_STATIC) {
    Class *class = low_pointer(answer->class);
    if (__atomic_load_n(&class->state, __ATOMIC_ACQUIRE) != CLASS_INITIALIZED) prepare_class(class, &arguments, false);
    return call_exactly(answer, &arguments);
  }
  REQUIRE_NON_NULL(arguments.slots[0].l);
  return answer->slot == NO_SLOT ? call_exactly(answer, &arguments) : call_virtual(answer, &arguments);
}

void *new_object(const Known *constructor, ...) {
  Arguments arguments;
  va_list values;
  va_start(values, constructor);
  read_arguments(&arguments, constructor, 1, &values);
  va_end(values);
  prepare_class(low_pointer(constructor->answer.class), &arguments, true);
  Object *object = arguments.slots[0].l;
  ROOT(object);
  call_exactly(&constructor->answer, &arguments);
  return object;
}
