// RUN: rm -rf %t && %javac -d %t %s
// RUN: jaotc-opt -cp %t --passes=simplify,polls --method='Polls.[a-z]*' | FileCheck %s
class Polls {
    // CHECK-LABEL: func Polls.counted(
    // CHECK-NOT: {{^}}  poll
    static int counted(int[] a, int n) { int sum = 0; for (int i = 0; i < n; i++) sum ^= a[i]; return sum; }

    // CHECK-LABEL: func Polls.boundedByNoArray(
    // CHECK: {{^}}  poll
    static void boundedByNoArray(int n) { for (int i = 0; i < n; i++) {} }

    // Each of these may never end.
    // CHECK-LABEL: func Polls.inclusiveLimit(
    // CHECK: {{^}}  poll
    static void inclusiveLimit(int[] a, int n) { for (int i = 0; i <= n; i++) if (i == 3) a[i] = 0; }

    // CHECK-LABEL: func Polls.stepsOverLimit(
    // CHECK: {{^}}  poll
    static void stepsOverLimit(int[] a) { for (int i = 0; i < Integer.MAX_VALUE; i += 2) if (i == 4) a[i] = 0; }

    // CHECK-LABEL: func Polls.longCounter(
    // CHECK: {{^}}  poll
    static void longCounter(long n) { for (long i = 0; i < n; i++) {} }

    // CHECK-LABEL: func Polls.outerLoop(
    // CHECK:     {{^}}  poll
    // CHECK-NOT: {{^}}  poll
    static void outerLoop() { for (int i = 0; i < 9; i++) for (int j = 0; j < 9; j++) {} }
}
