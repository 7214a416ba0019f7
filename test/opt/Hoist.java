// RUN: rm -rf %t && %javac -d %t %s
// RUN: jaotc-opt -cp %t --passes=simplify,hoist --method='Hoist.*' | FileCheck %s
class Hoist {
    int count, other;
    volatile int shared;

    static native void unknown();

    // CHECK-LABEL: func Hoist.invariantLoad(
    // CHECK: load_field Hoist.count
    // CHECK: , loop
    void invariantLoad(int n) { for (int i = 0; i < n; i++) other += count; }

    // CHECK-LABEL: func Hoist.storedThroughAlias(
    // CHECK: , loop
    // CHECK: load_field Hoist.count
    void storedThroughAlias(Hoist p, int n) { for (int i = 0; i < n; i++) p.count = count + 1; }

    // CHECK-LABEL: func Hoist.afterCall(
    // CHECK: , loop
    // CHECK: load_field Hoist.count
    void afterCall(int n) { for (int i = 0; i < n; i += count) unknown(); }

    // CHECK-LABEL: func Hoist.afterVolatile(
    // CHECK: , loop
    // CHECK: load_field Hoist.count
    void afterVolatile() { while (shared == 0) other += count; }

    // The store is on a way that leaves the loop's blocks, and comes back through the handler.
    // CHECK-LABEL: func Hoist.storedBeforeThrow(
    // CHECK: , loop
    // CHECK: load_field Hoist.count
    void storedBeforeThrow(Error e) {
        while (count < 9) {
            try { if (other++ == 3) { count = 9; throw e; } } catch (Error caught) {}
        }
    }

    // The loop may not run at all.
    // CHECK-LABEL: func Hoist.mayTrap(
    // CHECK: , loop
    // CHECK: null_check
    // CHECK: load_field Hoist.count
    // CHECK: = div
    static int mayTrap(Hoist p, int a, int b, int n) { int sum = 0; while (n-- > 0) sum += p.count + a / b; return sum; }

    // CHECK-LABEL: func Hoist.lengthOfNullable(
    // CHECK:     [[LENGTH:%[0-9]+]]: i32 = length_or_zero
    // CHECK:     , loop
    // CHECK-NOT: null_check
    // CHECK:     bounds_check {{.*}}, [[LENGTH]]
    static void lengthOfNullable(int[] a, int n) { for (int i = 0; i < n; i++) a[i] = i; }

    // CHECK-LABEL: func Hoist.checkComesFirst(
    // CHECK: null_check
    // CHECK: , loop
    static int checkComesFirst(int[] a) { int i = 0; while (i < a.length) i++; return i; }

    // CHECK-LABEL: func Hoist.checkFollowsStore(
    // CHECK: , loop
    // CHECK: store_field
    // CHECK: null_check
    void checkFollowsStore(int[] a) { do other++; while (other < a.length); }

    // CHECK-LABEL: func Hoist.classIsNotProven(
    // CHECK: , loop
    // CHECK: load_field Hoist.count
    static int classIsNotProven(Object o, int n) {
        int sum = 0;
        if (o != null) while (n-- > 0) if (o instanceof Hoist p) sum += p.count;
        return sum;
    }
}
