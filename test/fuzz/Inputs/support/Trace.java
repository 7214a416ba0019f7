package support;

import java.util.Arrays;

/** Hashes all that a random program observes. Nothing in the hash depends on addresses or on the library's insides. */
public final class Trace {
    static long hash;

    public static void mix(int value) { hash = hash * 1000003 + value; }
    public static void mix(long value) { hash = hash * 998244353 + value; }
    public static void mix(float value) { mix(Float.floatToIntBits(value)); }
    public static void mix(double value) { mix(Double.doubleToLongBits(value)); }
    public static void mix(Object value) { mix(digest(value, 2)); }

    private static int digest(Object value, int depth) {
        if (value == null || depth < 0) return 1;
        if (value instanceof Node node) return node.digest() + digest(node.next, depth - 1) * 3 + digest(node.any, depth - 1);
        if (value instanceof int[] array) return Arrays.hashCode(array);
        if (value instanceof long[] array) return Arrays.hashCode(array);
        if (value instanceof byte[] array) return Arrays.hashCode(array);
        if (value instanceof char[] array) return Arrays.hashCode(array);
        if (value instanceof short[] array) return Arrays.hashCode(array);
        if (value instanceof float[] array) return Arrays.hashCode(array);
        if (value instanceof double[] array) return Arrays.hashCode(array);
        if (value instanceof boolean[] array) return Arrays.hashCode(array);
        if (value instanceof Pair pair) return pair.number() * 5 + digest(pair.value(), depth - 1);
        if (value instanceof String || value instanceof Number) return value.hashCode();
        if (!(value instanceof Object[] array)) return 2;
        int sum = array.length;
        for (Object element : array) sum = sum * 31 + digest(element, depth - 1);
        return sum;
    }

    /** Takes in the class, the message, and the lines of the frames outside the JDK. */
    public static void caught(Throwable exception) {
        mix(exception.getClass().getName().hashCode());
        String message = exception.getMessage();
        if (message != null && !message.contains("$$Lambda")) mix(message.hashCode());
        for (StackTraceElement frame : exception.getStackTrace())
            if (frame.getModuleName() == null) mix(frame.getMethodName().hashCode() + frame.getLineNumber());
    }
}
