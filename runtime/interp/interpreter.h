// The interpreter, as the stack walker and compiled code see it.
// - Interpreted frames are position-independent data on a stack of their own, and interpreted calls do not recurse in
// C.
// - Each entry from C or compiled code starts an activation, marked on the C stack by a RECORD_INTERPRETER.
#pragma once

#include "runtime/arch/arch.h"
#include "runtime/stack/records.h"
#include "runtime/stack/walk.h"

// Shows the frames of one activation, innermost first. Returns false if the visitor ended the walk.
bool interpreter_walk(Thread *thread, const StackRecord *activation, FrameVisitor *visit, void *context);
void interpreter_visit_roots(Thread *thread, RootVisitor *visitor);
// When the thread ends.
void interpreter_release(Thread *thread);

// Under -XX:+PrintInterpreted and in an instrumented binary: shows each method that ran, with the sum of its calls and
// backward branches.
void interpreter_each_count(void (*visit)(const char *method, uint64_t count, void *context), void *context);

enum { BRIDGE_WHOLE_METHOD = 0xFFFF };

// What compiled code asks of the interpreter: a method that has no machine code, or one instruction of a method. The
// latter serves references that did not resolve at build time, and java.lang.invoke. Its arguments are the operands
// that the instruction pops, deepest first, and its result is what it pushes. It shows no frame of its own.
typedef struct {
  LowAddress owner;
  uint16_t method_index;
  uint16_t bci; // Or BRIDGE_WHOLE_METHOD.
} Bridge;

// Called by the stubs of arch.h with the caller's arguments. A result that is a float or double is returned as its
// bits.
Value interpreter_enter_bridge(const Bridge *bridge, const CallRegisters *arguments);
Value interpreter_enter_virtual(uint32_t slot, const CallRegisters *arguments);
