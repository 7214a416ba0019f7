// Arguments of every type, in registers and on the stack, through each kind of call and each kind of frame, while
// objects move. The methods whose names end in "Slowly" have no machine code in the builds that say so.
// options: -Xmx32m
// also: --interpret=Calls*Slowly* -XX:CollectEvery=97 -XX:+VerifyHeap
// also: -O0
// also: -O1
// also: -Os
import java.lang.invoke.*;
import java.lang.reflect.Proxy;
import java.util.*;

public class Calls {
    interface Wide {
        String take(int depth, boolean z, Object a, byte b, double d0, char c, float f0, short s, long j0, int[] r, double d1, double d2,
            float f1, double d3, int i0, double d4, long j1, float f2, Object e, double d5, int i1, double d6, long j2, Object g, float f3, byte last) throws Throwable;
    }

    static final MethodType TYPE = MethodType.methodType(String.class, Wide.class.getMethods()[0].getParameterTypes());
    static final List<Wide> chain = new ArrayList<>();
    static MethodHandle handle;
    static boolean fails;

    static class Compiled implements Wide {
        public String take(int depth, boolean z, Object a, byte b, double d0, char c, float f0, short s, long j0, int[] r, double d1, double d2,
            float f1, double d3, int i0, double d4, long j1, float f2, Object e, double d5, int i1, double d6, long j2, Object g, float f3, byte last) throws Throwable {
            String inner;
            if (depth == chain.size()) {
                System.gc();
                if (fails) throw new IllegalStateException("deep");
                inner = "";
            } else {
                inner = chain.get(depth).take(depth + 1, !z, g, last, d6, c, f3, s, j2, r.clone(), d0, d1, f0, d2, i1, d3, j0, f1, new StringBuilder().append(a), d4, i0, d5, j1, e, f2, b);
            }
            return inner + "\n" + List.of(z, a, b, d0, (int) c, f0, s, j0, r[0], d1, d2, f1, d3, i0, d4, j1, f2, e, d5, i1, d6, j2, g, f3, last);
        }
    }

    static class Slowly extends Compiled {
        @Override public synchronized String take(int depth, boolean z, Object a, byte b, double d0, char c, float f0, short s, long j0, int[] r, double d1, double d2,
            float f1, double d3, int i0, double d4, long j1, float f2, Object e, double d5, int i1, double d6, long j2, Object g, float f3, byte last) throws Throwable {
            return super.take(depth, z, a, b, d0, c, f0, s, j0, r, d1, d2, f1, d3, i0, d4, j1, f2, e, d5, i1, d6, j2, g, f3, last) + g;
        }
    }

    // A bridge for one instruction, with the interpreter's method handles behind it.
    static class ByHandle implements Wide {
        public String take(int depth, boolean z, Object a, byte b, double d0, char c, float f0, short s, long j0, int[] r, double d1, double d2,
            float f1, double d3, int i0, double d4, long j1, float f2, Object e, double d5, int i1, double d6, long j2, Object g, float f3, byte last) throws Throwable {
            try {
                return (String) handle.invokeExact(depth, z, a, b, d0, c, f0, s, j0, r, d1, d2, f1, d3, i0, d4, j1, f2, e, d5, i1, d6, j2, g, f3, last) + g;
            } finally {
                IO.println("left " + a + e + g + d6 + j2);
            }
        }
    }

    static boolean booleanSlowly(int x) { return x > 0; }
    static byte byteSlowly(int x) { return (byte) x; }
    static char charSlowly(int x) { return (char) x; }
    static short shortSlowly(int x) { return (short) x; }
    static long longSlowly(int x) { return (long) x << 33; }
    static float floatSlowly(int x) { return x / 7f; }
    static double doubleSlowly(int x) { return x / 7d; }

    static int down(Object kept, int depth) { return downSlowly(kept, depth + 1) + 1; }
    static int downSlowly(Object kept, int depth) { return down(kept, depth + 1) + 1; }

    static VarHandle unknownHandle;
    double real;

    public static void main(String[] args) throws Throwable {
        Wide compiled = new Compiled(), slowly = new Slowly();
        handle = MethodHandles.lookup().findVirtual(Wide.class, "take", TYPE).bindTo(compiled);
        Wide proxy = (Wide) Proxy.newProxyInstance(Calls.class.getClassLoader(), new Class<?>[] {Wide.class}, (_, method, arguments) -> method.invoke(compiled, arguments));
        chain.addAll(List.of(compiled, slowly, new ByHandle(), compiled::take, proxy, slowly::take, compiled));
        for (int round = 0; round < 2; round++, fails = true) {
            try {
                IO.println(compiled.take(0, true, new StringBuilder("a"), (byte) -1, 0.5, '\uffff', 1.5f, (short) -2, 1L << 40, new int[] {3}, 1, 2, 2.5f, 3, -4, 4,
                    -5L << 50, 3.5f, new StringBuilder("e"), 5, 6, 6, 7, new StringBuilder("g"), 4.5f, (byte) -128));
            } catch (Exception e) {
                Throwable cause = e;
                while (cause.getCause() != null) cause = cause.getCause();
                IO.println(Arrays.stream(cause.getStackTrace()).filter(frame -> frame.getClassName().startsWith("Calls")).toList() + " " + Thread.holdsLock(slowly));
            }
        }
        int x = 0x1234_89ab + args.length;
        IO.println(List.of(booleanSlowly(x), byteSlowly(x) + 0, charSlowly(x) + 0, shortSlowly(x) + 0, longSlowly(x), floatSlowly(x), doubleSlowly(x)));

        unknownHandle = MethodHandles.lookup().findVarHandle(Calls.class, "real", double.class);
        Calls holder = new Calls();
        unknownHandle.set(holder, 1.25);
        IO.println((double) unknownHandle.getAndAdd(holder, 2f) + " " + holder.real + " " + Arrays.deepToString(new long[2][1][3]));
        try {
            down(holder, 0);
        } catch (StackOverflowError e) {
            IO.println("overflow " + holder.real);
        }
    }
}
