// Calls between C, the interpreter and compiled code. See arch.h for the conventions and for CallRegisters.
#include "runtime/arch/conventions.h"

  .text

.macro function name
  .globl \name
  .type \name, @function
\name:
.endm

.macro java_registers operation, base
  \operation 0, %r12, \base
  \operation 8, %r13, \base
  \operation 16, %r14, \base
  \operation 24, %r15, \base
  \operation 32, %rdi, \base
  \operation 40, %rsi, \base
  \operation 48, %rdx, \base
  \operation 56, %rcx, \base
  \operation 64, %r8, \base
  \operation 72, %r9, \base
  \operation 80, %r11, \base
  \operation 88, %rax, \base
  float_registers \operation, \base
.endm

.macro float_registers operation, base
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  \operation (CALL_FLOATS+8*\n), %xmm\n, \base
  .endr
.endm

.macro load offset, register, base
  movq \offset(\base), \register
.endm

.macro save offset, register, base
  movq \register, \offset(\base)
.endm

// Pushes the stack arguments of the CallRegisters in %r10, keeping the stack aligned.
.macro push_stack_arguments
  mov CALL_STACK_COUNT(%r10), %rcx
  test %ecx, %ecx
  jz 2f
  mov CALL_STACK(%r10), %rdx
  test $1, %cl
  jz 1f
  push %rcx
1:
  push -8(%rdx,%rcx,8)
  dec %ecx
  jnz 1b
2:
.endm

// Opens a frame that holds the incoming arguments as a CallRegisters at %rsp.
.macro save_arguments
  push %rbp
  mov %rsp, %rbp
  sub $(CALL_REGISTERS_SIZE), %rsp
  java_registers save, %rsp
  lea 16(%rbp), %rax
  mov %rax, CALL_STACK(%rsp)
.endm

function arch_call_java
  push %rbp
  mov %rsp, %rbp
  push %rbx
  push %r12
  push %r13
  push %r14
  push %r15
  push %rbx
  mov %rdi, %rbx
  mov %rsi, %r10
  push_stack_arguments
  java_registers load, %r10
  call *%rbx
  mov -8(%rbp), %rbx
  mov -16(%rbp), %r12
  mov -24(%rbp), %r13
  mov -32(%rbp), %r14
  mov -40(%rbp), %r15
  leave
  ret

function arch_call_c
  push %rbp
  mov %rsp, %rbp
  mov %rdi, %r11
  mov %rsi, %r10
  push_stack_arguments
  mov 0(%r10), %rdi
  mov 8(%r10), %rsi
  mov 16(%r10), %rdx
  mov 24(%r10), %rcx
  mov 32(%r10), %r8
  mov 40(%r10), %r9
  float_registers load, %r10
  call *%r11
  leave
  ret

function arch_resume
  mov %rsi, %rbp
  mov %rdx, %rsp
  jmp *%rdi

// A binary's stub for a Bridge jumps here with the Bridge in %r10.
function arch_enter_bridge
  save_arguments
  mov %r10, %rdi
  mov %rsp, %rsi
  call interpreter_enter_bridge
  movq %rax, %xmm0
  leave
  ret

// Each stub is one call, whose return address tells the slot.
function arch_interpreter_stubs
  .rept INTERPRETER_STUB_COUNT + 1
  call enter_virtual
  .endr
enter_virtual:
  pop %r10
  save_arguments
  lea -5(%r10), %edi
  sub $arch_interpreter_stubs, %edi
  imul $0xCCCCCCCD, %edi, %edi // An exact division by 5.
  mov %rsp, %rsi
  call interpreter_enter_virtual
  movq %rax, %xmm0
  leave
  ret

// Called from just before a compiled method's entry when its stack check fails. The frame that it opens looks like that
// of the method itself. If it returns, the method goes on after the check.
function arch_entry_check_failed
  pop %r10
  save_arguments
  mov %r10, CALL_STACK_COUNT(%rsp)
  mov %r10, %rdi
  mov %rsp, %rsi
  call compiled_entry_check_failed
  java_registers load, %rsp
  mov CALL_STACK_COUNT(%rsp), %r10
  add $(X86_64_ENTRY_CHECK_SIZE), %r10
  leave
  push %r10
  ret

  .section .note.GNU-stack, "", @progbits
