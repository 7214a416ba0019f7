// RUN: rm -rf %t && %javac -d %t %s
// RUN: jaotc-opt -cp %t --passes=simplify,split-paths,simplify --method='SplitPaths.*' | FileCheck %s
class SplitPaths {
    interface Source { boolean more(); }
    static class Empty implements Source { public boolean more() { return false; } }

    static native void unknown(int value);

    // CHECK-LABEL: func SplitPaths.predicate(
    // CHECK:     {{^}}  if
    // CHECK-NOT: {{^}}  if
    static void predicate(int x) { boolean small = x < 3; if (small) unknown(1); else unknown(2); }

    // CHECK-LABEL: func SplitPaths.noConstants(
    // CHECK: [[PHI:%[0-9]+]]: i32 = phi
    // CHECK: compare.{{eq|ne}} [[PHI]], 0
    static void noConstants(int x, boolean a, boolean b) { boolean chosen = x < 3 ? a : b; if (chosen) unknown(1); }

    // CHECK-LABEL: func SplitPaths.newObjectGetsOwnLoop(
    // CHECK-DAG: call SplitPaths$Empty.more
    // CHECK-DAG: call_interface {{.*}}SplitPaths$Source.more
    static void newObjectGetsOwnLoop(Source given, boolean fresh) {
        Source source = fresh ? new Empty() : given;
        while (source.more()) unknown(0);
    }

    // CHECK-LABEL: func SplitPaths.noNewObject(
    // CHECK:     , loop
    // CHECK-NOT: , loop
    static void noNewObject(Source a, Source b, boolean first) {
        Source source = first ? a : b;
        while (source.more()) unknown(0);
    }
}
