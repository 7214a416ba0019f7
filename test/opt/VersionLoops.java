// RUN: rm -rf %t && %javac -d %t %s
// RUN: jaotc-opt -cp %t --passes=simplify,hoist,simplify,version-loops,simplify --method='VersionLoops.*' | FileCheck %s
class VersionLoops {
    static class Lazy { static int value = Integer.getInteger("value", 0); }

    // The counter's last step must not wrap, and both ends must be in bounds.
    // CHECK-LABEL: func VersionLoops.followsCounter(
    // CHECK:     compare.eq
    // CHECK:     compare.ge {{.*}}, 0L
    // CHECK:     compare.lt
    // CHECK:     versioned:
    // CHECK-NOT: bounds_check
    // CHECK:     store_element
    // CHECK:     versioned fallback:
    // CHECK:     bounds_check
    static void followsCounter(int[] a, int from, int to, int offset) { for (int i = from; i < to; i += 2) a[i + offset] = i; }

    // CHECK-LABEL: func VersionLoops.countsDown(
    // CHECK:     versioned:
    // CHECK-NOT: bounds_check
    // CHECK:     versioned fallback:
    static void countsDown(int[] a, int from) { for (int i = from; i >= 0; i--) a[i] = i; }

    // CHECK-LABEL: func VersionLoops.initializedOnce(
    // CHECK:     is_initialized VersionLoops$Lazy
    // CHECK:     versioned:
    // CHECK-NOT: initialize VersionLoops$Lazy
    // CHECK:     versioned fallback:
    // CHECK:     initialize VersionLoops$Lazy
    static void initializedOnce(int n) { for (int i = 0; i < n; i++) Lazy.value++; }

    // No test before the loop can prove any of the indices below.
    // CHECK-LABEL: func VersionLoops.usedBeforeTest(
    // CHECK-NOT: fallback
    static void usedBeforeTest(int[] a, int i, int n) { while (true) { a[i] = 1; if (i >= n) return; i++; } }

    static void offsetMinusCounter(int[] a, int n) { for (int i = 0; i < n; i++) a[n - i] = i; }

    static void counterJumps(int[] a, int n) { for (int i = 0; i < n; i++) if (a[i] == 0) i -= 2; }

    static void limitMoves(int[] a, int n) { for (int i = 0; i < n; i++) n += a[i]; }

    static void stepsAway(int[] a, int from, int n) { for (int i = from; i < n; i--) a[i] = i; }

    static void untilEqual(int[] a, int n) { for (int i = 0; i != n; i += 2) a[i] = i; }

    static void arrayChanges(int[] a, int[] b, int n) { for (int i = 0; i < n; i++) { a[i] = i; a = b; } }
}
