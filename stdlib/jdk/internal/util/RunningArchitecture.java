package jdk.internal.util;

/** The CPU that the program runs on, which need not be that of the JDK that it was built with. */
final class RunningArchitecture {
    private RunningArchitecture() {}

    static Architecture current() {
        if (Architecture.isX64()) return Architecture.X64;
        return Architecture.isAARCH64() ? Architecture.AARCH64 : Architecture.RISCV64;
    }
}
