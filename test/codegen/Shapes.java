// What the final LLVM IR must look like, where running it would show a fault only now and then.
// RUN: rm -rf %t && %javac -d %t %s
// RUN: jaotc-c --verify-ir -cp %t Shapes -o %t/shapes --print='Shapes.check*' --print-after=llvm > %t/llvm
// RUN: FileCheck %s < %t/llvm
public class Shapes {
    Shapes next;
    volatile Shapes shared;

    static native void unknown();

    // The value is encoded again, and the card found again, from what the call relocated.
    // CHECK-LABEL: define
    // CHECK:      store atomic i32
    // CHECK:      store i8
    // CHECK:      @llvm.experimental.gc.statepoint
    // CHECK:      @llvm.experimental.gc.relocate
    // CHECK:      ptrtoint ptr addrspace(1)
    // CHECK:      store atomic i32
    // CHECK:      ptrtoint ptr addrspace(1)
    // CHECK:      store i8
    void checkStoresAroundCall(Shapes value) { next = value; unknown(); next = value; }

    // CHECK-LABEL: define
    // CHECK: store atomic i32 {{.*}} seq_cst
    // CHECK: load atomic i32, {{.*}} seq_cst
    Shapes checkVolatile(Shapes value) { shared = value; return value.shared; }

    // The header is written, and ordered before the store that publishes the object.
    // CHECK-LABEL: define
    // CHECK: store i32 {{.*}}ptrtoint (ptr @s
    // CHECK: fence release
    // CHECK: store atomic i32
    void checkPublication() { next = new Shapes(); }

    // CHECK-LABEL: define
    // CHECK: add <{{[0-9]+}} x i32>
    static void checkVectors(int[] a, int[] b, int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }

    public static void main(String[] args) { IO.println(Shapes.class); }
}
