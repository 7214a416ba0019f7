// Locks that one thread has to itself for a while still exclude the others, whatever it holds when they arrive.
// options: -Xmx16m -Xmn1m
// also: -Xint -XX:+VerifyHeap
import java.util.concurrent.atomic.AtomicReference;

public class BiasedLocks {
    static final class Cell {
        long count;
        int hash;

        // Loses updates unless it runs alone.
        void bump() {
            long seen = count;
            Thread.onSpinWait();
            count = seen + 1;
        }
    }

    record Pair(Cell outer, Cell inner) {}

    static void nest(Cell cell, int depth) {
        synchronized (cell) {
            if (depth == 0) cell.bump();
            else nest(cell, depth - 1);
        }
    }

    static void use(Pair pair, int shape) {
        Cell outer = pair.outer, inner = pair.inner;
        synchronized (outer) {
            switch (shape % 4) {
                case 0 -> outer.bump();
                case 1 -> nest(outer, 2);
                case 2 -> {
                    synchronized (inner) {
                        nest(outer, 1);
                    }
                }
                default -> {
                    outer.notify();
                    outer.bump();
                }
            }
            if (!Thread.holdsLock(outer) || Thread.holdsLock(inner)) throw new AssertionError("holdsLock");
        }
    }

    // A new thread has a short wait for its bias, so each round has a revocation.
    static String round(int round) throws InterruptedException {
        Pair pair = new Pair(new Cell(), new Cell());
        AtomicReference<Pair> offered = new AtomicReference<>();
        Thread owner = new Thread(() -> {
            for (int i = 0; i < 3000; i++) {
                use(pair, i < 1000 ? 0 : round);
                if (i == 1000) offered.set(pair);
                if (i == 2000 && round % 5 == 0) {
                    synchronized (pair.outer) {
                        synchronized (pair.inner) {
                            nest(pair.outer, round % 12);
                            Thread.yield();
                            pair.outer.count--;
                        }
                    }
                }
            }
        });
        owner.start();
        while (offered.get() == null) Thread.yield();
        if (round % 3 == 0) pair.outer.hash = pair.outer.hashCode();
        if (round % 7 == 0) {
            try {
                pair.outer.notify();
                return "notified without the lock";
            } catch (IllegalMonitorStateException expected) {
                pair.inner.hash = new byte[300_000].length;
            }
        }
        for (int i = 0; i < 200; i++) use(pair, i);
        owner.join();
        if (pair.outer.hash != 0 && pair.outer.hash != pair.outer.hashCode()) return "the hash changed";
        return pair.outer.count == 3200 ? null : "counted " + pair.outer.count;
    }

    // Objects outlive the thread that they were biased to, and their holder may wait on them.
    static long handOver() throws InterruptedException {
        Cell[] cells = new Cell[5000];
        Thread maker = new Thread(() -> {
            for (int i = 0; i < cells.length; i++) nest(cells[i] = new Cell(), i % 11);
        });
        maker.start();
        maker.join();
        long total = 0;
        for (int i = 0; i < cells.length; i++) {
            synchronized (cells[i]) {
                if (i % 1000 == 999) cells[i].wait(1);
                total += cells[i].count;
            }
        }
        return total;
    }

    public static void main(String[] args) throws InterruptedException {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 120;
        for (int round = 0; round < rounds; round++) {
            String fault = round(round);
            if (fault != null) System.out.println("round " + round + ": " + fault);
        }
        System.out.println(handOver());
    }
}
