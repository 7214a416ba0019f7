// RUN: rm -rf %t && %javac -d %t %s
// RUN: jaotc-opt -cp %t --passes=simplify,inline,simplify --interpret='Inline.excluded*' --method='Inline.calls*' | FileCheck %s
class Inline {
    int count;

    interface Shape { int area(); }
    static class Only implements Shape { public int area() { return 42; } }
    static class Lazy {
        static { System.out.println(); }
        static int answer() { return 42; }
    }

    static int get(Inline p) { return p.count; }
    static int excluded() { return 1; }
    static int forever(int x) { return forever(x + 1); }
    private int constant() { return 7; }

    // CHECK-LABEL: func Inline.callsGetter(
    // CHECK:     inlined [[GET:get.[0-9]+]] = Inline.get({{.*}} at 1
    // CHECK-NOT: = call
    // CHECK:     null_check {{.*}} at 1 in [[GET]]
    static int callsGetter(Inline p) { return get(p); }

    // CHECK-LABEL: func Inline.callsInTry(
    // CHECK:      handler [[LANDING:b[0-9]+]]
    // CHECK-NEXT: null_check {{.*}} in get
    // CHECK:      {{^}}[[LANDING]] from
    // CHECK-NEXT: catch
    static int callsInTry(Inline p) {
        try { return get(p); } catch (NullPointerException e) { return 0; }
    }

    // CHECK-LABEL: func Inline.callsOnNull(
    // CHECK:      null_check
    // CHECK-NEXT: return 7
    static int callsOnNull(Inline p) { return p.constant(); }

    // CHECK-LABEL: func Inline.callsLazy(
    // CHECK:      initialize Inline$Lazy
    // CHECK-NEXT: return 42
    static int callsLazy() { return Lazy.answer(); }

    // Another implementation can arrive at run time.
    // CHECK-LABEL: func Inline.callsOnlyImplementation(
    // CHECK: compare.eq {{.*}}, class(Inline$Only)
    // CHECK: [[OTHER:%[0-9]+]]: i32 = call_interface
    // CHECK: phi 42, [[OTHER]]
    static int callsOnlyImplementation(Shape s) { return s.area(); }

    // CHECK-LABEL: func Inline.callsExcluded(
    // CHECK: call Inline.excluded
    static int callsExcluded() { return excluded(); }

    // CHECK-LABEL: func Inline.callsRecursion(
    // CHECK: call Inline.forever
    static int callsRecursion() { return forever(0); }
}
