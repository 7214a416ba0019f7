// Method handles and VarHandles: each kind of reference, adapters, call sites, and failed look-ups.
// options: -esa
// also: -Xint
import java.lang.invoke.*;
import java.nio.ByteOrder;
import java.util.*;

import static java.lang.invoke.MethodType.methodType;

class Stranger {
    private int secret;
    private Stranger() {}
    private static void hidden() {}
}

public class Handles {
    interface Named {
        default String name() { return "default"; }
        private String inner() { return "inner"; }
        static String make() { return "static"; }
    }
    static abstract class Base implements Named {
        String who() { return "base"; }
        abstract int size();
    }
    static class Leaf extends Base {
        static long total = 5;
        volatile double weight;
        Object link;
        @Override String who() { return "leaf"; }
        @Override int size() { return 3; }
    }
    static class Late {
        static int value = 9;
        static { System.out.println("Late initialised"); }
    }
    interface Attempt { Object run() throws Throwable; }

    static String many(byte a, long b, float c, Object d, double e, char f, short g, boolean h) {
        return "" + a + b + c + d + e + f + g + h;
    }

    static void show(Attempt attempt) {
        try {
            System.out.println(attempt.run());
        } catch (Throwable e) {
            System.out.println(e.toString().replaceAll("@[0-9a-fx]+", "") + " / " + (e.getCause() == null ? null : e.getCause().getClass()));
        }
    }

    public static void main(String[] args) throws Throwable {
        var lookup = MethodHandles.lookup();
        MethodType text = methodType(String.class);
        show(() -> MethodHandles.publicLookup().findConstructor(Handles.class, methodType(void.class)));
        show(() -> MethodHandles.publicLookup().findVirtual(java.sql.Date.class, "toString", text));
        show(() -> MethodHandles.publicLookup().findVirtual(Stranger.class, "toString", text));
        show(() -> lookup.findStatic(Class.forName("jdk.internal.misc.VM"), "initLevel", methodType(int.class)));
        Leaf leaf = (Leaf) lookup.findConstructor(Leaf.class, methodType(void.class)).invokeExact();
        for (MethodHandle handle : List.of(
                lookup.findVirtual(Base.class, "who", text), lookup.findVirtual(Base.class, "name", text),
                lookup.findVirtual(Named.class, "name", text), lookup.findVirtual(Named.class, "inner", text),
                lookup.findVirtual(Named.class, "hashCode", methodType(int.class)),
                lookup.unreflect(Base.class.getDeclaredMethod("size")),
                MethodHandles.privateLookupIn(Leaf.class, lookup).findSpecial(Base.class, "who", text, Leaf.class))) {
            show(() -> lookup.revealDirect(handle));
            show(() -> handle.invoke(leaf).equals(leaf.hashCode()) ? "hash" : handle.invoke(leaf));
            show(() -> handle.invoke(null));
        }
        show(() -> lookup.findStatic(Named.class, "make", text).invoke());
        show(() -> ((int[]) lookup.findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[4])).length);

        MethodHandle many = lookup.findStatic(Handles.class, "many", methodType(String.class, byte.class, long.class,
            float.class, Object.class, double.class, char.class, short.class, boolean.class));
        show(() -> many.invokeWithArguments((byte) -1, 1L << 40, 2.5f, "d", -0.0, 'f', (short) -7, true));
        show(() -> (String) many.invokeExact(1));
        MethodHandle sum = lookup.findStatic(Integer.class, "sum", methodType(int.class, int.class, int.class));
        show(() -> MethodHandles.countedLoop(MethodHandles.constant(int.class, 300), null, sum).invoke());
        show(() -> MethodHandles.exactInvoker(sum.type()).invoke(sum, 1, 2));
        MethodHandle parse = lookup.findStatic(Integer.class, "parseInt", methodType(int.class, String.class));
        show(() -> MethodHandles.catchException(parse, NumberFormatException.class,
            MethodHandles.dropArguments(MethodHandles.constant(int.class, -1), 0, NumberFormatException.class)).invoke("x"));

        CallSite site = new MutableCallSite(MethodHandles.constant(int.class, 0));
        MethodHandle invoker = site.dynamicInvoker();
        int total = 0;
        for (int i = 0; i < 400; i++) {
            if (i % 100 == 0) site.setTarget(MethodHandles.constant(int.class, i));
            total += (int) invoker.invokeExact();
        }
        System.out.println(total);

        VarHandle weight = lookup.findVarHandle(Leaf.class, "weight", double.class);
        VarHandle link = lookup.findVarHandle(Leaf.class, "link", Object.class);
        VarHandle late = lookup.findStaticVarHandle(Late.class, "value", int.class);
        show(() -> weight.getAndAdd(leaf, 1.5) + " " + link.compareAndSet(leaf, null, "x") + " " + leaf.weight + leaf.link);
        show(() -> (long) late.getAndBitwiseOr(6) + " " + Late.value);
        show(() -> weight.get("wrong"));
        show(() -> MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN).get(new byte[] {1, 2, 3, 4, 5}, 1));
        lookup.findStaticSetter(Leaf.class, "total", long.class).invoke(8);
        show(() -> lookup.unreflectGetter(Leaf.class.getDeclaredField("total")).invoke());

        show(() -> MethodHandles.publicLookup().findStatic(Handles.class, "main", methodType(void.class, String[].class)));
        show(() -> MethodHandles.publicLookup().findConstructor(Handles.class, methodType(void.class)).invoke().getClass());
        show(() -> MethodHandles.publicLookup().findStatic(java.sql.Date.class, "valueOf", methodType(java.sql.Date.class, String.class)));
        show(() -> lookup.findVirtual(Base.class, "absent", text));
        show(() -> lookup.findStatic(Base.class, "who", text));
        show(() -> lookup.findGetter(Leaf.class, "total", long.class));
        show(() -> lookup.findGetter(Leaf.class, "link", String.class));
        show(() -> lookup.findGetter(Stranger.class, "secret", int.class));
        show(() -> lookup.findStatic(Stranger.class, "hidden", methodType(void.class)));
        show(() -> lookup.findConstructor(Stranger.class, methodType(void.class)));
        show(() -> lookup.findConstructor(Leaf.class, methodType(void.class, int.class)));
        show(() -> lookup.findConstructor(Base.class, methodType(void.class)).invoke());
        show(() -> MethodHandles.privateLookupIn(Leaf.class, lookup).findSpecial(Base.class, "size", methodType(int.class), Leaf.class));
        show(() -> MethodHandle.class.getMethod("invoke", Object[].class).invoke(sum, (Object) new Object[] {1, 2}));
    }
}
