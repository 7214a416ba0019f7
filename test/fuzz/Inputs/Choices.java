import java.util.*;
import java.util.function.Predicate;

/**
 * The random choices that make one program. Each part, which is a statement or an expression, draws from a generator of
 * its own, so leaving one out changes no other.
 */
final class Choices {
    private final Set<Long> dropped;
    private SplittableRandom random;
    /** The parts that were made, outer ones first. */
    final Set<Long> parts = new LinkedHashSet<>();

    Choices(long seed, Set<Long> dropped) {
        this.random = new SplittableRandom(seed);
        this.dropped = dropped;
    }

    long seed() { return random.nextLong(); }
    int below(int limit) { return random.nextInt(limit); }
    int between(int least, int most) { return random.nextInt(least, most + 1); }
    boolean percent(int chance) { return below(100) < chance; }
    <T> T among(List<T> items) { return items.get(below(items.size())); }
    @SafeVarargs final <T> T oneOf(T... items) { return items[below(items.length)]; }

    <T> Optional<T> among(List<T> items, Predicate<T> fits) {
        List<T> fitting = items.stream().filter(fits).toList();
        return fitting.isEmpty() ? Optional.empty() : Optional.of(among(fitting));
    }

    /** The same seed gives the same choices. */
    void seeded(long seed, Runnable make) {
        SplittableRandom outer = random;
        random = new SplittableRandom(seed);
        make.run();
        random = outer;
    }

    void part(Runnable make, Runnable instead) {
        long seed = seed();
        if (!dropped.contains(seed)) parts.add(seed);
        seeded(seed, dropped.contains(seed) ? instead : make);
    }
}
