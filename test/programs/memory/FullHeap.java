// A full heap throws OutOfMemoryError, any number of times and on several threads at once, and recovers.
// options: -Xmx12m
import java.util.concurrent.atomic.AtomicInteger;

public class FullHeap {
    record Link(Link next, Object load) {}

    static final AtomicInteger failures = new AtomicInteger();
    static Link hoard;

    static void fill(int size) {
        try {
            for (Link list = null;;) list = new Link(list, new byte[size]);
        } catch (OutOfMemoryError e) {
            failures.incrementAndGet();
        }
    }

    static void show(Runnable allocation) {
        try {
            allocation.run();
        } catch (OutOfMemoryError | NegativeArraySizeException e) {
            hoard = null;
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws Exception {
        show(() -> { while (true) hoard = new Link(hoard, new long[20]); });
        show(() -> hoard = new Link(null, new long[1 << 29]));
        show(() -> hoard = new Link(null, new byte[Integer.MAX_VALUE]));
        show(() -> hoard = new Link(null, new int[0][-3]));

        // The heap stays full from one failure to the next.
        for (int i = 0; i < 20; i++) {
            try {
                while (true) hoard = new Link(hoard, new byte[20_000]);
            } catch (OutOfMemoryError e) {
                failures.incrementAndGet();
            }
        }
        hoard = null;

        Thread[] threads = new Thread[3];
        for (int i = 0; i < threads.length; i++) {
            int size = 300 << 5 * i;
            threads[i] = new Thread(() -> fill(size));
        }
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println(failures + " failures");

        long dirty = 0;
        for (long word : new long[1 << 19]) dirty |= word;
        System.out.println("reused memory holds " + dirty);
    }
}
