// What each way of blocking shows to other threads, and how an interrupt ends it.
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

public class Blocking {
    interface Body { void run() throws InterruptedException; }

    static final Object lock = new Object();
    static volatile String outcome;

    static Thread reach(Thread.State state, Body body) {
        Thread thread = new Thread(() -> {
            try {
                body.run();
                outcome = "returned";
            } catch (InterruptedException e) {
                outcome = e.toString();
            }
            outcome += ", flag " + Thread.interrupted();
        });
        thread.start();
        while (thread.getState() != state) Thread.yield();
        return thread;
    }

    static void finish(Thread thread) throws InterruptedException {
        thread.join();
        System.out.println(outcome + ", " + thread.getState() + ", frames " + thread.getStackTrace().length);
    }

    static void interrupt(Thread.State state, Body body) throws InterruptedException {
        Thread thread = reach(state, body);
        System.gc();
        System.out.print(thread.getStackTrace()[0].getMethodName() + ": ");
        thread.interrupt();
        finish(thread);
    }

    static int depth(int left) { return left == 0 ? 0 : 1 + depth(left - 1); }

    public static void main(String[] args) throws Exception {
        // The classes that these need are loaded first, since waiting for one would show as a state too.
        Thread.sleep(1);
        LockSupport.parkNanos(1);
        LockSupport.parkUntil(System.currentTimeMillis() + 2);
        interrupt(Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        interrupt(Thread.State.WAITING, () -> { synchronized (lock) { lock.wait(); } });
        interrupt(Thread.State.TIMED_WAITING, () -> { synchronized (lock) { lock.wait(Long.MAX_VALUE); } });
        interrupt(Thread.State.WAITING, () -> { while (!Thread.currentThread().isInterrupted()) LockSupport.park(); });

        Thread waiter = reach(Thread.State.WAITING, () -> { synchronized (lock) { lock.wait(); } });
        synchronized (lock) {
            lock.notify();
            System.out.print("notified, " + waiter.getState() + ": ");
            waiter.interrupt();
        }
        finish(waiter);

        synchronized (lock) {
            waiter = reach(Thread.State.BLOCKED, () -> { synchronized (lock) { lock.notify(); } });
            waiter.interrupt();
            System.gc();
        }
        finish(waiter);

        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        Thread deep = new Thread(null, () -> System.out.println("depth " + depth(300_000)), "deep", 128 << 20);
        deep.start();
        deep.join();

        System.out.println(Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> Arrays.asList("main", "Finalizer", "Reference Handler").contains(thread.getName()))
                .map(thread -> thread.getName() + " in " + thread.getThreadGroup().getName() + " " + thread.isDaemon())
                .sorted().toList());
    }
}
