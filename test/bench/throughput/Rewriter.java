// Sealed types and record patterns: differentiates and simplifies formulas.
import java.util.*;

public class Rewriter {
    sealed interface Term {}
    record Number(long value) implements Term {}
    record Variable() implements Term {}
    record Sum(Term left, Term right) implements Term {}
    record Product(Term left, Term right) implements Term {}

    static Term derive(Term term) {
        return switch (term) {
            case Number _ -> new Number(0);
            case Variable _ -> new Number(1);
            case Sum(Term left, Term right) -> simplify(new Sum(derive(left), derive(right)));
            case Product(Term left, Term right) ->
                simplify(new Sum(simplify(new Product(derive(left), right)), simplify(new Product(left, derive(right)))));
        };
    }

    static Term simplify(Term term) {
        return switch (term) {
            case Sum(Number(long a), Number(long b)) -> new Number(a + b);
            case Sum(Number(long a), Term right) when a == 0 -> right;
            case Sum(Term left, Term right) when left.equals(right) -> new Product(new Number(2), left);
            case Product(Number(long a), Term right) when a == 0 || a == 1 -> a == 0 ? new Number(0) : right;
            case Product(Term left, Number right) when !(left instanceof Number) -> simplify(new Product(right, left));
            default -> term;
        };
    }

    static Term random(Random random, int depth) {
        if (depth == 0) return random.nextBoolean() ? new Variable() : new Number(random.nextInt(9));
        Term left = random(random, depth - 1), right = random(random, depth - 1);
        return random.nextBoolean() ? new Sum(left, right) : new Product(left, right);
    }

    static long round(Random random) {
        long sum = 0;
        for (int i = 0; i < 3000; i++) sum += derive(derive(random(random, 6))).hashCode();
        return sum;
    }

    public static void main(String[] args) throws Exception {
        long checksum = 0;
        for (int i = 0; i < 10; i++) {
            long start = System.nanoTime();
            checksum = checksum * 31 + round(new Random(i % 2));
            System.err.println("round " + (System.nanoTime() - start));
        }
        System.out.println(checksum);
    }
}
