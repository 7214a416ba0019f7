// Foreign threads attach and detach, and collections neither wait for foreign code nor move its critical arrays.
// The library names libjvm.so as a dependency, as one that calls JNI_GetCreatedJavaVMs does.
// RUN: rm -rf %t && %javac -d %t %s && %library %S/Inputs/threads.c -L%jdk/lib/server -ljvm -o %t/libthreads.so
// DEFINE: %{program} = --enable-native-access=ALL-UNNAMED -Xmx32m -Djava.library.path=%t -cp %t Threads
// RUN: %java %{program} > %t.expected
// RUN: jaotc-c %{program} -o %t/compiled && %t/compiled | diff %t.expected -
// RUN: env JAOTC_OPTIONS=-XX:CollectEvery=50 %t/compiled | diff %t.expected -
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

class Threads {
    static native int runOnForeignThreads(int count, Runnable task, ThreadGroup group, boolean daemon);
    static native int detach();
    static native int getEnv(int version);
    static native void addCritically(int[] to, int[] from);
    static native Object waitInC(Object object);
    static native void wake();

    static Thread last;
    static volatile Object garbage;

    static void describe() {
        last = Thread.currentThread();
        System.out.println(Arrays.asList(last.getName(), last.getThreadGroup().getName(), last.isDaemon(), last.getState(),
                last.getContextClassLoader(), Thread.getAllStackTraces().containsKey(last), detach(),
                new Throwable().getStackTrace().length));
    }

    static int recurse(int depth) { return recurse(depth + 1) + 1; }

    static void criticalArrays() throws InterruptedException {
        AtomicInteger wrong = new AtomicInteger();
        Thread adder = Thread.ofPlatform().start(() -> {
            for (int round = 0; round < 300; round++) {
                int[] sums = new int[10_000], ones = new int[sums.length];
                Arrays.fill(ones, 1);
                for (int i = 0; i < 5; i++) addCritically(sums, ones);
                if (Arrays.stream(sums).anyMatch(sum -> sum != 5)) wrong.incrementAndGet();
            }
        });
        while (adder.isAlive()) garbage = new byte[50_000];
        System.out.println("wrong sums " + wrong);
    }

    static void collectionDuringCall() throws InterruptedException {
        Thread waiter = Thread.ofPlatform().start(() -> System.out.println(waitInC(new StringBuilder("moved"))));
        StackTraceElement[] trace;
        do trace = waiter.getStackTrace();
        while (trace.length == 0 || !trace[0].getMethodName().equals("waitInC"));
        System.gc();
        System.out.println(trace[0] + " " + waiter.getState());
        wake();
        waiter.join();
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("threads");
        System.out.println(List.of(getEnv(0x10006), getEnv(0x10005), detach()));
        System.out.println(runOnForeignThreads(1, Threads::describe, null, false));
        System.out.println(runOnForeignThreads(1, Threads::describe, new ThreadGroup("foreign"), true));
        System.out.println(last.getState());

        AtomicInteger total = new AtomicInteger();
        System.out.println(runOnForeignThreads(6, () -> {
            List<Integer> numbers = new ArrayList<>();
            for (int i = 0; i < 1000; i++) numbers.add(i);
            System.gc();
            total.addAndGet(numbers.stream().mapToInt(i -> i).sum());
        }, null, false) + " " + total);

        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> System.out.println("uncaught " + e));
        System.out.println(runOnForeignThreads(1, () -> recurse(0), null, false));
        criticalArrays();
        collectionDuringCall();
        Thread.ofPlatform().daemon().start(() -> waitInC(null));
    }
}
