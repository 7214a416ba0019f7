// RUN: rm -rf %t && %javac -d %t %s
// RUN: jaotc-opt -cp %t --passes=simplify,polls --method='Polls.[a-z]*' | FileCheck %s
class Polls {
    // CHECK-LABEL: func Polls.counted(
    // CHECK-NOT: {{^}}  poll
    static int counted(int n) { int sum = 0; for (int i = 0; i < n; i++) sum ^= i; return sum; }

    // Each of these may never end.
    // CHECK-LABEL: func Polls.inclusiveLimit(
    // CHECK: {{^}}  poll
    static void inclusiveLimit(int n) { for (int i = 0; i <= n; i++) {} }

    // CHECK-LABEL: func Polls.stepsOverLimit(
    // CHECK: {{^}}  poll
    static void stepsOverLimit() { for (int i = 0; i < Integer.MAX_VALUE; i += 2) {} }

    // CHECK-LABEL: func Polls.longCounter(
    // CHECK: {{^}}  poll
    static void longCounter(long n) { for (long i = 0; i < n; i++) {} }

    // CHECK-LABEL: func Polls.outerLoop(
    // CHECK:     {{^}}  poll
    // CHECK-NOT: {{^}}  poll
    static void outerLoop(int n) { for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) {} }
}
