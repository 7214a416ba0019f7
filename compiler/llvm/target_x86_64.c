#include "compiler/llvm/target.h"

#include "runtime/arch/arch.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/thread/thread.h"

#include <elf.h>
#include <llvm-c/Support.h>

static const char TRIPLE[] = "x86_64-unknown-linux-gnu";

void target_start(void) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeX86AsmParser();
  // The site table needs a stack pointer that stays put: arguments are stored, not pushed.
  const char *arguments[] = {"jaotc-c", "-no-x86-call-frame-opt"};
  LLVMParseCommandLineOptions(COUNT_OF(arguments), arguments, NULL);
}

LLVMTargetMachineRef target_machine_new(LLVMCodeGenOptLevel level) {
  LLVMTargetRef target = NULL;
  char *error = NULL;
  if (LLVMGetTargetFromTriple(TRIPLE, &target, &error)) fatal("%s", error);
  return LLVMCreateTargetMachine(target, TRIPLE, "x86-64-v2", "", level, LLVMRelocStatic, LLVMCodeModelSmall);
}

static uint16_t reference_registers(const Method *method) {
  unsigned mask = !(method->access & ACC_STATIC);
  unsigned next = mask;
  EACH_PARAMETER (type, method->descriptor) {
    if (descriptor_kind(type) == 'L') mask |= next < JAVA_INTEGER_REGISTERS ? 1U << next : ENTRY_STACK_REFERENCES;
    next += *type != 'F' && *type != 'D';
  }
  return (uint16_t)mask;
}

CodePiece target_entry_check(const Method *method) {
  uint16_t mask = reference_registers(method);
  return (CodePiece){.bytes = {(uint8_t)mask, mask >> 8, // The mask,
                               0xE8, 0, 0, 0, 0,         // 1: call arch_entry_check_failed
                               0x65, 0x48, 0x3B, 0x24, 0x25, offsetof(Thread, entry_limit), 0, 0,
                               0,                   // entry: cmp %gs:entry_limit, %rsp
                               0x72, (uint8_t)-16}, // jb 1b
                     .size = 18,
                     .entry = ENTRY_PREFIX_SIZE,
                     .relocation = {.offset = 3, .addend = -4, .type = R_X86_64_PC32},
                     .runtime_name = "arch_entry_check_failed"};
}

CodePiece target_bridge_stub(void) {
  return (CodePiece){.bytes = {0x4C, 0x8D, 0x15, 5, 0, 0, 0, // lea 1f(%rip), %r10
                               0xE9, 0, 0, 0, 0},            // jmp arch_enter_bridge; 1:
                     .size = 12,
                     .relocation = {.offset = 8, .addend = -4, .type = R_X86_64_PC32},
                     .runtime_name = "arch_enter_bridge"};
}

uint32_t target_low_address_relocation(void) { return R_X86_64_32; }
