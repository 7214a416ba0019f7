// AArch64. Compiled methods use LLVM's preserve_none convention, which passes arguments in every register that could be
// reserved, so they find their Thread through the thread pointer.
#include "compiler/llvm/target.h"
#include "runtime/arch/features.h"
#include "runtime/thread/thread.h"

#include <elf.h>

// SVE is never used: the size of its vectors, and so of frames, is not known until the program runs.
#define V8_1 ",+lse"
#define V8_3 V8_1 ",+rcpc"
#define DYNAMIQ V8_3 ",+dotprod"
#define V8_4 DYNAMIQ ",+rcpc-immo"

static const CpuModel LEVELS[] = {{"armv8-a", ""},     {"armv8.1-a", V8_1}, {"armv8.2-a", V8_1}, {"armv8.3-a", V8_3},
                                  {"armv8.4-a", V8_4}, {"armv8.5-a", V8_4}, {"armv9-a", V8_4},   {}};

static const CpuModel CORES[] = {{"cortex-a35", ""},      {"cortex-a53", ""},       {"cortex-a57", ""},
                                 {"cortex-a72", ""},      {"cortex-a73", ""},       {"cortex-a55", DYNAMIQ},
                                 {"cortex-a75", DYNAMIQ}, {"cortex-a76", DYNAMIQ},  {"cortex-a77", DYNAMIQ},
                                 {"cortex-a78", DYNAMIQ}, {"neoverse-n1", DYNAMIQ}, {"neoverse-n2", V8_4},
                                 {"neoverse-v1", V8_4},   {"neoverse-v2", V8_4},    {}};

// Two instructions that jump to the runtime with the address after them in x17.
#define JUMP_WITH_LINK 0x10000051 /* adr x17, .+8 */, 0x14000000 /* b */

static CodePiece entry_check(uint32_t mask) {
  static_assert(offsetof(Thread, entry_limit) == 0);
  return (CodePiece){.words = {mask, JUMP_WITH_LINK, // 1:
                               0xD53BD050,           // entry: mrs x16, tpidr_el0
                               0xF9400210,           // ldr x16, [x16, current_thread]
                               0xF9400210,           // ldr x16, [x16]
                               0xEB3063FF,           // cmp sp, x16
                               0x54FFFF43},          // b.lo 1b
                     .size = AARCH64_ENTRY_PREFIX_SIZE + AARCH64_ENTRY_CHECK_SIZE,
                     .entry = AARCH64_ENTRY_PREFIX_SIZE,
                     .references = {{{.offset = 8, .type = R_AARCH64_JUMP26}, "arch_entry_check_failed"},
                                    {{.offset = 16, .type = R_AARCH64_TLSLE_LDST64_TPREL_LO12_NC}, "current_thread"}}};
}

const Target AARCH64_TARGET = {
    .name = "aarch64-linux-gnu",
    .triple = "aarch64-unknown-linux-gnu",
    .abi = "",
    .base_cpu = "generic",
    .base_features = "+neon",
    .levels = LEVELS,
    .cores = CORES,
    .feature_names = (const char *const[]){AARCH64_FEATURES(FEATURE_NAME) NULL},
    .java_convention = CONVENTION_PRESERVE_NONE,
    .java_integers = AARCH64_JAVA_INTEGERS,
    .dwarf_frame_pointer = 29,
    .dwarf_stack_pointer = 31,
    .words_above_frame_pointer = 2,
    .load_thread = "mrs $0, tpidr_el0\n\tldr $0, [$0, :tprel_lo12_nc:current_thread]",
    .store_fence = "dmb ishst",
    .entry_check = entry_check,
    .bridge_stub = {.words = {JUMP_WITH_LINK},
                    .size = 8,
                    .references = {{{.offset = 4, .type = R_AARCH64_JUMP26}, "arch_enter_bridge"}}},
    .interpreter_stub_size = AARCH64_INTERPRETER_STUB_SIZE,
    .elf_machine = EM_AARCH64,
    .low_address_relocation = R_AARCH64_ABS32,
    .dynamic_linker = "/lib/ld-linux-aarch64.so.1",
    // The linker repairs a sequence that a Cortex-A53 gets wrong, in what is marked as code.
    .code_marker = "$x",
    .linker_options = {"--fix-cortex-a53-843419"},
};
