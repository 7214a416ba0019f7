// Stack traces leave out the frames that make the throwable and hidden ones; StackWalker sees the same stack in batches.
import java.util.*;
import java.util.function.Supplier;

public class Traces {
    static class Custom extends RuntimeException {
        final Throwable inner = new Throwable();

        @Override
        public Throwable fillInStackTrace() { return super.fillInStackTrace(); }
    }

    static <T> T below(int depth, Supplier<T> body) { return depth == 0 ? body.get() : below(depth - 1, body); }

    public static Throwable reflected() { return new Throwable(); }

    static Class<?> caller() { return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }

    static class Client {
        static Object ask() throws Exception { return Traces.class.getDeclaredMethod("caller").invoke(null); }
    }

    static void print(Throwable thrown) { System.out.println(Arrays.toString(thrown.getStackTrace())); }

    static void printMessage(Runnable body) {
        try {
            body.run();
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        }
    }

    public static void main(String[] args) throws Exception {
        Custom custom = below(1, Custom::new);
        print(custom);
        print(custom.inner);
        print((Throwable) Traces.class.getMethod("reflected").invoke(null));
        print(Throwable.class.getConstructor().newInstance());
        System.out.println("longest trace: " + below(1500, Throwable::new).getStackTrace().length);

        StackTraceElement own = new Throwable().getStackTrace()[0];
        System.out.println(own.getClassLoaderName() + " " + own.getModuleName() + " " + own.getModuleVersion());
        try {
            Objects.requireNonNull(null);
        } catch (NullPointerException e) {
            StackTraceElement library = e.getStackTrace()[0];
            System.out.println(library + " " + library.getClassLoaderName() + " " + library.getModuleVersion());
        }

        printMessage(() -> args[args.length > 0 ? 0 : new int[][] {null}[0][0]].length());
        printMessage(() -> { throw new NullPointerException(); });
        java.util.function.ToIntFunction<String> length = String::length;
        printMessage(() -> length.applyAsInt(null));

        StackWalker walker = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
        for (int depth : new int[] {0, 3, 4, 5, 19, 100}) System.out.print(below(depth, () -> walker.walk(frames -> frames.count())) + " ");
        System.out.println();
        below(0, () -> walker.walk(frames -> frames.toList())).forEach(frame -> System.out.println(
                frame + " " + frame.getDeclaringClass() + " " + frame.getDescriptor() + " @" + frame.getByteCodeIndex()));
        System.out.println(StackWalker.getInstance(StackWalker.Option.DROP_METHOD_INFO).walk(frames -> frames.map(frame -> frame.getClassName()).toList()).toString());
        System.out.println("caller through reflection: " + Client.ask());
    }
}
