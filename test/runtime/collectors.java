// The choice of collector, its workers, its log, and the memory that it gives back.
// RUN: rm -rf %t && %javac -d %t %s && jaotc-c -Xint --gc=serial -cp %t Collectors -o %t/program

// RUN: env JAOTC_OPTIONS=-Xlog:gc %t/program 100 | FileCheck %s --check-prefixes=SERIAL,RETURNED
// SERIAL: {{^\[0.[0-9]+}}s][info][gc] Using Serial
// SERIAL: 0 workers

// RUN: env JAOTC_OPTIONS='-XX:+UseParallelGC -XX:ParallelGCThreads=3' %t/program 100 \
// RUN:   | FileCheck %s --check-prefixes=LARGE,RETURNED
// LARGE: 2 workers
// RETURNED: memory returned

// RUN: env JAOTC_OPTIONS='-XX:+UseParallelGC -XX:ParallelGCThreads=3 -Xmx4m' %t/program 0 | FileCheck %s --check-prefix=SMALL
// SMALL: 0 workers

// RUN: env JAOTC_OPTIONS='-XX:+UseEpsilonGC -Xlog:gc' %t/program 1 | FileCheck %s --check-prefix=EPSILON
// EPSILON:      Using Epsilon
// EPSILON-NEXT: 0 workers
// RUN: env JAOTC_OPTIONS='-XX:+UseEpsilonGC -Xmx8m' not %t/program 0 2>&1 | FileCheck %s --check-prefix=FULL
// FULL: Terminating due to java.lang.OutOfMemoryError: Java heap space

// RUN: env JAOTC_OPTIONS='-Xlog:gc*,gc+age=trace:file=%t/gc.log -Xmn6m' %t/program 0 | FileCheck %s --check-prefix=QUIET
// RUN: FileCheck %s --check-prefix=DETAILS < %t/gc.log
// QUIET-NOT: Pause
// DETAILS:      [info][gc,start] GC(0) Pause Young (Allocation Failure)
// DETAILS-NEXT: [debug][gc,age] GC(0) Desired survivor size 524288 bytes, new threshold 6 (max threshold 6)
// DETAILS-NEXT: [trace][gc,age] GC(0) Age table:
// DETAILS-NEXT: [trace][gc,age] GC(0) - age 1: [[#]] bytes, [[#]] total
// DETAILS-NEXT: [info][gc,heap] GC(0) DefNew: [[EDEN:[0-9]+]]K(5120K)->[[KEPT:[0-9]+]]K(5120K) Eden: [[EDEN]]K(4096K)->0K(4096K) From: 0K(1024K)->[[KEPT]]K(1024K)
// DETAILS-NEXT: [info][gc,heap] GC(0) Tenured: 0K([[#]]K)->0K([[#]]K)
// DETAILS-NEXT: [info][gc] GC(0) Pause Young (Allocation Failure) [[#]]M->0M([[#]]M)
// DETAILS-NEXT: [info][gc,cpu] GC(0) User={{[0-9.]+}}s Sys={{[0-9.]+}}s Real={{[0-9.]+}}s

// RUN: env JAOTC_OPTIONS=-Xloggc:%t/none/gc.log not %t/program 0 2>&1 | FileCheck %s --check-prefix=NO-FILE
// NO-FILE: Error: cannot open the log file {{.*}}none/gc.log: No such file or directory

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

class Collectors {
    static Object kept;

    static long residentMegabytes() throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/status")))
            if (line.startsWith("VmRSS:")) return Long.parseLong(line.substring(6, line.length() - 2).trim()) >> 10;
        throw new IOException("no VmRSS");
    }

    public static void main(String[] args) throws IOException {
        for (int i = 0; i < 20_000; i++) kept = new byte[1000];
        long before = residentMegabytes();
        int megabytes = Integer.parseInt(args[0]);
        kept = new byte[megabytes][1000][1000];
        System.gc();
        long full = residentMegabytes();

        int workers = 0;
        for (File task : new File("/proc/self/task").listFiles())
            if (Files.readString(task.toPath().resolve("comm")).startsWith("GC worker")) workers++;
        System.out.println(workers + " workers");

        kept = null;
        System.gc();
        long after = residentMegabytes();
        boolean returned = full > before + megabytes * 3 / 4 && after < before + megabytes / 4;
        System.out.println(returned ? "memory returned" : before + " MB, then " + full + ", then " + after);
    }
}
