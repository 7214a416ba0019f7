// Classes to mutate. They refer only to themselves and the JDK, and have no initialisers.
import java.io.IOException;
import java.util.*;
import java.util.function.IntSupplier;

/** Needs nothing newer than version 48. */
class Classic extends ArrayList<Number> implements Runnable {
    static final long LIMIT = 1L << 40;
    static final String NAME = "n\u00e9\u4e16";
    private volatile double scale;
    protected int[][] grid;

    Classic(boolean large) {
        super(large ? 100 : 1);
        grid = new int[2][modCount];
    }

    public synchronized native void run();

    long arithmetic(long seed, float weight, byte[] bytes) {
        for (int i = 0; i < bytes.length; i++) {
            switch (bytes[i]++) {
                case 1: seed <<= i; break;
                case 2: scale *= weight;
                case 3: grid[i][0] += (char) seed;
            }
            switch (i) {
                case -5: return seed++;
                case 900: weight = (float) (scale = seed % LIMIT);
            }
        }
        return seed;
    }

    Number references(Object key, List<Number> list) throws IOException {
        Number found = key instanceof String ? (Number) Long.valueOf(1) : new java.math.BigDecimal(key == null ? NAME : "2");
        try {
            synchronized (this) {
                Number[] all = {found, list.get(0)};
                if (all[1] != found) throw new IOException();
            }
        } catch (IllegalStateException | ClassCastException e) {
            found = (Number) clone();
        } finally {
            removeRange(0, 1);
        }
        return found;
    }
}

record Modern<T>(@Deprecated T value, long count) implements Comparable<Modern<T>> {
    public int compareTo(Modern<T> other) {
        IntSupplier order = () -> Long.compare(count, other.count);
        return switch (value) {
            case String text when text.isEmpty() -> order.getAsInt();
            case Thread.State state -> (state + "/" + count).length();
            default -> int[].class.hashCode();
        };
    }
}

interface Contract extends Comparator<String> {
    int SIZE = 3;
    void run(int times, String... names) throws IOException;
    default Comparator<String> reversed() { return Comparator.super.reversed(); }
    static double half(double value) { return value / 2; }
    private Object self() { return new Object() { }; }
}
