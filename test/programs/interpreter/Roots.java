// A frame keeps alive what it can still read, and nothing else.
// also: -Xint
import java.lang.ref.WeakReference;
import java.util.*;

public class Roots {
    static boolean collected(WeakReference<?> reference) {
        System.gc();
        return reference.get() == null;
    }

    static boolean afterLoop() {
        WeakReference<Object> last = null;
        for (int i = 0; i < 3; i++) {
            Object object = new Object();
            last = new WeakReference<>(object);
        }
        return collected(last);
    }

    static boolean clearsArgument(Object argument) {
        var reference = new WeakReference<>(argument);
        argument = null;
        return collected(reference);
    }

    static String collecting(String text) {
        System.gc();
        return text;
    }

    static String join(Object a, long b, Object c, double d, Object e) { return a + " " + b + " " + c + " " + d + " " + e; }

    static synchronized int recurse(int depth, List<Integer> mine) {
        if (depth == 0) throw new IllegalStateException(collecting("bottom"));
        try {
            return recurse(depth - 1, new ArrayList<>(List.of(depth)));
        } catch (IllegalStateException e) {
            if (depth % 50 != 0) throw e;
            System.gc();
            throw new IllegalStateException(e.getMessage() + mine);
        }
    }

    public static void main(String[] args) {
        System.out.println(collected(new WeakReference<>(new Object())) + " " + afterLoop() + " " + clearsArgument(new Object()));
        Object variable = new StringBuilder("old");
        System.out.println(join(variable, 0x80000008L, variable = new StringBuilder("new"), Double.MIN_VALUE, collecting("last")) + variable);
        try {
            recurse(120, List.of());
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage() + " " + Thread.holdsLock(Roots.class));
        }
    }
}
