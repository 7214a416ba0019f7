// What the compiler knows of each kind of CPU. The other half of these conventions is in runtime/arch.
#pragma once

#include "compiler/driver/build_options.h"
#include "compiler/llvm/machine_code.h"

// Compiled code reaches its Thread at address 0 of this address space: on x86-64 that is %gs.
#define THREAD_SPACE 256

// LLVM's numbers of calling conventions.
enum { CONVENTION_C = 0, CONVENTION_PRESERVE_NONE = 21 };

// A few instructions that refer to the runtime.
typedef struct {
  union {
    uint8_t bytes[32];
    uint32_t words[8];
  };
  uint32_t size, entry;
  struct {
    CodeRelocation relocation;
    const char *runtime_name; // Null ends the list.
  } references[3];
} CodePiece;

// A value of -march or -mcpu.
typedef struct {
  const char *name;     // Null ends a list.
  const char *features; // What it adds to the oldest CPU, as LLVM writes that.
} CpuModel;

typedef struct {
  const char *name; // As --target takes it.

  // For LLVM.
  const char *triple, *abi;
  const char *base_cpu; // Null if the names of `levels` are LLVM's own CPUs.
  const char *base_features;
  const char *wide_cpu;   // For the second versions of methods that gain from wider vectors, or null.
  const CpuModel *levels; // From the oldest, which is the default, to the newest.
  const CpuModel *cores;
  const char *const *feature_names; // As in runtime/arch/features.h, and then null.

  // Calls and frames.
  unsigned java_convention, java_integers;
  bool floats_as_integers; // In the calls that compiled code makes, though not in C's.
  bool extends_ints;       // C expects an argument of 32 bits to be sign-extended.
  bool splits_unaligned;   // LLVM would access single bytes where an address may be unaligned.
  uint16_t dwarf_frame_pointer, dwarf_stack_pointer;
  uint32_t words_above_frame_pointer; // Of the size that LLVM gives for a frame.

  // Assembly, which is null on x86-64.
  const char *load_thread; // Puts `current_thread` in $0.
  const char *store_fence; // Keeps later stores after earlier ones.

  // The stack check that goes just before the code of a method that calls others.
  CodePiece (*entry_check)(uint32_t reference_mask);
  CodePiece bridge_stub; // Enters the interpreter with the Bridge that follows it, which it leaves aligned.
  uint32_t interpreter_stub_size;

  // For the linker.
  uint16_t elf_machine;
  uint32_t elf_flags, low_address_relocation;
  const char *dynamic_linker;
  const char *code_marker;       // A symbol that must stand at the start of code, or null.
  const char *linker_options[3]; // Null ends the list.
} Target;

extern const Target X86_64_TARGET, AARCH64_TARGET, RISCV64_TARGET;

// What the build is for. Until target_choose, that is the compiler's own kind of CPU.
extern const Target *build_target;
bool target_is_host(void);

typedef struct {
  const char *name, *tuning, *features; // For LLVM.
  const char *wide_name;                // Target.wide_cpu, unless the build chose a CPU.
  bool is_native;                       // LLVM is yet to be asked what this machine has.
} CpuChoice;

extern CpuChoice target_cpu;

// Ends the build if --target, -march or -mcpu names something unknown.
void target_choose(const BuildOptions *options);
// The set of features that the binary must check for.
uint32_t target_required_features(void);

// For Target.wide_cpu. The check falls through unless arch_runs_wide_code is set; the other says where it goes then.
CodePiece target_wide_check(void);
CodeRelocation target_aim_wide_check(uint32_t check_offset, uint32_t wide_offset);
