// A thread's interpreter stack. Slots grow up from its start and frames down from its end, and neither holds an address
// within it. A callee's first slots are the caller's operands that make its arguments, and it leaves its result in the
// first of them.
#pragma once

#include "runtime/interp/body.h"
#include "runtime/thread/thread.h"

typedef struct {
  Op *pc;           // Stored before anything that may collect, throw or walk the stack.
  const Body *body; // Null in the frame that starts an activation.
  uint32_t base;    // Of its first slot, in bytes from the start of the stack.
  uint32_t dropped; // Non-zero while a handler is sought: its operands are no longer roots.
} Frame;

typedef struct {
  Object *object;
  uint32_t frame; // In bytes from the start of the stack.
  bool of_method; // Taken by a synchronized method and not by monitorenter.
} HeldLock;

typedef struct InterpreterStack {
  Frame *top;
  struct Activation *activation; // The innermost one.
  VECTOR(HeldLock) locks;        // Innermost last.
  size_t size;
  Value slots[];
} InterpreterStack;

static inline uint32_t stack_offset(const InterpreterStack *stack, const void *address) {
  return (uint32_t)((const char *)address - (const char *)stack);
}
static inline Value *frame_slots(InterpreterStack *stack, const Frame *frame) {
  return (Value *)((char *)stack + frame->base);
}
static inline const Site *frame_site(const Frame *frame) { return &frame->body->sites[frame->pc - frame->body->ops]; }

// Where the arguments for interpreter_run go. Throws StackOverflowError, and otherwise never collects.
Value *interpreter_reserve(const Body *body);
// Runs a new activation. Nothing may collect between the two calls.
Value interpreter_run(const Body *body, Value *arguments);

// Releases the monitors that the top frame holds. Returns false if monitorenter took any of them.
bool release_frame_locks(InterpreterStack *stack);
