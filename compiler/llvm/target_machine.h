// LLVM's code generator for the chosen target.
#pragma once

#include <llvm-c/TargetMachine.h>

void target_machine_start(void);
// The target, the CPU and its features, for cache keys.
const char *target_machine_description(void);
LLVMTargetMachineRef target_machine_new(LLVMCodeGenOptLevel level);
