// The handlers for calls and returns. A call's arguments start at `a`.
#include "runtime/class/names.h"
#include "runtime/class/native.h"
#include "runtime/class/resolve.h"
#include "runtime/interp/call.h"
#include "runtime/interp/dynamic.h"
#include "runtime/interp/handlers.h"
#include "runtime/interp/marshal.h"
#include "runtime/interp/member_name.h"
#include "runtime/interp/select.h"
#include "runtime/jni/foreign.h"
#include "runtime/stack/throw.h"

// What a call that is not simply to one Body has resolved to.
typedef struct {
  Method *method;
  const Class *interface; // That an invokeinterface names.
  uint32_t slot;
  uint32_t argument_slots;
  uint32_t appendix;
  CallPlan plan;
  char result_kind;
  char kinds[];
} Call;

static HANDLER(op_stack_overflow) {
  frame->pc = pc;
  throw_stack_overflow();
}

#define ENTER(callee)                                                                                  \
  do {                                                                                                 \
    Body *body_ = (callee);                                                                            \
    Value *arguments_ = &SLOT(a);                                                                      \
    if (UNLIKELY((char *)arguments_ + body_->frame_size > (char *)(frame - 1))) GO(op_stack_overflow); \
    frame->pc = pc;                                                                                    \
    stack->top = --frame;                                                                              \
    fp = arguments_;                                                                                   \
    frame->body = body_;                                                                               \
    frame->base = stack_offset(stack, fp);                                                             \
    frame->dropped = false;                                                                            \
    JUMP(body_->ops, body_->ops + 1);                                                                  \
  } while (0)

#define LEAVE()                   \
  stack->top = ++frame;           \
  pc = frame->pc;                 \
  fp = frame_slots(stack, frame); \
  NEXT()

static HANDLER(op_return) { LEAVE(); }

#define RETURN_HANDLER(name, result) \
  static HANDLER(name) {             \
    fp[0].j = (result);              \
    LEAVE();                         \
  }
RETURN_HANDLER(op_return_value, SLOT(a).j)
RETURN_HANDLER(op_return_boolean, SLOT(a).i & 1)
RETURN_HANDLER(op_return_byte, (jbyte)SLOT(a).i)
RETURN_HANDLER(op_return_char, (jchar)SLOT(a).i)
RETURN_HANDLER(op_return_short, (jshort)SLOT(a).i)

Handler *return_handler(char kind) {
  switch (kind) {
  case 'V': return op_return;
  case 'Z': return op_return_boolean;
  case 'B': return op_return_byte;
  case 'C': return op_return_char;
  case 'S': return op_return_short;
  default: return op_return_value;
  }
}

// The bodies of compiled and native methods, where `c` is a CallPlan.

HANDLER(op_call_compiled) {
  frame->pc = pc;
  fp[0] = call_compiled_by((CallPlan)pc->c, (LowAddress)pc->b, frame->body->kinds, fp, frame->body->result_kind);
  LEAVE();
}

HANDLER(op_call_native) {
  const Body *body = frame->body;
  frame->pc = pc;
  if (UNLIKELY(interpreter_watcher)) interpreter_watcher->call_native(body->method, fp);
  const NativeBinding *binding = body->method->binding;
  fp[0] = LIKELY(binding) ? call_native_by((CallPlan)pc->c, binding->function, body->kinds, fp, body->result_kind)
                          : jni_call_method(body, fp);
  NEXT();
}

// Both the start of Object.<init> and all that a call of it does.
HANDLER(op_register_finalizer) {
  if (UNLIKELY(object_class(SLOT(a).l)->flags & CLASS_HAS_FINALIZER)) {
    frame->pc = pc;
    call_java(METHOD("java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V"), SLOT(a).l);
  }
  NEXT();
}

// Ordinary calls.

static HANDLER(op_call_static) { ENTER(pc->pointer); }

static HANDLER(op_call_direct) {
  if (UNLIKELY(!SLOT(a).l)) GO(op_null_pointer);
  ENTER(pc->pointer);
}

static _Noreturn void throw_foreign_receiver(const Class *receiver, const Class *interface) {
  SCOPED_ARENA(arena);
  throw_new("java/lang/IllegalAccessError", "Receiver class %s must be the current class or a subtype of interface %s",
            class_external_name(&arena, receiver), class_external_name(&arena, interface));
}

static HANDLER(op_call_from_interface) {
  const Class *interface = frame->body->method->owner;
  frame->pc = pc;
  if (SLOT(a).l && !class_interface_slots(object_class(SLOT(a).l), interface))
    throw_foreign_receiver(object_class(SLOT(a).l), interface);
  GO(op_call_direct);
}

static _Noreturn void throw_not_implemented(const Class *receiver, const Class *interface) {
  SCOPED_ARENA(arena);
  throw_new("java/lang/IncompatibleClassChangeError", "Class %s does not implement the requested interface %s",
            class_external_name(&arena, receiver), class_external_name(&arena, interface));
}

// Any call that selects by its receiver.
static HANDLER(op_call_selected) {
  const Call *call = pc->pointer;
  frame->pc = pc;
  REQUIRE_NON_NULL(SLOT(a).l);
  Class *receiver = object_class(SLOT(a).l);
  if (call->interface && !class_interface_slots(receiver, call->interface))
    throw_not_implemented(receiver, call->interface);
  // Without an interface, the call's slot is in the vtable.
  const Class *slot_owner = call->interface ? call->method->owner : receiver;
  LowAddress machine_code = receiver->members ? 0 : selected_machine_code(receiver, slot_owner, (int32_t)call->slot);
  if (!machine_code) {
    Method *selected =
        call->interface ? select_or_throw(receiver, call->method) : class_members(receiver)->vtable[call->slot];
    if (selected->access & ACC_ABSTRACT) throw_selection_error(receiver, call->method, selected);
    ENTER(method_body(selected));
  }
  Value result = call_compiled_by(call->plan, machine_code, call->kinds, &SLOT(a), call->result_kind);
  SLOT(a) = result;
  NEXT();
}

// Null unless the method has run before.
static inline Body *body_in_slot(const Class *class, uint32_t slot) {
  const ClassMembers *members = __atomic_load_n(&class->members, __ATOMIC_ACQUIRE);
  return LIKELY(members) ? method_body_if_made(members->vtable[slot]) : NULL;
}

static HANDLER(op_call_virtual) {
  const Call *call = pc->pointer;
  if (UNLIKELY(!SLOT(a).l)) GO(op_null_pointer);
  Body *body = body_in_slot(object_class(SLOT(a).l), call->slot);
  if (UNLIKELY(!body)) GO(op_call_selected);
  ENTER(body);
}

static HANDLER(op_call_interface) {
  const Call *call = pc->pointer;
  if (UNLIKELY(!SLOT(a).l)) GO(op_null_pointer);
  const Class *receiver = object_class(SLOT(a).l), *owner = call->method->owner;
  const uint16_t *slots = class_interface_slots(receiver, owner);
  if (UNLIKELY(!slots)) GO(op_call_selected);
  if (call->interface && call->interface != owner && !class_interface_slots(receiver, call->interface))
    GO(op_call_selected);
  Body *body = body_in_slot(receiver, slots[call->slot]);
  if (UNLIKELY(!body)) GO(op_call_selected);
  ENTER(body);
}

// java.lang.invoke. The callee takes the arguments where they are, whatever their number.

static HANDLER(op_call_with_appendix) {
  const Call *call = pc->pointer;
  (&SLOT(a))[call->argument_slots].l = class_kept(frame->body->method->owner, call->appendix);
  ENTER(method_body(call->method));
}

static HANDLER(op_call_polymorphic) {
  if (UNLIKELY(!SLOT(a).l)) GO(op_null_pointer);
  GO(op_call_with_appendix);
}

static HANDLER(op_invoke_basic) {
  if (UNLIKELY(!SLOT(a).l)) GO(op_null_pointer);
  ENTER(method_body(method_handle_entry(SLOT(a).l)));
}

static Method *trailing_member(const Op *op, const Value *arguments) {
  return member_name_method(arguments[((const Call *)op->pointer)->argument_slots - 1].l);
}

static HANDLER(op_link_to_static) {
  frame->pc = pc;
  ENTER(method_body(trailing_member(pc, &SLOT(a))));
}

static HANDLER(op_link_to_special) {
  frame->pc = pc;
  REQUIRE_NON_NULL(SLOT(a).l);
  Method *method = trailing_member(pc, &SLOT(a));
  if (UNLIKELY(is_invoke_intrinsic(method))) GO(op_invoke_basic);
  ENTER(method_body(method));
}

static HANDLER(op_link_to_selected) {
  frame->pc = pc;
  REQUIRE_NON_NULL(SLOT(a).l);
  ENTER(method_body(select_or_throw(object_class(SLOT(a).l), trailing_member(pc, &SLOT(a)))));
}

// Linking.

static Call *new_call(Class *from, Method *method, const char *descriptor, bool has_receiver) {
  char kinds[KINDS_SIZE];
  char result_kind = descriptor_kinds(descriptor, has_receiver, kinds);
  size_t size = strlen(kinds) + 1;
  Call *call = class_allocate(from, sizeof(Call) + size);
  *call = (Call){.method = method, .slot = (uint32_t)method->slot, .argument_slots = kinds_slot_count(kinds)};
  call->plan = plan_call(kinds, result_kind);
  call->result_kind = result_kind;
  memcpy(call->kinds, kinds, size);
  return call;
}

static Handler *link_to(Op *op, Handler *handler, void *target) {
  __atomic_store_n(&op->pointer, target, __ATOMIC_RELEASE);
  op_link(op, handler);
  return handler;
}

static Handler *link_static(Op *op, Method *method) {
  initialize_for_instruction(method->owner);
  __atomic_store_n(&op->pointer, method_body(method), __ATOMIC_RELEASE);
  op_link_if_initialized(op, op_call_static, method->owner);
  return op_call_static;
}

static Handler *link_adapter(Op *op, Class *from, const Linkage *linkage, const char *descriptor, bool has_receiver) {
  if (!linkage->has_object) return link_static(op, linkage->method);
  initialize_for_instruction(linkage->method->owner);
  Call *call = new_call(from, linkage->method, descriptor, has_receiver);
  call->appendix = linkage->object;
  return link_to(op, has_receiver ? op_call_polymorphic : op_call_with_appendix, call);
}

static Handler *intrinsic_handler(const Method *method) {
  if (strcmp(method->name, "invokeBasic") == 0) return op_invoke_basic;
  if (strcmp(method->name, "linkToStatic") == 0) return op_link_to_static;
  if (strcmp(method->name, "linkToSpecial") == 0) return op_link_to_special;
  if (strcmp(method->name, "linkToNative") == 0) throw_unsatisfied_link(method);
  return op_link_to_selected;
}

static Handler *link_call(Op *op, Method *from, Instruction instruction, const Value *arguments) {
  const ClassFile *file = class_members(from->owner)->file;
  uint16_t index = instruction.index;
  const char *descriptor = constant_descriptor(file, index);
  if (instruction.opcode == OP_INVOKEDYNAMIC)
    return link_adapter(op, from->owner, link_call_site(from, (uint16_t)instruction.bci, index), descriptor, false);
  Method *method = resolve_method(from, index, instruction.opcode);
  bool has_receiver = instruction.opcode != OP_INVOKESTATIC;
  if (is_invoke_intrinsic(method))
    return link_to(op, intrinsic_handler(method), new_call(from->owner, method, descriptor, has_receiver));
  if (method->flags & METHOD_POLYMORPHIC)
    return link_adapter(op, from->owner, link_polymorphic_call(from->owner, index, method), descriptor, true);
  if (!has_receiver) return link_static(op, method);
  // Without an instance, the method may not have been verified.
  if (!arguments->l) return op_null_pointer;
  if (method->flags & METHOD_CONSTRUCTOR && !method->owner->super) return link_to(op, op_register_finalizer, NULL);

  bool through_interface = instruction.opcode == OP_INVOKEINTERFACE;
  bool is_final = method->slot == NO_SLOT || (method->access | method->owner->access) & ACC_FINAL;
  // The verifier takes any object for an interface, so it has not proved this.
  if (instruction.opcode == OP_INVOKESPECIAL && class_is_interface(from->owner) &&
      !(method->flags & METHOD_CONSTRUCTOR))
    return link_to(op, op_call_from_interface, method_body(method));
  if (instruction.opcode == OP_INVOKESPECIAL || (is_final && !through_interface))
    return link_to(op, op_call_direct, method_body(method));
  const Class *named = resolve_class(from->owner, file->constants[index].first);
  Call *call = new_call(from->owner, method, descriptor, true);
  if (!through_interface) {
    call->slot = (uint32_t)method_virtual_slot(named, method);
    return link_to(op, op_call_virtual, call);
  }
  call->interface = named;
  if (class_is_interface(method->owner) && method->slot != NO_SLOT) return link_to(op, op_call_interface, call);
  return link_to(op, op_call_selected, call);
}

HANDLER(op_link_call) {
  Handler *handler = link_call(pc, frame->body->method, stop_at(frame, pc), &SLOT(a));
  GO(handler);
}
