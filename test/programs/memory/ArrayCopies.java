// System.arraycopy between every pair of types and over the edges of every range, with its messages.
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

public class ArrayCopies {
    static void copy(Object source, int from, Object target, int to, int count) {
        String outcome = "";
        try {
            System.arraycopy(source, from, target, to, count);
        } catch (NullPointerException e) {
            outcome = "null";
        } catch (RuntimeException e) {
            outcome = e.toString();
        }
        System.out.println(Arrays.deepToString(new Object[] {target}) + " " + outcome);
    }

    public static void main(String[] args) {
        List<Supplier<Object>> kinds = List.of(() -> null, () -> "text", () -> new byte[] {1, 2, 3},
                () -> new long[] {4, 5, 6}, () -> new Object[] {"a", null, 7}, () -> new String[] {"x", "y", "z"},
                () -> new Integer[] {null, 8, 9}, () -> new int[][] {{1}, {2}, {3}});
        for (Supplier<Object> source : kinds)
            for (Supplier<Object> target : kinds) copy(source.get(), 0, target.get(), 0, 3);
        int[] edges = {-1, 0, 1, 3, 4, Integer.MAX_VALUE};
        for (Supplier<Object> kind : kinds.subList(3, 5))
            for (int from : edges)
                for (int to : edges)
                    for (int count : new int[] {-1, 0, 2, Integer.MAX_VALUE}) {
                        Object array = kind.get();
                        copy(array, from, array, to, count);
                    }
    }
}
