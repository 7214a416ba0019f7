// Each operation is run by a handler, which ends by jumping to the next, so the interpreter's state stays in registers.
// Handlers that call nothing need no frame, so the common ones leave their rare cases to other handlers.
#pragma once

#include "runtime/arch/arch.h"
#include "runtime/classfile/opcodes.h"
#include "runtime/interp/frames.h"
#include "runtime/interp/watcher.h"

#define HANDLER_PARAMETERS                                                            \
  [[maybe_unused]] Op *pc, [[maybe_unused]] Value *fp, [[maybe_unused]] Frame *frame, \
      [[maybe_unused]] InterpreterStack *stack, [[maybe_unused]] Thread *thread
typedef JAVA_CALL void Handler(HANDLER_PARAMETERS);
#define HANDLER(name) JAVA_CALL __attribute__((noinline)) void name(HANDLER_PARAMETERS)

static inline LowAddress handler_address(Handler *handler) { return (LowAddress)(uintptr_t)handler; }
static inline Handler *op_handler(const Op *op) {
  return (Handler *)(uintptr_t)__atomic_load_n(&op->handler, __ATOMIC_ACQUIRE);
}
static inline void op_link(Op *op, Handler *handler) {
  __atomic_store_n(&op->handler, handler_address(handler), __ATOMIC_RELEASE);
}
// For what needs an initialised class. Until it is, the operation is linked anew each time that it runs.
static inline void op_link_if_initialized(Op *op, Handler *handler, const Class *class) {
  if (__atomic_load_n(&class->state, __ATOMIC_ACQUIRE) == CLASS_INITIALIZED && !interpreter_watcher)
    op_link(op, handler);
}
static inline void initialize_for_instruction(Class *class) {
  if (UNLIKELY(interpreter_watcher))
    interpreter_watcher->initialize(class);
  else
    class_initialize(class);
}

// Stops the frame at an operation, and returns the instruction that it came from.
static inline Instruction stop_at(Frame *frame, Op *pc) {
  frame->pc = pc;
  return instruction_at(frame->body->method->code, frame_site(frame)->bci);
}

#define SLOT(operand) (*(Value *)((char *)fp + pc->operand))
#define GO(handler) __attribute__((musttail)) return (handler)(pc, fp, frame, stack, thread)
#define DISPATCH() GO(op_handler(pc))
#define NEXT() \
  pc++;        \
  DISPATCH()
#define POLL_REQUESTED() UNLIKELY(__atomic_load_n(&thread->poll_requested, __ATOMIC_RELAXED))
// Polls as the operation `from`, and continues at `to`.
#define JUMP(from, to)      \
  do {                      \
    Op *from_ = (from);     \
    pc = (to);              \
    if (POLL_REQUESTED()) { \
      frame->pc = from_;    \
      GO(op_poll);          \
    }                       \
    DISPATCH();             \
  } while (0)

// By opcode: a = b op c, where `c` is a slot in the first table and the value itself in the second.
extern Handler *const arithmetic_handlers[OPCODE_COUNT], *const immediate_handlers[OPCODE_COUNT];
// In the order of ifeq to ifle: compare `a` with `b`, which again is a slot or a value.
enum { CONDITION_COUNT = 6 };
extern Handler *const branch_handlers[CONDITION_COUNT], *const immediate_branch_handlers[CONDITION_COUNT];
// By opcode: `a` is the element, `b` the array and `c` the index.
extern Handler *const array_handlers[OPCODE_COUNT];
// Returns the value in `a`, narrowed to this kind.
Handler *return_handler(char kind);

Handler op_move, op_move_pair, op_constant, op_goto, op_jsr, op_ret, op_table_switch, op_lookup_switch, op_poll;
Handler op_link_field, op_link_constant, op_link_new, op_link_new_array, op_link_type_test, op_new_multi_array;
Handler op_array_length, op_throw, op_null_pointer;
Handler op_monitor_enter, op_monitor_exit, op_lock_method, op_unlock_method;
Handler op_link_call, op_call_compiled, op_call_native, op_register_finalizer, op_count, op_watch_step;

// The counter that op_count adds to for this method, or null unless -XX:+PrintInterpreted is on.
uint64_t *profile_counter(const Method *method);

// Finds superclasses without a call. False means that class_is_subtype must decide.
static inline bool is_plainly_subtype(const Class *class, const Class *target) {
  return class == target || (target->depth < DISPLAY_SIZE && class->display[target->depth] == low_address(target));
}
