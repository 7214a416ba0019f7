// What the back end knows of the CPU. The other half of these conventions is in runtime/arch.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/llvm/machine_code.h"

#include <llvm-c/TargetMachine.h>

// Compiled code reaches its Thread at address 0 of this address space.
#define THREAD_SPACE 256

enum { JAVA_CONVENTION = 21 }; // preserve_none

enum { DWARF_FRAME_POINTER = 6, DWARF_STACK_POINTER = 7 };

// `cpu` is one of LLVM's names, "native", or null for the oldest CPU that binaries run on. Ends the build on another.
void target_start(const char *cpu);
// The chosen CPU and its features, for cache keys.
const char *target_description(void);
// The CPU for the second versions of methods that gain from wider vectors. Null if the build chose a CPU.
const char *target_wide_cpu(void);
LLVMTargetMachineRef target_machine_new(LLVMCodeGenOptLevel level);

// A few instructions with one reference to the runtime.
typedef struct {
  uint8_t bytes[20];
  uint32_t size, entry;
  CodeRelocation relocation;
  const char *runtime_name;
} CodePiece;

// The stack check that goes just before the code of a method that calls others.
CodePiece target_entry_check(const Method *method);
// Falls through, unless arch_runs_wide_code is set; target_aim_wide_check says where it goes then.
CodePiece target_wide_check(void);
CodeRelocation target_aim_wide_check(uint32_t check_offset, uint32_t wide_offset);
// Enters the interpreter with the Bridge that follows it, which it leaves aligned.
CodePiece target_bridge_stub(void);

// The ELF relocation for a LowAddress.
uint32_t target_low_address_relocation(void);
