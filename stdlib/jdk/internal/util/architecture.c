// The library's class files name the CPU of the JDK that they came from, and a binary may run on another.
#include "runtime/arch/conventions.h"
#include "runtime/class/native.h"

enum { X86_64_CPU, AARCH64_CPU, RISCV64_CPU };

// None is pure, since the compiler's own CPU would answer at build time.
#define CPU_TEST(method, cpu)                                     \
  static jboolean method(void) { return THIS_CPU(CPU) == (cpu); } \
  NATIVE("jdk/internal/util/Architecture", #method, "()Z", method, NATIVE_LEAF | NATIVE_REPLACES)

CPU_TEST(isX64, X86_64_CPU);
CPU_TEST(isAARCH64, AARCH64_CPU);
CPU_TEST(isRISCV64, RISCV64_CPU);

REPLACE("jdk/internal/util/Architecture", "current", "()Ljdk/internal/util/Architecture;",
        "jdk/internal/util/RunningArchitecture");
