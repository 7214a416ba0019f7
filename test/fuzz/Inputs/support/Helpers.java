package support;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** Code in the shapes that javac writes, for random programs to call and inline. Each ends soon, whatever it is given. */
public final class Helpers {
    public static boolean isOdd(int value) { return (value & 1) != 0; }
    public static boolean isWithin(int value, int limit) { return value >= 0 && value < limit; }
    public static boolean isLeaf(Object value) { return value != null && value.getClass() == Node.Leaf.class; }
    public static boolean haveOneClass(Object a, Object b) { return a instanceof Node && a.getClass() == b.getClass(); }
    public static boolean isNode(Object value) { return Node.class.isInstance(value); }
    public static byte low(int value) { return (byte) value; }
    public static int fibonacci(int n) { return (n &= 3) < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
    public static int first(int[] array) { return array.length == 0 ? -1 : array[0]; }
    public static int unbox(Object value) { return value instanceof Integer number ? number : -1; }
    public static long boxed(long value) { return Long.valueOf(value) + Character.valueOf((char) value); }
    public static int lengthOf(int a, double b) { return (a + ":" + (long) b).length(); }
    public static Object same(Object value) { return value; }
    public static Node asNode(Object value) { return value instanceof Node node ? node : new Node(7); }
    public static Node either(int choice, Node node) { return choice > 2 ? node : new Node.Leaf(choice); }
    public static Op constant(int choice) { return choice < 0 ? value -> -value : value -> value + 1; }
    public static String name(int value) { return switch (value & 3) { case 0 -> "zero"; case 1 -> "one"; case 2 -> "\u03b4\u03cd\u03bf"; default -> "n" + value; }; }
    public static int[] copy(int[] array) { return array.clone(); }
    public static Object[] resized(Object[] array, int length) { return Arrays.copyOf(array, 8 + (length & 7)); }
    public static void swap(Node a, Node b) { int count = a.count; a.count = b.count; b.count = count; }
    public static void check(int value) { if ((value & 7) == 3) throw new Fault(value >> 3); }
    public static void copyInts(int[] from, int[] to, int at) { System.arraycopy(from, at & 3, to, at >> 2 & 3, at % 7); }
    public static void copyObjects(Object[] from, Object[] to, int at) { System.arraycopy(from, at & 1, to, 1, at & 7); }

    public static int kind(Object value) {
        return switch (value) {
            case null -> 0;
            case Node.Twig twig -> twig.count;
            case Op _ -> 2;
            case Pair(int number, String text) -> number + text.length();
            case int[] array when array.length > 9 -> 4;
            default -> 5;
        };
    }

    public static int quotient(int a, int b) {
        try {
            return a / b;
        } catch (ArithmeticException exception) {
            return a;
        } finally {
            Trace.mix(b);
        }
    }

    public static long sum(int[] array, int from) {
        long sum = 0;
        for (int i = from & 3; i < array.length; i++) sum += array[i];
        return sum;
    }

    public static int sizes(Node a, Node b) {
        List<Node> nodes = new ArrayList<>();
        nodes.add(a);
        nodes.add(b);
        return sizes(a == b ? List.of() : nodes);
    }

    private static int sizes(List<Node> nodes) {
        int sum = 0;
        for (Node node : nodes) sum += node.size(sum);
        return sum;
    }

    public static Object exchange(Object old, Object expected, Object wanted) {
        AtomicReference<Object> cell = new AtomicReference<>(old);
        return cell.compareAndSet(expected, wanted) ? cell.get() : cell.getAndSet(null);
    }

    public static int[] ramp(int seed) {
        int[] array = new int[8 + (seed & 31)];
        for (int i = 0; i < array.length; i++) array[i] = seed * i - 3;
        return array;
    }

    public static Node[] nodes(int seed) {
        Node[] array = new Node[8 + (seed & 3)];
        for (int i = 0; i < array.length; i++) array[i] = i % 3 == 0 ? new Node.Twig(seed + i) : either(i, new Node(i));
        return array;
    }
}
