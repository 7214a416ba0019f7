// Calls between C, the interpreter and compiled code. See arch.h for the conventions and for CallRegisters.
#include "runtime/arch/conventions.h"

  .option norelax
  .text

.macro function name
  .globl \name
  .type \name, @function
\name:
.endm

// `operation` is ld or sd.
.macro argument_registers operation, base
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  \operation a\n, 8 * \n(\base)
  .endr
.endm

// Those that C expects a callee to keep. Compiled code never uses s1 to s11, but a throw skips C frames that do.
#define KEPT_SIZE 192
.macro kept_registers operation
  .irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
  \operation s\n, -16 - 8 * \n(s0)
  .endr
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
  f\operation fs\n, -112 - 8 * \n(s0)
  .endr
.endm

.macro open_frame size
  addi sp, sp, -(16 + \size)
  sd ra, (8 + \size)(sp)
  sd s0, (\size)(sp)
  addi s0, sp, 16 + \size
.endm

.macro close_frame
  addi sp, s0, -16
  ld ra, 8(sp)
  ld s0, 0(sp)
  addi sp, sp, 16
.endm

// Takes a callee in a0 and its CallRegisters in a1. Moves them to t1 and t2, and passes the integer and stack arguments.
.macro prepare_call
  mv t1, a0
  mv t2, a1
  ld a1, CALL_STACK_COUNT(t2)
  beqz a1, 2f
  ld a0, CALL_STACK(t2)
  slli a1, a1, 3
  sub a2, sp, a1
  andi sp, a2, -16
1:
  addi a1, a1, -8
  add a2, a0, a1
  ld a2, 0(a2)
  add a3, sp, a1
  sd a2, 0(a3)
  bnez a1, 1b
2:
  argument_registers ld, t2
.endm

// Opens a frame that holds the incoming arguments as a CallRegisters at sp, and calls `handler` with t2 and those.
.macro call_with_arguments handler
  open_frame CALL_REGISTERS_SIZE
  argument_registers sd, sp
  sd s0, CALL_STACK(sp)
  sd t2, CALL_STACK_COUNT(sp)
  mv a0, t2
  mv a1, sp
  call \handler
.endm

function arch_call_java
  open_frame KEPT_SIZE
  kept_registers sd
  prepare_call
  jalr t1
  mv a1, a0
  kept_registers ld
  close_frame
  ret

function arch_call_c
  open_frame 0
  prepare_call
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  fld fa\n, CALL_FLOATS + 8 * \n(t2)
  .endr
  jalr t1
  fmv.x.d a1, fa0
  close_frame
  ret

// Compiled code calls a C function with a floating-point result through this, with the function as a first argument.
function arch_call_for_floating
  open_frame 0
  mv t1, a0
  mv a0, a1
  mv a1, a2
  mv a2, a3
  mv a3, a4
  mv a4, a5
  mv a5, a6
  mv a6, a7
  jalr t1
  fmv.x.d a0, fa0
  close_frame
  ret

function arch_resume
  mv s0, a1
  mv sp, a2
  jr a0

// A binary's stub for a Bridge jumps here with the Bridge in t2.
function arch_enter_bridge
  call_with_arguments interpreter_enter_bridge
  close_frame
  ret

// Each stub is one jump, whose link tells the slot.
function arch_interpreter_stubs
  .rept INTERPRETER_STUB_COUNT + 1
  jal t2, enter_virtual
  .endr
enter_virtual:
  lla t1, arch_interpreter_stubs + RISCV64_INTERPRETER_STUB_SIZE
  sub t2, t2, t1
  srli t2, t2, 2
  call_with_arguments interpreter_enter_virtual
  close_frame
  ret

// Reached with a compiled method's entry in t2 when its stack check fails. The frame that it opens looks like that of
// the method itself. If it returns, the method goes on after the check.
function arch_entry_check_failed
  call_with_arguments compiled_entry_check_failed
  argument_registers ld, sp
  ld t2, CALL_STACK_COUNT(sp)
  close_frame
  jr RISCV64_ENTRY_CHECK_SIZE(t2)

// The functions of libm that LLVM makes compiled code call, for arguments and results in integer registers.
.macro from_integers name, width
  .section .text.arch_\name, "ax", @progbits
function arch_\name
  open_frame 0
  fmv.\width\().x fa0, a0
  fmv.\width\().x fa1, a1
  call \name
  fmv.x.\width a0, fa0
  close_frame
  ret
.endm

  .irp name, RISCV64_LIBM_CALLS
  from_integers \name, d
  from_integers \name\()f, w
  .endr

  .section .note.GNU-stack, "", @progbits
