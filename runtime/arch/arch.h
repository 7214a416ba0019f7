// What depends on the CPU: calling conventions, frames and the thread register.
//
// Compiled Java methods use LLVM's `preserve_none` convention, which has no callee-saved registers. So a frame is
// described by its frame pointer and return address alone, and a throw restores nothing else.
// Types narrower than int travel widened to int, and references as full pointers.
#pragma once

#include "runtime/base/base.h"

#define JAVA_CALL __attribute__((preserve_none))

enum { JAVA_INTEGER_REGISTERS = 12, C_INTEGER_REGISTERS = 6, FLOAT_REGISTERS = 8 };

// The arguments of one call. Those that find no register of their class go on the stack, in order, eight bytes each.
typedef struct {
  Value integers[JAVA_INTEGER_REGISTERS];
  Value floats[FLOAT_REGISTERS];
  Value *stack;
  size_t stack_count; // Only for outgoing calls.
} CallRegisters;

// A callee's result, from both kinds of register. Bits beyond the result's width are undefined.
typedef struct {
  Value integer;
  double floating; // A float is in its low bits.
} CallResult;

CallResult arch_call_java(const void *machine_code, const CallRegisters *arguments);
CallResult arch_call_c(void (*function)(void), const CallRegisters *arguments);

// What a frame pointer points to. All our C code keeps frame pointers.
typedef struct NativeFrame {
  struct NativeFrame *caller;
  uintptr_t return_address;
} NativeFrame;

// The caller's stack pointer at the call that made this frame.
static inline char *frame_caller_sp(const NativeFrame *frame) { return (char *)(frame + 1); }

// Continues in a compiled frame.
_Noreturn void arch_resume(uintptr_t pc, void *frame_pointer, void *stack_pointer);

// A compiled method that calls others starts by comparing the stack pointer with Thread.entry_limit. Before its entry
// stand a mask of the integer registers that hold references, and the call that a failed check jumps back to.
enum { ENTRY_PREFIX_SIZE = 7, ENTRY_STACK_REFERENCES = 1 << 15 };

static inline uint16_t arch_entry_references(const char *entry) {
  uint16_t mask;
  __builtin_memcpy(&mask, entry - ENTRY_PREFIX_SIZE, sizeof mask);
  return mask;
}

// Points the register through which compiled code reaches its Thread.
void arch_set_thread_register(Thread *thread);

// Compiled code can reach an interpreted method through any of this many vtable slots.
enum { INTERPRETER_STUB_COUNT = 8192, INTERPRETER_STUB_SIZE = 5 };
extern const char arch_interpreter_stubs[];

// The vtable entry that calls interpreter_enter_virtual. Later slots get an entry that refuses the call.
static inline LowAddress interpreter_stub(uint32_t slot) {
  if (slot > INTERPRETER_STUB_COUNT) slot = INTERPRETER_STUB_COUNT;
  return low_address(arch_interpreter_stubs + (size_t)slot * INTERPRETER_STUB_SIZE);
}
