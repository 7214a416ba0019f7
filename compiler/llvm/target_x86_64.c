#include "compiler/llvm/target.h"

#include "compiler/driver/files.h"
#include "runtime/arch/arch.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/thread/thread.h"

#include <elf.h>
#include <llvm-c/Support.h>

static const char TRIPLE[] = "x86_64-unknown-linux-gnu";

static const char *const CPUS[] = {"x86-64-v2", "x86-64-v3", "x86-64-v4"};

static const char *chosen_cpu, *features = "";

static void choose_cpu(const char *cpu) {
  for (size_t i = 0; i < COUNT_OF(CPUS); i++)
    if (strcmp(cpu, CPUS[i]) == 0) chosen_cpu = CPUS[i];
  if (chosen_cpu) return;
  if (strcmp(cpu, "native") != 0)
    build_error("there is no CPU \"%s\"; -march can be: x86-64-v2, x86-64-v3, x86-64-v4, native", cpu);
  chosen_cpu = LLVMGetHostCPUName();
  features = LLVMGetHostCPUFeatures();
}

const char *target_description(void) {
  return lasting_format("%s %s %s", TRIPLE, chosen_cpu ? chosen_cpu : "", features);
}

const char *target_wide_cpu(void) { return chosen_cpu ? NULL : CPUS[1]; }

void target_start(const char *cpu) {
  if (cpu) choose_cpu(cpu);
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
  return LLVMCreateTargetMachine(target, TRIPLE, chosen_cpu ? chosen_cpu : CPUS[0], features, level, LLVMRelocStatic,
                                 LLVMCodeModelSmall);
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

CodePiece target_wide_check(void) {
  return (CodePiece){.bytes = {0x80, 0x3D, 0, 0, 0, 0, 0, // cmpb $0, arch_runs_wide_code(%rip)
                               0x0F, 0x85, 0, 0, 0, 0},   // jne wide
                     .size = 13,
                     .relocation = {.offset = 2, .addend = -5, .type = R_X86_64_PC32},
                     .runtime_name = "arch_runs_wide_code"};
}

CodeRelocation target_aim_wide_check(uint32_t check_offset, uint32_t wide_offset) {
  return (CodeRelocation){.offset = check_offset + 9, .addend = (int32_t)wide_offset - 4, .type = R_X86_64_PC32};
}

CodePiece target_bridge_stub(void) {
  return (CodePiece){.bytes = {0x4C, 0x8D, 0x15, 5, 0, 0, 0, // lea 1f(%rip), %r10
                               0xE9, 0, 0, 0, 0},            // jmp arch_enter_bridge; 1:
                     .size = 12,
                     .relocation = {.offset = 8, .addend = -4, .type = R_X86_64_PC32},
                     .runtime_name = "arch_enter_bridge"};
}

uint32_t target_low_address_relocation(void) { return R_X86_64_32; }
