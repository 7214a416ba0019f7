// Threads that race to load, initialise and intern all see one outcome.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

public class Races {
    static final int THREADS = 4;
    static final AtomicInteger runs = new AtomicInteger();

    static int slowly(boolean fails) {
        runs.incrementAndGet();
        try { Thread.sleep(20); } catch (InterruptedException e) { throw new AssertionError(e); }
        System.gc();
        if (fails) throw new IllegalStateException("broken");
        return 42;
    }

    static class Slow { static int value = slowly(false); }
    static class Broken { static int value = slowly(true); }

    static List<Object> race(Callable<Object> task) throws Exception {
        CyclicBarrier start = new CyclicBarrier(THREADS);
        List<Object> results = Collections.synchronizedList(new ArrayList<>());
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < THREADS; i++)
            threads.add(Thread.ofPlatform().name("racer").start(() -> {
                try {
                    start.await();
                    results.add(task.call());
                } catch (Throwable t) {
                    results.add(t + " <- " + t.getCause() + " at " + t.getCause().getStackTrace()[0].getMethodName());
                }
            }));
        for (Thread thread : threads) thread.join();
        return results;
    }

    static void showDistinct(Callable<Object> task) throws Exception {
        Set<Object> distinct = Collections.newSetFromMap(new IdentityHashMap<>());
        distinct.addAll(race(task));
        System.out.println(distinct);
    }

    public static void main(String[] args) throws Exception {
        System.out.println(race(() -> Slow.value));
        race(() -> Broken.value).stream().map(Object::toString).sorted().forEach(System.out::println);
        System.out.println(runs);
        showDistinct(() -> Class.forName("[[Ljava.util.concurrent.ConcurrentSkipListMap;"));
        showDistinct(() -> {
            for (int i = 0; i < 5000; i++) ("\u4e2d" + i).intern();
            return new String("only one").intern();
        });
    }
}
