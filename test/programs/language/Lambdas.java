// Lambdas and method references: capture, identity, conversions, bridges, markers and serialization.
import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.*;

public class Lambdas implements Serializable {
    interface Marker { }
    interface Source<T> { T get(); }
    interface TextSource { String get(); }
    interface Both extends Source<String>, TextSource { }
    interface Stored<T, R> extends Function<T, R>, Serializable { }
    interface Widen { double apply(byte b, char c, int i, long l, float f); }
    interface Noisy {
        Object MARK = show("Noisy", "initialized");
        void run();
        default Supplier<String> inner() { return () -> "from " + secret(); }
        private String secret() { return "a private interface method"; }
        static String create() { return "a static interface method"; }
    }
    static class Base { String name() { return "base"; } }
    static class Derived extends Base implements Named {
        String name() { return "derived"; }
        Supplier<String> parent() { return super::name; }
    }
    interface Named { default String title() { return "title"; } }

    private final int field = 7;
    private Lambdas() { }
    private int add(int value) { return field + value; }

    static Object show(String label, Object value) {
        System.out.println(label + ": " + value);
        return value;
    }

    static void attempt(String label, Callable<?> action) {
        try {
            show(label, action.call());
        } catch (Exception e) {
            show(label, e);
        }
    }

    static Runnable stateless() { return () -> { }; }
    static IntSupplier capturing(int value) { return () -> value; }
    static double sum(long a, float b, double c, float d, double e) { return a + b + c + d + e; }
    static <T> T same(T value) { return value; }

    static void identity() {
        show("one instance", stateless() == stateless());
        show("fresh instances", capturing(1) != capturing(1) && capturing(1).getClass() == capturing(2).getClass());
        Class<?> type = capturing(1).getClass();
        show("name", type.getName().replaceAll("0x\\p{XDigit}{16}", "ID"));
        show("kind", List.of(type.isHidden(), type.isSynthetic(), type.getNestHost(), Modifier.toString(type.getModifiers())));
        show("fields", Arrays.stream(type.getDeclaredFields()).map(Field::getName).toList());
        show("no fields", stateless().getClass().getDeclaredFields().length);
        show("methods", Arrays.stream(stateless().getClass().getDeclaredMethods()).map(Method::getName).toList());
        Supplier<List<String>> trace = () -> Arrays.stream(new Error().getStackTrace()).map(StackTraceElement::getMethodName).toList();
        show("trace", trace.get());
    }

    static void targets() {
        byte b = -1; char c = 'c'; long l = 1L << 40; double d = 0.5; boolean z = true; int[] array = {4};
        attempt("captures", () -> "" + b + c + l + d + z + array[0]);
        show("bound", ((IntUnaryOperator) new Lambdas()::add).applyAsInt(1));
        show("unbound", ((Function<Base, String>) Base::name).apply(new Derived()));
        show("super", new Derived().parent().get());
        show("constructor", ((IntFunction<StringBuilder>) StringBuilder::new).apply(9).capacity());
        show("array", ((IntFunction<long[]>) long[]::new).apply(3).length);
        show("Object's method", ((ToIntFunction<List<String>>) List::hashCode).applyAsInt(List.of("a")));
        Noisy noisy = () -> { };
        show("private", noisy.inner().get());
        show("static", ((Supplier<String>) Noisy::create).get());
        Both both = () -> "bridged";
        show("bridges", ((Source<String>) both).get() + ((TextSource) both).get());
        show("markers", List.of(((Runnable & Marker) () -> { }).getClass().getInterfaces()));
    }

    @SuppressWarnings({"rawtypes", "unchecked"})
    static void conversions() {
        show("widening", ((Widen) Lambdas::sum).apply((byte) -3, 'a', 1 << 30, Long.MAX_VALUE, 0.1f));
        show("unbox and widen", ((Function<Character, Object>) Long::toHexString).apply('z'));
        show("box", ((ToIntFunction<Integer>) Lambdas::same).applyAsInt(5) + " " + ((LongFunction<Object>) Lambdas::same).apply(6));
        show("result widened", ((ToDoubleFunction<String>) String::length).applyAsDouble("four"));
        ((Consumer<String>) Long::parseLong).accept("1");
        attempt("wrong argument", () -> ((Function) (Function<String, Integer>) String::length).apply(1));
        attempt("wrong interface", () -> ((Function) (Function<Runnable, Object>) Lambdas::same).apply("text"));
        attempt("wrong result", () -> ((IntSupplier) ((Supplier<Integer>) (Supplier) () -> "text")::get).getAsInt());
        attempt("other number", () -> ((LongSupplier) ((Supplier<Integer>) (Supplier) () -> 2.5)::get).getAsLong());
        attempt("null receiver", () -> ((Function<String, Integer>) String::length).apply(null));
        attempt("null unboxed", () -> ((Function<Integer, String>) Integer::toHexString).apply(null));
    }

    static void hiddenHost() throws Exception {
        try (InputStream input = Lambdas.class.getResourceAsStream("HiddenHost.class")) {
            Class<?> host = MethodHandles.lookup().defineHiddenClass(input.readAllBytes(), true).lookupClass();
            Supplier<?> lambda = (Supplier<?>) host.getDeclaredMethod("greeter", int.class).invoke(null, 5);
            show("hidden host", lambda.get() + " " + (lambda.getClass().getNestHost() == host));
            show("its lambda", lambda.getClass().getName().replaceAll("0x\\p{XDigit}+", "ID"));
        }
    }

    static <T, R> void serialize(Stored<T, R> lambda, T argument) throws Exception {
        Method replace = lambda.getClass().getDeclaredMethod("writeReplace");
        replace.setAccessible(true);
        show("form", (SerializedLambda) replace.invoke(lambda));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(lambda);
        attempt("copy", () -> {
            @SuppressWarnings("unchecked")
            var copy = (Stored<T, R>) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
            return copy.apply(argument);
        });
    }

    public static void main(String[] args) throws Exception {
        identity();
        targets();
        conversions();
        hiddenHost();
        long offset = args.length + 40L;
        serialize((Integer value) -> value + offset, 2);
        serialize(new Lambdas()::add, 3);
        serialize(Base::name, new Derived());
        serialize(Derived::title, new Derived());
        serialize(CharSequence::length, "abc");
        serialize(Lambdas.<String>constructor(), "built");
        Runnable marked = (Runnable & Serializable) () -> { };
        show("marked", List.of(marked.getClass().getInterfaces()));
    }

    static <T> Stored<String, StringBuilder> constructor() { return StringBuilder::new; }
}

class HiddenHost {
    static Supplier<String> greeter(int number) { return () -> "number " + number; }
}
