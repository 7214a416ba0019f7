// What depends on the CPU: calling conventions, frames and the thread register.
//
// Compiled Java methods have no callee-saved registers. So a frame is described by its frame pointer and return address
// alone, and a throw restores nothing else. Types narrower than int travel widened to int, and references as full
// pointers. compiler/llvm/target_*.c has the other half of each CPU's conventions.
#pragma once

#include "runtime/arch/conventions.h"
#include "runtime/base/base.h"

// JAVA_CALL marks a C function that compiled code calls as it would a method. On RISC-V that is a plain C function, as
// long as it has no floating-point values, but C can call compiled code only through arch_call_java.
#ifdef __riscv
#define JAVA_CALL
enum { C_CAN_CALL_JAVA = false, JAVA_USES_FLOAT_REGISTERS = false };
#else
#define JAVA_CALL __attribute__((preserve_none))
enum { C_CAN_CALL_JAVA = true, JAVA_USES_FLOAT_REGISTERS = true };
#endif

enum {
  JAVA_INTEGER_REGISTERS = THIS_CPU(JAVA_INTEGERS),
  C_INTEGER_REGISTERS = THIS_CPU(C_INTEGERS),
  FLOAT_REGISTERS = 8
};

// The arguments of one call. Those that find no register of their class go on the stack, in order, eight bytes each.
typedef struct {
  Value integers[JAVA_INTEGER_REGISTERS];
  Value floats[FLOAT_REGISTERS];
  Value *stack;
  size_t stack_count; // Only for outgoing calls.
} CallRegisters;
static_assert(offsetof(CallRegisters, stack) == (size_t)CALL_STACK &&
              sizeof(CallRegisters) == (size_t)CALL_REGISTERS_SIZE);

// A float as its register holds it. RISC-V takes any other upper half for a NaN.
static inline Value float_register(Value value) {
#ifdef __riscv
  value.j |= ~(jlong)UINT32_MAX;
#endif
  return value;
}

// A callee's result, from both kinds of register. Bits beyond the result's width are undefined.
typedef struct {
  Value integer;
  double floating; // A float is in its low bits.
} CallResult;

CallResult arch_call_java(const void *machine_code, const CallRegisters *arguments);
CallResult arch_call_c(void (*function)(void), const CallRegisters *arguments);

// What a frame pointer points to, or on RISC-V what it points just past. All our C code keeps frame pointers.
typedef struct NativeFrame {
  struct NativeFrame *caller;
  uintptr_t return_address;
} NativeFrame;

// Every read of a frame goes through this.
static inline NativeFrame *frame_links(const NativeFrame *frame) {
#ifdef __riscv
  frame--;
#endif
  return (NativeFrame *)frame;
}

// As setjmp and longjmp. The compiler's own pair saves less, where there is one.
#ifdef __x86_64__
typedef void *JumpBuffer[5];
#define arch_set_jump(buffer) __builtin_setjmp(buffer)
#define arch_long_jump(buffer) __builtin_longjmp(buffer, 1)
#else
#include <setjmp.h>
typedef jmp_buf JumpBuffer;
#define arch_set_jump(buffer) _setjmp(buffer)
#define arch_long_jump(buffer) _longjmp(buffer, 1)
#endif

// Continues in a compiled frame.
_Noreturn void arch_resume(uintptr_t pc, void *frame_pointer, void *stack_pointer);

enum { ENTRY_STACK_REFERENCES = 1 << JAVA_INTEGER_REGISTERS };

// The mask before the entry of a method that checks the stack.
static inline uint32_t arch_entry_references(const char *entry) {
  uint32_t mask;
  __builtin_memcpy(&mask, entry - THIS_CPU(ENTRY_PREFIX_SIZE), sizeof mask);
  return mask & (2 * ENTRY_STACK_REFERENCES - 1);
}

// Points the register through which compiled code reaches its Thread.
void arch_set_thread_register(Thread *thread);

enum { INTERPRETER_STUB_SIZE = THIS_CPU(INTERPRETER_STUB_SIZE) };
extern const char arch_interpreter_stubs[];

// The vtable entry that calls interpreter_enter_virtual. Later slots get an entry that refuses the call.
static inline LowAddress interpreter_stub(uint32_t slot) {
  if (slot > INTERPRETER_STUB_COUNT) slot = INTERPRETER_STUB_COUNT;
  return low_address(arch_interpreter_stubs + (size_t)slot * INTERPRETER_STUB_SIZE);
}
