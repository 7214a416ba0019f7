package support;

/** Fields of every type, and a family with few enough members that the compiler guesses at their methods. */
public class Node {
    public int count, total;
    public long wide;
    public float single;
    public double real;
    public byte tiny;
    public short small;
    public char letter;
    public boolean flag;
    public volatile int shared;
    public Node next;
    public Object any;
    public int[] numbers;

    public Node(int count) { this.count = count; }

    public int size(int scale) { return count * scale; }
    public Node other() { return next == null ? this : next; }
    public void bump() { total++; }
    public final synchronized int add(int amount) { return total += 100 / (amount | 2) / (amount + 1); }

    int digest() {
        return ((((count * 31 + total) * 31 + Long.hashCode(wide)) * 31 + Float.hashCode(single)) * 31 + Double.hashCode(real)) * 31
            + tiny + small * 3 + letter * 5 + (flag ? 7 : 0) + shared * 11 + size(13);
    }

    public static final class Leaf extends Node {
        public Leaf(int count) {
            super(count ^ 5);
            any = "leaf";
            numbers = new int[9];
        }

        @Override public int size(int scale) { return scale + total; }
    }

    public static class Branch extends Node implements Op {
        public Branch(int count, Node next) {
            super(count);
            this.next = next;
        }

        @Override public int apply(int value) { return total += value; }
        @Override public Node other() { return new Leaf(count); }
    }

    public static class Twig extends Branch {
        public Twig(int count) { super(count, new Node(-count)); }

        @Override public int size(int scale) { return super.size(scale) - 1; }
        @Override public void bump() { count--; }
    }
}
