// Activations: entering and leaving the interpreter, finding exception handlers, and showing frames and roots.
#include "runtime/class/resolve.h"
#include "runtime/interp/handlers.h"
#include "runtime/interp/interpreter.h"
#include "runtime/stack/throw.h"

#include <stdlib.h>
#include <sys/mman.h>

typedef struct Activation {
  StackRecord record;
  struct Activation *outer;
  uint32_t top; // The offset of its innermost frame, while it is not the innermost activation.
  JumpBuffer jump_buffer;
} Activation;

enum { SMALLEST_STACK = 256 << 10, LARGEST_STACK = 1 << 30 };

static Frame *stack_bottom(InterpreterStack *stack) { return (Frame *)((char *)stack + stack->size); }

// Frames are about half the size of HotSpot's interpreted ones, so recursion goes about as deep as in its compiled
// code.
static InterpreterStack *new_stack(Thread *thread) {
  size_t size = align_up(2 * thread->stack_size, 1 << 16);
  if (size < SMALLEST_STACK) size = SMALLEST_STACK;
  if (size > LARGEST_STACK) size = LARGEST_STACK;
  InterpreterStack *stack =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (stack == MAP_FAILED) throw_stack_overflow();
  stack->size = size;
  stack->top = stack_bottom(stack);
  return thread->interpreter = stack;
}

void interpreter_release(Thread *thread) {
  InterpreterStack *stack = thread->interpreter;
  if (!stack) return;
  thread->interpreter = NULL;
  free(stack->locks.items);
  munmap(stack, stack->size);
}

Value *interpreter_reserve(const Body *body) {
  Thread *thread = current_thread;
  if (UNLIKELY((uintptr_t)__builtin_frame_address(0) < thread->stack_limit)) throw_stack_overflow();
  InterpreterStack *stack = LIKELY(thread->interpreter) ? thread->interpreter : new_stack(thread);
  const Frame *top = stack->top;
  char *arguments = stack->activation ? (char *)frame_slots(stack, top) + top->body->frame_size : (char *)stack->slots;
  if (UNLIKELY(arguments + body->frame_size > (const char *)(top - 2))) throw_stack_overflow();
  return (Value *)arguments;
}

typedef struct {
  Class *from, *resolved;
  uint16_t index;
} CatchType;

static void resolve_catch_type(void *context) {
  CatchType *type = context;
  type->resolved = resolve_class(type->from, type->index);
}

// The frame's handler for the exception, or null. An error from resolving a catch type takes the exception's place.
static Op *find_handler(const Frame *frame, Object **exception) {
  const Site *site = frame_site(frame);
  if (!site->catches || (interpreter_watcher && *exception == interpreter_watcher->stop)) return NULL;
  const Method *method = frame->body->method;
  for (uint32_t i = 0; i < method->code->handler_count; i++) {
    const ExceptionHandler *handler = &method->code->handlers[i];
    if (site->bci < handler->start || site->bci >= handler->end) continue;
    CatchType type = {.from = method->owner, .index = handler->catch_type};
    Object *error = type.index ? try_call(resolve_catch_type, &type) : NULL;
    if (error)
      *exception = error;
    else if (!type.index || object_is_instance(*exception, type.resolved))
      return (Op *)&frame->body->ops[frame->body->handlers[i]];
  }
  return NULL;
}

static void refuse_held_monitors(void *) { throw_not_monitor_owner(); }

// Pops frames until one handles the thread's exception, and leaves that one ready to continue. If none does, the
// frame that started the activation is on top, and the result is the exception to pass on.
static Object *unwind(Thread *thread, InterpreterStack *stack) {
  Object *exception = thread->exception;
  thread->exception = NULL;
  ROOT(exception);
  for (; stack->top->body; stack->top++) {
    Frame *frame = stack->top;
    frame->dropped = true;
    Op *handler = find_handler(frame, &exception);
    if (handler) {
      frame->pc = handler;
      frame->dropped = false;
      frame_slots(stack, frame)[frame->body->local_count].l = exception;
      return NULL;
    }
    if (stack->locks.count && !release_frame_locks(stack)) exception = try_call(refuse_held_monitors, NULL);
  }
  return exception;
}

static HANDLER(op_exit) {}

// Runs the top frame until the activation ends. Returns the exception that ended it, if any.
static __attribute__((noinline)) Object *run_frames(Activation *activation) {
  bool thrown = arch_set_jump(activation->jump_buffer);
  Thread *thread = current_thread;
  InterpreterStack *stack = thread->interpreter;
  if (thrown) {
    Object *uncaught = unwind(thread, stack);
    if (uncaught) return uncaught;
  }
  Frame *frame = stack->top;
  op_handler(frame->pc)(frame->pc, frame_slots(stack, frame), frame, stack, thread);
  return NULL;
}

Value interpreter_run(const Body *body, Value *arguments) {
  // The first frame returns to the operation after the one at which its caller stands.
  static Op exit[2];
  if (UNLIKELY(!op_handler(&exit[1]))) op_link(&exit[1], op_exit);
  Thread *thread = current_thread;
  InterpreterStack *stack = thread->interpreter;
  Activation activation;
  activation.record = (StackRecord){.kind = RECORD_INTERPRETER, .data = activation.jump_buffer};
  activation.outer = stack->activation;
  if (activation.outer) activation.outer->top = stack_offset(stack, stack->top);
  uint32_t base = stack_offset(stack, arguments);
  *--stack->top = (Frame){.pc = exit, .base = base};
  *--stack->top = (Frame){.pc = (Op *)body->ops + 1, .body = body, .base = base};
  stack->activation = &activation;
  record_push(&activation.record);
  Object *uncaught = run_frames(&activation);
  thread->records = activation.record.outer;
  stack->activation = activation.outer;
  stack->top++;
  store_fence();
  if (UNLIKELY(uncaught)) throw_object(uncaught);
  return *arguments;
}

bool interpreter_walk(Thread *thread, const StackRecord *activation, FrameVisitor *visit, void *context) {
  InterpreterStack *stack = thread->interpreter;
  const Activation *walked = (const Activation *)activation;
  const Frame *frame = walked == stack->activation ? stack->top : (const Frame *)((char *)stack + walked->top);
  for (; frame->body; frame++) {
    if (!frame->body->visible) continue;
    const Method *method = frame->body->method;
    JavaFrame shown = {method->owner, method->index, frame_site(frame)->bci, method->flags & METHOD_FRAME_FLAGS};
    if (!visit(&shown, context)) return false;
  }
  return true;
}

// The slots from `limit` on belong to its callee.
static void visit_frame(InterpreterStack *stack, const Frame *frame, uint32_t limit, RootVisitor *visitor) {
  const Body *body = frame->body;
  uint32_t size = frame->dropped ? body->local_count * sizeof(Value) : body->frame_size;
  if (size > limit - frame->base) size = limit - frame->base;
  const uint32_t *map = body->maps + frame_site(frame)->map;
  Value *slots = frame_slots(stack, frame);
  for (uint32_t i = 0; i < size / sizeof(Value); i++) {
    bool is_return_address = slots[i].j & 1;
    if (map[i / 32] >> i % 32 & 1 && !is_return_address) visit_pointer(visitor, &slots[i].l);
  }
}

void interpreter_visit_roots(Thread *thread, RootVisitor *visitor) {
  InterpreterStack *stack = thread->interpreter;
  if (!stack) return;
  uint32_t limit = UINT32_MAX;
  for (const Frame *frame = stack->top; frame < stack_bottom(stack); limit = frame++->base)
    if (frame->body) visit_frame(stack, frame, limit, visitor);
  VECTOR_EACH (lock, &stack->locks) visit_pointer(visitor, &lock->object);
}
