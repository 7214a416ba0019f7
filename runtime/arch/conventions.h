// The numbers that the compiler, the runtime's C and its assembly must agree on, for every CPU.
#pragma once

// How many arguments find an integer register, in a call of a compiled method and in a call of C.
#define X86_64_JAVA_INTEGERS 12
#define X86_64_C_INTEGERS 6
#define AARCH64_JAVA_INTEGERS 24
#define AARCH64_C_INTEGERS 8
#define RISCV64_JAVA_INTEGERS 8
#define RISCV64_C_INTEGERS 8

// A compiled method that calls others starts by comparing the stack pointer with Thread.entry_limit. The prefix before
// its entry starts with a mask of the integer registers that hold references, and ends with the call that a failed
// check jumps back to. The bit after those of the registers says that there are references on the stack.
#define X86_64_ENTRY_PREFIX_SIZE 7
#define X86_64_ENTRY_CHECK_SIZE 11
#define AARCH64_ENTRY_PREFIX_SIZE 12
#define AARCH64_ENTRY_CHECK_SIZE 20
#define RISCV64_ENTRY_PREFIX_SIZE 12
#define RISCV64_ENTRY_CHECK_SIZE 12

// Compiled code can reach an interpreted method through any of this many vtable slots.
#define INTERPRETER_STUB_COUNT 8192
#define X86_64_INTERPRETER_STUB_SIZE 5
#define AARCH64_INTERPRETER_STUB_SIZE 8
#define RISCV64_INTERPRETER_STUB_SIZE 4

// Compiled code passes floating-point values in integer registers on RISC-V, so it calls these functions of libm, and
// their variants for floats, under the prefix "arch_".
#define RISCV64_LIBM_CALLS fmod, floor, ceil, trunc, roundeven

// The value for the CPU that this file is being compiled for.
#if defined(__x86_64__)
#define THIS_CPU(name) X86_64_##name
#elif defined(__aarch64__)
#define THIS_CPU(name) AARCH64_##name
#elif defined(__riscv) && __riscv_xlen == 64
#define THIS_CPU(name) RISCV64_##name
#else
#error "jaotc-c runs on x86-64, AArch64 and RISC-V 64"
#endif

// The layout of CallRegisters.
#define CALL_FLOATS (8 * THIS_CPU(JAVA_INTEGERS))
#define CALL_STACK (CALL_FLOATS + 64)
#define CALL_STACK_COUNT (CALL_STACK + 8)
#define CALL_REGISTERS_SIZE (CALL_STACK + 16)
