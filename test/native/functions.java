// The JNI functions give what HotSpot's give, in compiled and interpreted code and while everything moves.
// RUN: rm -rf %t && %javac -d %t %s && %library %S/Inputs/functions.c -o %t/libfunctions.so
// DEFINE: %{program} = --enable-native-access=ALL-UNNAMED -Djava.library.path=%t -cp %t Functions
// RUN: %java %{program} > %t.expected
// RUN: jaotc-c %{program} -o %t/compiled && %t/compiled | diff %t.expected -
// RUN: env JAOTC_OPTIONS='-XX:CollectEvery=3 -Dshallow' %t/compiled | diff %t.expected -
// RUN: jaotc-c -Xint %{program} -o %t/interpreted
// RUN: env JAOTC_OPTIONS='-XX:CollectEvery=7 -Dshallow' %t/interpreted | diff %t.expected -
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

class Functions {
    static native String many(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text,
            Object nothing, double d2, double d3, double d4, double d5, double d6, double d7, float last, byte end);
    static native boolean asBoolean(long bits);
    static native byte asByte(long bits);
    static native char asChar(long bits);
    static native float half(float value);
    static native int overloaded(int value);
    static native int overloaded(String[][] strings, long value);
    static native int under_score$é();
    static native void missing(int[] values);
    synchronized native boolean holdsLock();
    static native void everyType(Base object, Class<?> base);
    static native Object[] objects(Class<?> base);
    static native Object sameMethod(Object method);
    static native Object sameField(Object field);
    static native boolean isVirtual(Thread thread);
    static native Class<?> define(ClassLoader loader, byte[] bytes);
    static native String strings(String string);
    static native ByteBuffer buffers(ByteBuffer direct, ByteBuffer plain);
    static native void references(Object argument);
    static native int replaceable();
    static native int register(boolean on);
    static native void errors(Class<?> base);
    static native Object raise(Throwable exception) throws IOException;
    static native int descend(int depth);
    static native int lock(Object object);
    static native int unlock(Object object);

    static class Inner {
        static native int nested();
    }

    static class Broken {
        static final int VALUE = Integer.parseInt("broken");
    }

    static class Base {
        boolean z = true; byte b = -100; char c = 0xF000; short s = -30000; int i = -7; long j = 1L << 40;
        float f = 1.5f; double d = -2.25; Object l;
        static boolean static_z; static byte static_b; static char static_c; static short static_s;
        static int static_i; static long static_j; static float static_f; static double static_d;

        boolean next(boolean x) { return x; }
        byte next(byte x) { return ++x; }
        char next(char x) { return ++x; }
        short next(short x) { return ++x; }
        int next(int x) { return ++x; }
        long next(long x) { return ++x; }
        float next(float x) { return ++x; }
        double next(double x) { return ++x; }
        static boolean same(boolean x) { return x; }
        static byte same(byte x) { return x; }
        static char same(char x) { return x; }
        static short same(short x) { return x; }
        static int same(int x) { return x; }
        static long same(long x) { return x; }
        static float same(float x) { return x; }
        static double same(double x) { return x; }

        @Override public String toString() {
            return Arrays.asList(z, b, (int) c, s, i, j, f, d, l, static_z, static_b, (int) static_c, static_s,
                    static_i, static_j, static_f, static_d).toString();
        }
    }

    static class Derived extends Base {
        @Override boolean next(boolean x) { return !x; }
        @Override byte next(byte x) { return --x; }
        @Override char next(char x) { return --x; }
        @Override short next(short x) { return --x; }
        @Override int next(int x) { return --x; }
        @Override long next(long x) { return --x; }
        @Override float next(float x) { return --x; }
        @Override double next(double x) { return --x; }
    }

    static void say(String label, Object value) {
        System.out.println(label.chars().mapToObj(c -> c < 127 && c > 0 ? Character.toString(c) : "<" + c + ">")
                .reduce("", String::concat) + (value == null ? "" : ": " + value));
    }

    static void show(Object array) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < Array.getLength(array); i++) text.append(Array.get(array, i)).append(' ');
        say(text.toString(), null);
    }

    static Runnable atBottom;

    static int descendInJava(int depth) {
        int[] mine = {depth};
        if (depth == 0) atBottom.run();
        return depth == 0 ? 0 : descend(depth - 1) + mine[0];
    }

    static void mixedStacks() {
        atBottom = System::gc;
        say("descend", descend(20));
        atBottom = () -> { throw new IllegalStateException(); };
        try {
            descend(2);
        } catch (IllegalStateException e) {
            say("trace", List.of(e.getStackTrace()));
        }
        try {
            if (System.getProperty("shallow") == null) descend(-1);
            else throw new StackOverflowError();
        } catch (StackOverflowError e) {
            say("endless", e);
        }
    }

    static void monitors() {
        Object outer = new Object(), inner = new Object();
        synchronized (outer) {
            lock(inner);
            lock(outer);
        }
        say("locked", List.of(Thread.holdsLock(outer), Thread.holdsLock(inner), unlock(outer), unlock(inner),
                Thread.holdsLock(outer), Thread.holdsLock(inner), new Functions().holdsLock()));
    }

    public static void main(String[] args) throws Exception {
        try {
            replaceable();
        } catch (UnsatisfiedLinkError e) {
            say("before loading", e);
        }
        System.loadLibrary("functions");
        say(many(true, (byte) -2, '\uFFFE', (short) -4, -5, -6L << 33, 7.5f, 8.25, new String("text"), null, 1, 2, 3, 4, 5,
                6, -0.5f, (byte) -9), null);
        say("narrow", List.of(asBoolean(0x100), asBoolean(2), asByte(0x1280), (int) asChar(-1), half(3)));
        say("names", List.of(overloaded(0), overloaded(null, 0), under_score$é(), Inner.nested()));
        try {
            missing(null);
        } catch (UnsatisfiedLinkError e) {
            say("missing", e + " at " + e.getStackTrace()[0]);
        }
        Base object = new Derived();
        everyType(object, Base.class);
        say("fields", object);
        show(objects(Base.class));
        for (Object method : List.of(Base.class.getDeclaredMethod("next", long.class), String.class.getConstructor()))
            say("method", sameMethod(method));
        say("field", sameField(Base.class.getDeclaredField("static_d")));
        say("virtual", List.of(isVirtual(Thread.currentThread()), isVirtual(Thread.ofVirtual().unstarted(() -> {}))));
        ClassLoader loader = new ClassLoader() {};
        Class<?> defined = define(loader, Functions.class.getResourceAsStream("Functions$Inner.class").readAllBytes());
        say("defined", List.of(defined.getName(), defined.getClassLoader() == loader));
        for (String string : List.of("a", "a\0é", "€\uD83D\uDE00z")) say(strings(string), null);
        ByteBuffer direct = ByteBuffer.allocateDirect(9), view = buffers(direct, ByteBuffer.allocate(1));
        say("view", List.of(view, view.get(0), direct.get(2)));
        references(new Object());
        say("registered", List.of(replaceable(), register(true), replaceable(), register(false), replaceable()));
        errors(Base.class);
        for (Throwable exception : new Throwable[] {null, new IOException("from Java")}) {
            try {
                say("returned", raise(exception));
            } catch (IOException e) {
                say("raised", e + " at " + e.getStackTrace()[0]);
            }
        }
        mixedStacks();
        monitors();
    }
}
