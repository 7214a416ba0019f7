#include "compiler/llvm/target_machine.h"

#include "compiler/driver/files.h"
#include "compiler/llvm/target.h"

#include <llvm-c/Support.h>

#define INITIALIZE(name)                                                                                 \
  (LLVMInitialize##name##TargetInfo(), LLVMInitialize##name##Target(), LLVMInitialize##name##TargetMC(), \
   LLVMInitialize##name##AsmPrinter(), LLVMInitialize##name##AsmParser())

void target_machine_start(void) {
  if (build_target == &X86_64_TARGET) INITIALIZE(X86);
  if (build_target == &AARCH64_TARGET) INITIALIZE(AArch64);
  if (build_target == &RISCV64_TARGET) INITIALIZE(RISCV);
  if (target_cpu.is_native) {
    target_cpu.name = LLVMGetHostCPUName();
    target_cpu.features = LLVMGetHostCPUFeatures();
  }
  const char *arguments[] = {
      "jaotc-c",
      "-no-x86-call-frame-opt", // The site table needs a stack pointer that stays put: arguments are stored, not
                                // pushed.
      // These would make tables and constants in a section that functions share, so that none could be cut out.
      "-aarch64-enable-atomic-cfg-tidy=false", "-aarch64-enable-promote-const=false", "-enable-global-merge=false"};
  LLVMParseCommandLineOptions(COUNT_OF(arguments), arguments, NULL);
}

const char *target_machine_description(void) {
  return lasting_format("%s %s %s %s %s", build_target->triple, target_cpu.name, target_cpu.tuning, target_cpu.features,
                        target_cpu.wide_name ?: "");
}

LLVMTargetMachineRef target_machine_new(LLVMCodeGenOptLevel level) {
  LLVMTargetRef generator = NULL;
  char *error = NULL;
  if (LLVMGetTargetFromTriple(build_target->triple, &generator, &error)) fatal("%s", error);
  LLVMTargetMachineOptionsRef options = LLVMCreateTargetMachineOptions();
  LLVMTargetMachineOptionsSetCPU(options, target_cpu.name);
  LLVMTargetMachineOptionsSetFeatures(options, target_cpu.features);
  LLVMTargetMachineOptionsSetABI(options, build_target->abi);
  LLVMTargetMachineOptionsSetCodeGenOptLevel(options, level);
  LLVMTargetMachineOptionsSetRelocMode(options, LLVMRelocStatic);
  LLVMTargetMachineOptionsSetCodeModel(options, LLVMCodeModelSmall);
  LLVMTargetMachineRef machine = LLVMCreateTargetMachineWithOptions(generator, build_target->triple, options);
  LLVMDisposeTargetMachineOptions(options);
  LLVMSetTargetMachineGlobalISel(machine, false); // It knows no statepoints.
  return machine;
}
