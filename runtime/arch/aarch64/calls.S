// Calls between C, the interpreter and compiled code. See arch.h for the conventions and for CallRegisters.
// x16 and x17 carry no arguments. The linker's veneers change x16.
#include "runtime/arch/conventions.h"

  .text
  .p2align 2

.macro function name
  .globl \name
  .type \name, %function
\name:
.endm

// `operation` is ldp or stp.
.macro java_registers operation, base
  \operation x20, x21, [\base]
  \operation x22, x23, [\base, 16]
  \operation x24, x25, [\base, 32]
  \operation x26, x27, [\base, 48]
  \operation x28, x0, [\base, 64]
  \operation x1, x2, [\base, 80]
  \operation x3, x4, [\base, 96]
  \operation x5, x6, [\base, 112]
  \operation x7, x10, [\base, 128]
  \operation x11, x12, [\base, 144]
  \operation x13, x14, [\base, 160]
  \operation x9, x15, [\base, 176]
  float_registers \operation, \base
.endm

.macro float_registers operation, base
  \operation d0, d1, [\base, CALL_FLOATS]
  \operation d2, d3, [\base, CALL_FLOATS + 16]
  \operation d4, d5, [\base, CALL_FLOATS + 32]
  \operation d6, d7, [\base, CALL_FLOATS + 48]
.endm

// Those that C expects a callee to keep, below the frame pointer.
#define KEPT_SIZE 144
.macro kept_registers operation
  \operation x19, x20, [x29, -16]
  \operation x21, x22, [x29, -32]
  \operation x23, x24, [x29, -48]
  \operation x25, x26, [x29, -64]
  \operation x27, x28, [x29, -80]
  \operation d8, d9, [x29, -96]
  \operation d10, d11, [x29, -112]
  \operation d12, d13, [x29, -128]
  \operation d14, d15, [x29, -144]
.endm

.macro open_frame size
  stp x29, x30, [sp, -16]!
  mov x29, sp
  sub sp, sp, \size
.endm

.macro close_frame
  mov sp, x29
  ldp x29, x30, [sp], 16
.endm

// Takes a callee in x0 and its CallRegisters in x1. Moves them to x16 and x17, and pushes the stack arguments.
.macro prepare_call
  mov x16, x0
  mov x17, x1
  ldp x0, x1, [x17, CALL_STACK]
  cbz x1, 2f
  add x2, x1, 1
  and x2, x2, -2
  sub sp, sp, x2, lsl 3
1:
  sub x1, x1, 1
  ldr x2, [x0, x1, lsl 3]
  str x2, [sp, x1, lsl 3]
  cbnz x1, 1b
2:
.endm

// Opens a frame that holds the incoming arguments as a CallRegisters at sp, and calls `handler` with x17 and those.
.macro call_with_arguments handler
  open_frame CALL_REGISTERS_SIZE
  java_registers stp, sp
  add x16, x29, 16
  stp x16, x17, [sp, CALL_STACK]
  mov x0, x17
  mov x1, sp
  bl \handler
.endm

function arch_call_java
  open_frame KEPT_SIZE
  kept_registers stp
  prepare_call
  java_registers ldp, x17
  blr x16
  fmov x1, d0
  kept_registers ldp
  close_frame
  ret

function arch_call_c
  open_frame 0
  prepare_call
  ldp x0, x1, [x17]
  ldp x2, x3, [x17, 16]
  ldp x4, x5, [x17, 32]
  ldp x6, x7, [x17, 48]
  float_registers ldp, x17
  blr x16
  fmov x1, d0
  close_frame
  ret

function arch_resume
  mov x29, x1
  mov sp, x2
  br x0

// A binary's stub for a Bridge jumps here with the Bridge in x17.
function arch_enter_bridge
  call_with_arguments interpreter_enter_bridge
  fmov d0, x0
  close_frame
  ret

function arch_interpreter_stubs
  .set slot, 0
  .rept INTERPRETER_STUB_COUNT + 1
  mov w17, slot
  b enter_virtual
  .set slot, slot + 1
  .endr
enter_virtual:
  call_with_arguments interpreter_enter_virtual
  fmov d0, x0
  close_frame
  ret

// Reached with a compiled method's entry in x17 when its stack check fails. The frame that it opens looks like that of
// the method itself. If it returns, the method goes on after the check.
function arch_entry_check_failed
  call_with_arguments compiled_entry_check_failed
  java_registers ldp, sp
  ldr x17, [sp, CALL_STACK_COUNT]
  add x17, x17, AARCH64_ENTRY_CHECK_SIZE
  close_frame
  br x17

  .section .note.GNU-stack, "", %progbits
