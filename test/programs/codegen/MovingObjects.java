// Shapes that LLVM miscompiles when it can see a reference as a number. Each keeps something across a collection.
// options: --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED -Xmx32m
// also: -XX:CollectEvery=23 -XX:+VerifyHeap
import java.util.Arrays;
import java.util.concurrent.atomic.*;
import jdk.internal.misc.Unsafe;

public class MovingObjects {
    static class Cell {
        Cell left, right;
        int after;
        volatile Cell shared;
        Cell(int after) { this.after = after; }
    }

    interface Action { void run(); }

    // Called through an array of many kinds, so that it is never inlined. It moves every object that can move.
    static Action[] actions = {System::gc, () -> {}, () -> {}, () -> {}, () -> {}};
    static Cell root;
    static Object garbage;

    static void move() { actions[0].run(); }

    // Only young collections, which find old-to-young references by their cards.
    static void churn() { for (int i = 0; i < 200; i++) garbage = new byte[100_000]; }

    static boolean encodedTwice(Cell a, Cell b, Cell value) { a.left = value; move(); b.left = value; return a.left == b.left; }

    static int decodedLate(Cell a, boolean use) { Cell loaded = a.left; move(); return use ? loaded.after : 0; }

    static boolean loadedAroundAllocation(Cell a) {
        Cell first = a.left;
        for (int i = 0; i < 200; i++) garbage = new byte[100_000];
        return first == a.left;
    }

    static void neighbours(Cell a, Cell value) { a.after = 77; a.right = value; a.left = null; a.left = value; }

    static void neighbours(Object[] a, Object value) { a[1] = value; a[0] = null; a[3] = value; a[2] = a; }

    static int exchanged(AtomicReference<Cell> cell, AtomicReferenceArray<Cell> cells, Cell expected) {
        Cell witness = cell.compareAndExchange(expected, new Cell(2));
        Cell old = cells.getAndSet(1, new Cell(3));
        move();
        boolean swapped = cell.compareAndSet(cell.get(), new Cell(4)) & cells.compareAndSet(1, cells.get(1), new Cell(5));
        churn();
        return swapped ? witness.after * 1000 + old.after * 100 + cell.get().after * 10 + cells.get(1).after : -1;
    }

    // The holder is young at the first store, and old and elsewhere at the others.
    static int cardAfterCall() {
        Cell holder = root = new Cell(0);
        holder.left = new Cell(1);
        move();
        holder.left = new Cell(2);
        churn();
        holder.shared = new Cell(3);
        churn();
        return holder.left.after * 10 + holder.shared.after;
    }

    // An array this large is born old.
    static int freshAndOld() {
        Cell first = new Cell(6), last = new Cell(7);
        Cell[] large = new Cell[1_000_000];
        large[1] = first;
        large[999_999] = last;
        churn();
        return large[1].after * 10 + large[999_999].after;
    }

    static String headersAndZeroes(int length, boolean choice) {
        Object kept = choice ? new Cell(0) : new long[length];
        int[] first = new int[length], second = new int[length];
        second[0] = 1;
        move();
        return kept.getClass().getName() + Arrays.toString(first) + Arrays.toString(second);
    }

    // Addresses of elements are hoisted out of the loop, strength-reduced past the end, and kept across the call.
    static long derived(long[] a, int[] b, int at) {
        for (int round = 0; round < 3; round++) {
            for (int i = 0; i < a.length; i++) a[i] += b[i];
            for (int i = a.length - 1; i >= 0; i--) if (i == at) move(); else b[i] += (int) a[at];
        }
        return Arrays.stream(a).sum() + Arrays.stream(b).sum();
    }

    // Vector code checks at run time whether its arrays overlap.
    static int overlapping(int[] to, int[] from, int shift) {
        for (int round = 0; round < 3; round++, move())
            for (int i = 0; i < to.length - shift; i++) to[i + shift] += from[i];
        return Arrays.hashCode(to);
    }

    // Pairs that the vectoriser may keep in one register.
    static int rotated(Cell a, Cell b, Cell c, Cell d, int rounds) {
        for (int i = 0; i < rounds; i++) {
            Cell oldA = a, oldB = b;
            a = c == d ? a : c; b = c == d ? b : d; c = oldB; d = oldA;
            move();
        }
        return ((a.after * 10 + b.after) * 10 + c.after) * 10 + d.after;
    }

    static final int[] TABLE = {1, 2, 3};

    static String imageOrHeap(int choice) {
        int[] numbers = choice % 2 == 0 ? TABLE : new int[] {choice, 8, 9};
        String word = switch (choice) { case 0 -> "zero"; case 1 -> "one"; case 2 -> "two"; case 3 -> "three"; default -> "many"; };
        Object either = choice > 1 ? word : new StringBuilder(word).reverse();
        int before = numbers[2];
        move();
        return either + word + before + numbers[2]++;
    }

    // One access serves both the heap and native memory.
    static long heapOrNative(Object base, long offset) {
        Unsafe unsafe = Unsafe.getUnsafe();
        unsafe.putLong(base, offset, 5);
        move();
        unsafe.getAndAddLong(base, offset, 2);
        return unsafe.getLong(base, offset);
    }

    static int keptForHandler(Cell a, int[] empty) {
        Cell made = new Cell(8);
        try {
            move();
            synchronized (made) { move(); return empty[0]; }
        } catch (ArrayIndexOutOfBoundsException e) {
            move();
            return made.after * 10 + a.after + (Thread.holdsLock(made) ? 1000 : 0);
        }
    }

    // Equal calls on different lines must stay apart.
    static void fail() { throw new IllegalStateException(); }

    static int lines(int choice, int[] array, Object object) {
        switch (choice) {
            case 0: actions[1].run(); fail(); break;
            case 1: actions[1].run(); fail(); break;
            case 2: return array.length;
            case 3: return array.length;
            case 4: return new int[3 - choice].length;
            case 5: return new int[3 - choice].length;
            case 6: return (Integer) object;
            default: return (Integer) object;
        }
        return 0;
    }

    // Through reflection, so that each is compiled for unknown arguments.
    static Object call(String name, Object... arguments) throws Exception {
        for (var method : MovingObjects.class.getDeclaredMethods())
            if (method.getName().equals(name) && method.getParameterTypes().length == arguments.length
                && (!name.equals("neighbours") || method.getParameterTypes()[0] == arguments[0].getClass())) return method.invoke(null, arguments);
        throw new AssertionError(name);
    }

    static Cell pair() { Cell cell = new Cell(1); cell.left = new Cell(2); return cell; }

    public static void main(String[] args) throws Exception {
        IO.println(call("encodedTwice", pair(), pair(), pair()) + " " + call("decodedLate", pair(), true) + " " + call("loadedAroundAllocation", pair()));
        Cell cell = pair(), value = new Cell(1);
        Object[] array = {1, 2, 3, 4, 5};
        call("neighbours", cell, value);
        call("neighbours", array, "x");
        IO.println(cell.after + " " + (cell.left == value && cell.right == value) + " " + Arrays.deepToString(array));
        IO.println(call("exchanged", new AtomicReference<>(value), new AtomicReferenceArray<>(new Cell[] {null, pair()}), value));
        IO.println(call("cardAfterCall") + " " + call("freshAndOld") + " " + call("headersAndZeroes", 5, true) + call("headersAndZeroes", 1, false));
        int[] ramp = new int[100];
        Arrays.setAll(ramp, i -> i);
        IO.println(call("derived", new long[100], ramp.clone(), 41) + " " + call("overlapping", ramp, ramp, 1) + " " + call("overlapping", ramp, ramp.clone(), 3));
        IO.println(call("rotated", new Cell(1), new Cell(2), new Cell(3), new Cell(4), 3) + " " + call("keptForHandler", pair(), new int[0]));
        for (int choice = 0; choice < 5; choice++) IO.println(call("imageOrHeap", choice));
        IO.println(call("heapOrNative", new long[2], Unsafe.ARRAY_LONG_BASE_OFFSET + 8L) + " " + call("heapOrNative", null, Unsafe.getUnsafe().allocateMemory(8)));
        for (int choice = 0; choice < 8; choice++) {
            try {
                call("lines", choice, null, "text");
            } catch (java.lang.reflect.InvocationTargetException e) {
                IO.println(e.getCause() + " " + Arrays.stream(e.getCause().getStackTrace()).filter(frame -> frame.getMethodName().equals("lines")).toList());
            }
        }
    }
}
