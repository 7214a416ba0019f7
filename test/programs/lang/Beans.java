// The management beans see real deadlocks, thread counts, collections and clocks.
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

public class Beans {
    static final ThreadMXBean threads = ManagementFactory.getThreadMXBean();

    static Thread start(String name, Runnable body) { return Thread.ofPlatform().name(name).daemon().start(body); }

    static void meet(CountDownLatch latch) {
        latch.countDown();
        while (latch.getCount() > 0) Thread.yield();
    }

    static void describe(long[] ids) {
        if (ids == null) System.out.println("no deadlock");
        else Arrays.stream(threads.getThreadInfo(ids, 1))
                .map(info -> info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName()
                        + " of " + info.getLockOwnerName() + " in " + info.getStackTrace()[0].getMethodName())
                .sorted().forEach(System.out::println);
    }

    static List<String> classes(LockInfo[] locks) { return Arrays.stream(locks).map(LockInfo::getClassName).distinct().toList(); }

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    public static void main(String[] args) throws Exception {
        describe(threads.findDeadlockedThreads());
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch both = new CountDownLatch(2);
        long started = threads.getTotalStartedThreadCount();
        Thread first = start("first", () -> { synchronized (monitor) { meet(both); lock.lock(); } });
        Thread second = start("second", () -> { lock.lock(); meet(both); synchronized (monitor) {} });
        while (first.getState() != Thread.State.WAITING || second.getState() != Thread.State.BLOCKED) Thread.sleep(1);
        describe(threads.findDeadlockedThreads());
        describe(threads.findMonitorDeadlockedThreads());
        System.out.println("started " + (threads.getTotalStartedThreadCount() - started >= 2) + ", others "
                + (threads.getThreadCount() - threads.getDaemonThreadCount()) + ", blocked " + (threads.getThreadInfo(second.threadId()).getBlockedCount() > 0));
        System.out.println("dumped " + Arrays.stream(threads.dumpAllThreads(false, false)).anyMatch(info -> info.getThreadName().equals("first")));
        ReentrantLock uncontended = new ReentrantLock();
        uncontended.lock();
        synchronized (both) {
            synchronized (both) {
                long[] ids = {first.threadId(), second.threadId(), Thread.currentThread().threadId()};
                for (ThreadInfo info : threads.getThreadInfo(ids, true, true))
                    System.out.println(info.getThreadName() + " holds " + classes(info.getLockedMonitors()) + classes(info.getLockedSynchronizers()));
            }
        }
        uncontended.unlock();
        System.out.println("compiler " + (ManagementFactory.getCompilationMXBean().getTotalCompilationTime() >= 0));
        System.out.println("times " + (threads.getCurrentThreadCpuTime() > 0) + " " + (threads.getThreadUserTime(first.threadId()) >= 0) + " " + threads.getThreadCpuTime(1 << 30));

        long before = collections();
        System.gc();
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        System.out.println("collected " + (collections() > before) + ", in use " + (heap.getUsed() > 0));
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println("clocks agree " + (Math.abs(runtime.getStartTime() + runtime.getUptime() - System.currentTimeMillis()) < 1000));
        System.out.println("classes " + (ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 100));
    }
}
