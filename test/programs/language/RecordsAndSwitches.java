// The generated methods of records, and switches on patterns.
import java.util.*;

public class RecordsAndSwitches {
    record Empty() { }
    record All(boolean z, byte b, short s, char c, int i, long l, float f, double d, String text) { }
    record Pair<A, B>(A first, B second) { }
    record Loud(String name) {
        public boolean equals(Object other) { return log("equals") != null; }
        public int hashCode() { return log("hashCode").length(); }
        public String toString() { return log("toString").equals("a") ? null : name; }
        String log(String call) {
            System.out.println(call + " " + name);
            return name;
        }
    }

    sealed interface Shape permits Color, Dot { }
    record Dot(int size) implements Shape { }
    enum Color implements Shape {
        RED, GREEN { public String toString() { return "green"; } }, BLUE;
        static { System.out.println("Color initialized"); }
    }

    static String describe(Object value) {
        return switch (value) {
            case null -> "null";
            case Color.GREEN -> "the green one";
            case Integer i when i > 9 -> "large";
            case Integer i when i < 0 -> "negative";
            case Number n -> "number";
            case Pair(String a, Dot(int size)) when size > 1 -> a + size;
            case Pair(var a, var b) -> "pair";
            case int[] numbers -> "ints";
            case CharSequence[] texts -> "texts";
            case Shape shape -> "shape";
            default -> "other";
        };
    }

    static int rank(Color color, boolean strict) {
        return switch (color) {
            case RED -> 0;
            case Color c when strict && c.ordinal() == 1 -> 1;
            case GREEN -> 2;
            case Color c -> 3;
        };
    }

    static int constants(String text, Character letter, Integer number) {
        return switch (text) { case "a", "\u4e16" -> 100; case String s when s.isEmpty() -> 200; case null, default -> 300; }
            + switch (letter) { case 'a' -> 10; case Character c when c > 'x' -> 20; default -> 30; }
            + switch (number) { case -1, 1 << 20 -> 1; case Integer i -> 2; };
    }

    public static void main(String[] args) {
        record Local(int[] values) { }
        All all = new All(true, (byte) -1, (short) -2, 'c', 3, -1L << 35, Float.NaN, -0.0, null);
        for (Object value : List.of(new Empty(), all, new Pair<>(all, "\u00e9".length()), new Local(null)))
            System.out.println(value + " " + value.hashCode() + " " + value.equals(null) + " " + value.equals(new Empty()));
        System.out.println(all.equals(new All(true, (byte) -1, (short) -2, 'c', 3, -1L << 35, Float.NaN, -0.0, null)));
        System.out.println(all.equals(new All(true, (byte) -1, (short) -2, 'c', 3, -1L << 35, Float.NaN, 0.0, null)));
        System.out.println(all.equals(new All(true, (byte) -1, (short) -2, 'c', 3, -1L << 36, Float.NaN, -0.0, null)));
        Object loud = new Pair<>(new Loud("a"), new Loud("bb"));
        System.out.println(loud + " " + loud.hashCode() + " " + loud.equals(new Pair<>(1, 2)));

        for (Object value : new Object[] {null, 10, -1, 5, 2.5, new Pair<>("x", new Dot(2)), new Pair<>("x", new Dot(1)), new int[0], new String[0], ""})
            System.out.println(describe(value));
        for (Color color : Color.values()) System.out.println(describe(color) + rank(color, true) + rank(color, false));
        System.out.println(constants("\u4e16", 'a', 1 << 20) + " " + constants("", 'z', 0) + " " + constants(null, 'b', -1));
        try {
            rank(null, true);
        } catch (NullPointerException e) {
            System.out.println(e);
        }
    }
}
