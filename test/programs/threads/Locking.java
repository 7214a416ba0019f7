// Monitors exclude each other in every shape of nesting, while collections move and deflate them.
// options: -Xmx16m -Xmn1m
// also: -XX:+VerifyHeap
import java.util.ArrayDeque;
import java.util.Random;
import java.util.function.IntConsumer;

public class Locking {
    static class Account { int balance; Thread holder; }

    static final Account[] accounts = new Account[12];
    static volatile Object garbage;
    static volatile int faults;

    static void inParallel(int count, IntConsumer body) throws InterruptedException {
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            int index = i;
            (threads[i] = new Thread(() -> body.accept(index))).start();
        }
        for (Thread thread : threads) thread.join();
    }

    /** Takes new locks in ascending order, and enters those that it holds again in any order. */
    static void nest(Random random, int highest, int depth) {
        int index = random.nextInt(Math.min(highest + 3, accounts.length));
        Account account = accounts[index];
        if (depth == 0 || index < highest && !Thread.holdsLock(account)) return;
        synchronized (account) {
            Thread outer = account.holder;
            if (outer != null && outer != Thread.currentThread()) faults++;
            account.holder = Thread.currentThread();
            account.balance++;
            garbage = new int[account.hashCode() & 31];
            nest(random, Math.max(highest, index), depth - 1);
            if (!Thread.holdsLock(account) || account.holder != Thread.currentThread()) faults++;
            account.holder = outer;
        }
    }

    static int descend(int depth) {
        Object lock = new Object();
        synchronized (lock) { return depth == 0 ? 0 : descend(depth - 1) + (Thread.holdsLock(lock) ? 1 : 0); }
    }

    static final ArrayDeque<Integer> buffer = new ArrayDeque<>();
    static long consumed;

    static void exchange(boolean producer, int item) {
        synchronized (buffer) {
            synchronized (buffer) {
                try {
                    while (buffer.size() == (producer ? 2 : 0)) buffer.wait(item % 2);
                } catch (InterruptedException e) {
                    faults++;
                }
            }
            if (producer) buffer.add(item);
            else consumed += buffer.remove();
            buffer.notifyAll();
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println("distinct locks: " + descend(40));
        for (int i = 0; i < accounts.length; i++) accounts[i] = new Account();
        inParallel(4, seed -> {
            Random random = new Random(seed);
            for (int i = 0; i < 8000; i++) nest(random, 0, 20);
        });
        for (Account account : accounts) System.out.print(account.balance + " ");
        inParallel(6, index -> { for (int i = 0; i < 500; i++) exchange(index % 2 == 0, i); });
        System.out.println("\nconsumed " + consumed + ", faults " + faults);
        try {
            buffer.notify();
        } catch (IllegalMonitorStateException e) {
            System.out.println(e);
        }
    }
}
