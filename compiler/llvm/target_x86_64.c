// x86-64. Compiled methods use LLVM's preserve_none convention, and reach their Thread through %gs.
#include "compiler/llvm/target.h"
#include "runtime/arch/features.h"
#include "runtime/thread/thread.h"

#include <elf.h>

#define V2 "+ssse3,+sse4.2,+popcnt"
#define V3 V2 ",+avx2,+fma,+bmi,+bmi2,+lzcnt,+movbe,+f16c"
#define V4 V3 ",+avx512f,+avx512bw,+avx512cd,+avx512dq,+avx512vl"

static const CpuModel LEVELS[] = {{"x86-64-v2", V2}, {"x86-64-v3", V3}, {"x86-64-v4", V4}, {}};

static CodePiece entry_check(uint32_t mask) {
  return (CodePiece){.bytes = {(uint8_t)mask, (uint8_t)(mask >> 8), // The mask,
                               0xE8, 0, 0, 0, 0,                    // 1: call arch_entry_check_failed
                               0x65, 0x48, 0x3B, 0x24, 0x25, offsetof(Thread, entry_limit), 0, 0,
                               0,                   // entry: cmp %gs:entry_limit, %rsp
                               0x72, (uint8_t)-16}, // jb 1b
                     .size = X86_64_ENTRY_PREFIX_SIZE + X86_64_ENTRY_CHECK_SIZE,
                     .entry = X86_64_ENTRY_PREFIX_SIZE,
                     .references = {{{.offset = 3, .addend = -4, .type = R_X86_64_PC32}, "arch_entry_check_failed"}}};
}

CodePiece target_wide_check(void) {
  return (CodePiece){.bytes = {0x80, 0x3D, 0, 0, 0, 0, 0, // cmpb $0, arch_runs_wide_code(%rip)
                               0x0F, 0x85, 0, 0, 0, 0},   // jne wide
                     .size = 13,
                     .references = {{{.offset = 2, .addend = -5, .type = R_X86_64_PC32}, "arch_runs_wide_code"}}};
}

CodeRelocation target_aim_wide_check(uint32_t check_offset, uint32_t wide_offset) {
  return (CodeRelocation){.offset = check_offset + 9, .addend = (int32_t)wide_offset - 4, .type = R_X86_64_PC32};
}

const Target X86_64_TARGET = {
    .name = "x86_64-linux-gnu",
    .triple = "x86_64-unknown-linux-gnu",
    .abi = "",
    .base_features = "",
    .wide_cpu = "x86-64-v3",
    .levels = LEVELS,
    .cores = LEVELS,
    .feature_names = (const char *const[]){X86_64_FEATURES(FEATURE_NAME) NULL},
    .java_convention = CONVENTION_PRESERVE_NONE,
    .java_integers = X86_64_JAVA_INTEGERS,
    .dwarf_frame_pointer = 6,
    .dwarf_stack_pointer = 7,
    .words_above_frame_pointer = 1,
    .entry_check = entry_check,
    .bridge_stub = {.bytes = {0x4C, 0x8D, 0x15, 5, 0, 0, 0, // lea 1f(%rip), %r10
                              0xE9, 0, 0, 0, 0},            // jmp arch_enter_bridge; 1:
                    .size = 12,
                    .references = {{{.offset = 8, .addend = -4, .type = R_X86_64_PC32}, "arch_enter_bridge"}}},
    .interpreter_stub_size = X86_64_INTERPRETER_STUB_SIZE,
    .elf_machine = EM_X86_64,
    .low_address_relocation = R_X86_64_32,
    .dynamic_linker = "/lib64/ld-linux-x86-64.so.2",
};
