// RUN: rm -rf %t && %javac -d %t %s
// RUN: jaotc-opt -cp %t --passes=simplify --method='Simplify.*' --method='Simplify$Counted.<init>*' | FileCheck %s
class Simplify {
    int count, other;
    volatile int shared;

    interface Shape { int area(); }
    static class Open implements Shape { public int area() { return 1; } }
    static final class Closed extends Open {}
    static class Lazy { static int value = Integer.getInteger("value", 0); }

    static native void unknown();

    // CHECK-LABEL: func Simplify.checksOnce(
    // CHECK:     [[P:%[0-9]+]]: ref = null_check
    // CHECK-NOT: null_check
    // CHECK:     load_field Simplify.other [[P]]
    static int checksOnce(Simplify p) { return p.count + p.other; }

    // CHECK-LABEL: func Simplify.branchProvesOnlyItsSide(
    // CHECK:     load_field Simplify.count
    // CHECK:     null_check
    // CHECK-NEXT: load_field Simplify.other
    static int branchProvesOnlyItsSide(Simplify p) { return p != null ? p.count : p.other; }

    // CHECK-LABEL: func Simplify.handlerLearnsNothing(
    // CHECK: null_check
    // CHECK: catch
    // CHECK: null_check
    static int handlerLearnsNothing(Simplify p) {
        try { return p.count; } catch (Throwable e) { return p.other; }
    }

    // CHECK-LABEL: func Simplify.testedCast(
    // CHECK-NOT: = cast
    static Open testedCast(Object o) { return o instanceof Closed ? (Open) o : null; }

    // The verifier does not prove that a value has its interface type.
    // CHECK-LABEL: func Simplify.interfaceIsNoProof(
    // CHECK: instance_of Simplify$Shape
    static boolean interfaceIsNoProof(Shape s) { return (Object) s instanceof Shape; }

    // CHECK-LABEL: func Simplify.subclassMayImplement(
    // CHECK: instance_of java/lang/Runnable
    static boolean subclassMayImplement(Open o) { return o instanceof Runnable; }

    // CHECK-LABEL: func Simplify.finalClassCannot(
    // CHECK: return 0
    static boolean finalClassCannot(Closed c) { return (Object) c instanceof Runnable; }

    // Both may be null.
    // CHECK-LABEL: func Simplify.unrelatedMayBeEqual(
    // CHECK: compare.{{eq|ne}}
    static boolean unrelatedMayBeEqual(String a, Integer b) { return (Object) a == b; }

    // CHECK-LABEL: func Simplify.forwardsStore(
    // CHECK-NOT: load_field
    // CHECK:     return 5
    int forwardsStore(Simplify p) { count = 5; p.other = 6; return count; }

    // CHECK-LABEL: func Simplify.aliasMayStore(
    // CHECK: [[V:%[0-9]+]]: i32 = load_field Simplify.count
    // CHECK: return [[V]]
    int aliasMayStore(Simplify p) { count = 5; p.count = 6; return count; }

    // CHECK-LABEL: func Simplify.reloads(
    // CHECK-COUNT-4: load_field Simplify.count
    int reloads(Object lock) {
        int sum = count;
        unknown();
        sum += count + shared + count;
        synchronized (lock) { return sum + count; }
    }

    // CHECK-LABEL: func Simplify.devirtualizesByProof(
    // CHECK: call Simplify$Open.area
    // CHECK: call_virtual Simplify$Open.area
    static int devirtualizesByProof(Closed c, Open o) { return c.area() + o.area(); }

    // CHECK-LABEL: func Simplify.checksStoreIntoSubtype(
    // CHECK:     store_check
    // CHECK-NOT: store_check
    static void checksStoreIntoSubtype(Open[] unknown, String[] exact, Open o, String s) { unknown[0] = o; exact[0] = s; }

    // CHECK-LABEL: func Simplify.wrapsLikeJava(
    // CHECK: return -2147483646
    static int wrapsLikeJava() { int least = Integer.MIN_VALUE, minus = -1, far = 33; return least / minus + least % minus + (1 << far); }

    // CHECK-LABEL: func Simplify.keepsTraps(
    // CHECK: zero_check 0
    // CHECK: bounds_check {{.*}}, 3, 3
    static void keepsTraps(int x) { int zero = 0, unused = x / zero; unused = (new int[3])[3]; }

    // Neither holds for -0.0 and NaN.
    // CHECK-LABEL: func Simplify.floatsAreNotIntegers(
    // CHECK: add {{.*}}, 0D
    // CHECK: order
    static boolean floatsAreNotIntegers(double x) { double y = x + 0.0; return y == y; }

    // CHECK-LABEL: func Simplify.initializesOnce(
    // CHECK:     initialize Simplify$Lazy
    // CHECK-NOT: initialize Simplify$Lazy
    static int initializesOnce() { return Lazy.value++ + Lazy.value; }

    // A subclass's constructor can get here while the class is being initialised by another thread, or has failed.
    // CHECK-LABEL: func Simplify$Counted.<init>(
    // CHECK: initialize Simplify$Counted
    static class Counted { static int made = Integer.getInteger("made", 0); Counted() { made++; } }
}
