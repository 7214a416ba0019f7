// The optional instructions that compiled code may depend on. A binary checks for them before it runs any.
#pragma once

#include "runtime/arch/conventions.h"
#include "runtime/base/base.h"

// Columns: LLVM's name, and what the runtime asks the system or the CPU. A set of them has a bit for each, in order.
// clang-format off
#define X86_64_FEATURES(X) \
  X("ssse3", SSSE3) X("sse4.2", SSE4_2) X("popcnt", POPCNT) X("avx2", AVX2) X("fma", FMA) X("bmi", BMI1) \
  X("bmi2", BMI2) X("lzcnt", LZCNT) X("movbe", MOVBE) X("f16c", F16C) X("avx512f", AVX512F) X("avx512bw", AVX512BW) \
  X("avx512cd", AVX512CD) X("avx512dq", AVX512DQ) X("avx512vl", AVX512VL) X("avx512vbmi", AVX512_VBMI) \
  X("avx512vbmi2", AVX512_VBMI2) X("avx512vpopcntdq", AVX512_VPOPCNTDQ) X("avx512bitalg", AVX512_BITALG) \
  X("avx512vnni", AVX512_VNNI) X("avx512ifma", AVX512_IFMA) X("avxvnni", AVX_VNNI) X("gfni", GFNI) X("sse4a", SSE4A)
#define AARCH64_FEATURES(X) \
  X("lse", HWCAP_ATOMICS) X("rcpc", HWCAP_LRCPC) X("rcpc-immo", HWCAP_ILRCPC) X("dotprod", HWCAP_ASIMDDP)
#define RISCV64_FEATURES(X) \
  X("zba", "sh1add t0, t0, t0") X("zbb", "clz t0, t0") X("zbs", "bset t0, t0, t0") X("zicond", "czero.eqz t0, t0, t0")
// clang-format on

#define FEATURE_NAME(name, ...) name,

// Those of the set that this CPU does not have.
uint32_t arch_missing_features(uint32_t wanted);

// Ends the process, with a message, unless the CPU has them all.
void require_features(uint32_t wanted);
