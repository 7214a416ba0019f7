// RISC-V 64. LLVM has no convention without callee-saved registers here, so one is made of parts: s1 to s11 are
// reserved, and the ABI is that of soft floats, which keeps no floating-point register across a call. Arithmetic still
// uses the floating-point unit. Linker relaxation stays off, since it would move the sites.
#include "compiler/llvm/target.h"
#include "runtime/arch/features.h"
#include "runtime/thread/thread.h"

#include <elf.h>

// Vectors are never used: their size, and so that of frames, is not known until the program runs.
#define ZBA_ZBB ",+zba,+zbb"
#define RVA22 ZBA_ZBB ",+zbs"
#define RVA23 RVA22 ",+zicond"

static const CpuModel LEVELS[] = {{"rv64gc", ""},
                                  {"rva20u64", ""},
                                  {"rv64gc_zba_zbb", ZBA_ZBB},
                                  {"rv64gc_zba_zbb_zbs", RVA22},
                                  {"rva22u64", RVA22},
                                  {"rva23u64", RVA23},
                                  {}};

static const CpuModel CORES[] = {
    {"sifive-u54", ""}, {"sifive-u74", ""}, {"sifive-p550", ZBA_ZBB}, {"spacemit-x60", RVA23}, {}};

// Two instructions that jump to the runtime with the address after them in t2.
#define JUMP_WITH_LINK 0x00000317 /* auipc t1, 0 */, 0x000303E7 /* jalr t2, t1 */

static CodePiece entry_check(uint32_t mask) {
  static_assert(offsetof(Thread, entry_limit) == 0);
  return (CodePiece){.words = {mask, JUMP_WITH_LINK, // 1:
                               0x00023303,           // entry: ld t1, current_thread(tp)
                               0x00033303,           // ld t1, 0(t1)
                               0xFE6168E3},          // bltu sp, t1, 1b
                     .size = RISCV64_ENTRY_PREFIX_SIZE + RISCV64_ENTRY_CHECK_SIZE,
                     .entry = RISCV64_ENTRY_PREFIX_SIZE,
                     .references = {{{.offset = 4, .type = R_RISCV_CALL_PLT}, "arch_entry_check_failed"},
                                    {{.offset = 12, .type = R_RISCV_TPREL_LO12_I}, "current_thread"}}};
}

const Target RISCV64_TARGET = {
    .name = "riscv64-linux-gnu",
    .triple = "riscv64-unknown-linux-gnu",
    .abi = "lp64",
    .base_cpu = "generic-rv64",
    .base_features = "+m,+a,+f,+d,+c,-relax,+reserve-x9,+reserve-x18,+reserve-x19,+reserve-x20,+reserve-x21,"
                     "+reserve-x22,+reserve-x23,+reserve-x24,+reserve-x25,+reserve-x26,+reserve-x27",
    .levels = LEVELS,
    .cores = CORES,
    .feature_names = (const char *const[]){RISCV64_FEATURES(FEATURE_NAME) NULL},
    .java_convention = CONVENTION_C,
    .java_integers = RISCV64_JAVA_INTEGERS,
    .floats_as_integers = true,
    .extends_ints = true,
    .splits_unaligned = true,
    .dwarf_frame_pointer = 8,
    .dwarf_stack_pointer = 2,
    .words_above_frame_pointer = 0,
    .load_thread = "ld $0, %tprel_lo(current_thread)(tp)",
    .store_fence = "fence w, w",
    .entry_check = entry_check,
    .bridge_stub = {.words = {JUMP_WITH_LINK},
                    .size = 8,
                    .references = {{{.type = R_RISCV_CALL_PLT}, "arch_enter_bridge"}}},
    .interpreter_stub_size = RISCV64_INTERPRETER_STUB_SIZE,
    .elf_machine = EM_RISCV,
    .elf_flags = EF_RISCV_RVC | EF_RISCV_FLOAT_ABI_DOUBLE,
    .low_address_relocation = R_RISCV_32,
    .dynamic_linker = "/lib/ld-linux-riscv64-lp64d.so.1",
    .linker_options = {"--wrap=memmove", "--wrap=memcpy"}, // See runtime/arch/riscv64/copy.c.
};
