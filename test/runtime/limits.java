// The heap and the main stack follow their options and the process's limits, and collections can be logged.
// RUN: rm -rf %t && %javac -d %t %s && jaotc-c -Xint -cp %t Limits -o %t/limits

// RUN: env JAOTC_OPTIONS='-Xmx20m -Xlog:gc' %t/limits | FileCheck %s --check-prefix=LOG
// LOG: [{{[0-9.]+}}s][info][gc] GC(0) Pause Young (Allocation Failure) {{[34]}}M->0M({{[0-9]+}}M) {{[0-9.]+}}ms
// LOG: Pause Full (System.gc())
// LOG: 20 MB, intact, overflow

// RUN: env JAOTC_OPTIONS='-Xmx2m -Xss200m' %t/limits | FileCheck %s --check-prefix=SMALL
// SMALL: {{^}}2 MB, intact, depth 500000

// The young spaces must still lie where references reach.
// RUN: env JAOTC_OPTIONS='-Xmx100g -Xmn27g -XX:SurvivorRatio=1' %t/limits | FileCheck %s --check-prefix=LARGE
// LARGE: 28672 MB, intact

// RUN: sh -c 'ulimit -v 409600 && ulimit -s 512 && exec %t/limits' | FileCheck %s --check-prefix=ULIMIT
// ULIMIT: {{^}}100 MB, intact, overflow

class Limits {
    static int depth(int left) { return left == 0 ? 0 : 1 + depth(left - 1); }

    public static void main(String[] args) {
        int[][] kept = new int[500][];
        for (int i = 0; i < 100_000; i++) (kept[i % 500] = new int[50])[0] = i;
        System.gc();
        String stack;
        try {
            stack = "depth " + depth(500_000);
        } catch (StackOverflowError e) {
            stack = "overflow";
        }
        String contents = kept[0][0] == 99_500 && kept[499][0] == 99_999 ? "intact" : "damaged";
        System.out.println((Runtime.getRuntime().maxMemory() >> 20) + " MB, " + contents + ", " + stack);
    }
}
