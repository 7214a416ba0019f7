// The instructions that order memory. qemu on x86-64 would run the program correctly without them.
// RUN: rm -rf %t && %javac -d %t %s
// DEFINE: %{print} = jaotc-c -cp %t Ordering -o %t/out --no-link --interpret='java/*' --interpret='jdk/*' \
// DEFINE:   --interpret='sun/*' --print-after=asm
// DEFINE: %{arm} = %{print} --target aarch64-linux-gnu
// DEFINE: %{riscv} = %{print} --target riscv64-linux-gnu

// RUN: %{arm} --print='Ordering.all*' > %t/arm.s && FileCheck %s --check-prefix=ARM < %t/arm.s
// RUN: %{riscv} --print='Ordering.all*' > %t/riscv.s && FileCheck %s --check-prefix=RISCV < %t/riscv.s

// The default is ARMv8.0, and on RISC-V nothing is kept in a register across a call.
// RUN: not grep -E '^\s(cas|swp|ldadd|ldapr)' %t/arm.s
// RUN: not grep -E '\b(s[1-9]|s1[01])\b' %t/riscv.s

// RUN: %{arm} -mcpu=cortex-a76 --print='Ordering.all*' | FileCheck %s --check-prefix=LSE
// LSE: casal

class Ordering {
    static final class Point {
        final int x;

        Point(int x) { this.x = x; }
    }

    static final class Late {
        static int value = (int) System.nanoTime();
    }

    volatile int flag;
    Object shared;
    int guarded;

    int all(Ordering other) {
        // ARM: stlr
        // RISCV: fence rw, w
        // RISCV: sw
        // RISCV-NEXT: fence rw, rw
        flag = 1001;

        // ARM: ldar w
        // RISCV: fence rw, rw
        // RISCV-NEXT: lw
        // RISCV: fence r, rw
        int seen = flag;

        // One fence follows the header, and one the final field. Only then is the reference stored.
        // ARM: dmb ishst
        // ARM: str w{{[0-9]+}}, [x{{[0-9]+}}, #8]
        // ARM: dmb ishst
        // ARM: str w
        // RISCV: fence w, w
        // RISCV: sw {{[at][0-9]}}, 8(
        // RISCV: fence w, w
        // RISCV: sw
        shared = new Point(seen);

        // The class's state is acquired before its field is read.
        // ARM: ldarb
        // RISCV: lb
        // RISCV: fence r, rw
        seen += Late.value;

        // ARM: ldaxr
        // ARM: stlxr
        // RISCV: lr.w.aqrl
        // RISCV: sc.w.rl
        synchronized (other) {
            other.guarded += seen;
        }
        return seen;
    }

    public static void main(String[] args) {
        Ordering ordering = new Ordering();
        for (int i = 0; i < 1000; i++) ordering.all(ordering);
    }
}
