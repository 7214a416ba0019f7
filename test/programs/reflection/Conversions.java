// Fields, array elements and arguments of every type take or refuse values of every type, with the JDK's messages.
import java.lang.reflect.*;
import java.util.*;

public class Conversions {
    static class Fields {
        boolean z; byte b; char c; short s; int i; long j; float f; double d; String t;
        volatile long shared;
        static short global;
        static final Integer CONSTANT = 1;
        final long fixed = System.nanoTime() & 0;
    }

    static class Methods {
        Methods() {}
        Methods(long value) { if (value == 'c') throw new ClassCastException("from the body"); }
        static boolean z(boolean v) { return v; }
        static byte b(byte v) { return v; }
        static char c(char v) { return v; }
        static short s(short v) { return v; }
        static int i(int v) { return v; }
        static long j(long v) { return v; }
        static float f(float v) { return v; }
        static double d(double v) { return v; }
        static String t(String v) { return v.trim(); }
        @Override public String toString() { return "made"; }
    }

    static final Object[] VALUES = {true, (byte) -2, 'c', (short) -300, 16_777_217, (1L << 53) + (1L << 29) + 1, 1.5f, 2.5, "text", null};
    static final Class<?>[] TYPES = {boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class};

    interface Action { Object run() throws Exception; }

    static void show(String label, Action action) {
        try {
            System.out.println(label + " = " + action.run());
        } catch (Exception e) {
            System.out.println(label + " ! " + e + " < " + e.getCause());
        }
    }

    static String suffix(Class<?> type) { return Character.toUpperCase(type.getName().charAt(0)) + type.getName().substring(1); }

    static void field(Field field) {
        Fields holder = new Fields();
        String name = field.getName();
        for (Object value : VALUES) show(name + " set " + value, () -> { field.set(holder, value); return field.get(holder); });
        for (int i = 0; i < TYPES.length; i++) {
            Class<?> type = TYPES[i];
            Object value = VALUES[i];
            show(name + " set " + type, () -> Field.class.getMethod("set" + suffix(type), Object.class, type).invoke(field, holder, value));
            show(name + " get " + type, () -> Field.class.getMethod("get" + suffix(type), Object.class).invoke(field, holder));
        }
        for (Object wrong : new Object[] {null, "stranger"}) {
            show(name + " of " + wrong, () -> field.get(wrong));
            show(name + " into " + wrong, () -> { field.set(wrong, (byte) 1); return "done"; });
            show(name + " byte into " + wrong, () -> { field.setByte(wrong, (byte) 1); return "done"; });
        }
    }

    static void array(Object array) {
        String name = array.getClass().getSimpleName();
        for (Object value : VALUES) show(name + " set " + value, () -> { Array.set(array, 0, value); return Array.get(array, 0); });
        for (int i = 0; i < TYPES.length; i++) {
            Class<?> type = TYPES[i];
            Object value = VALUES[i];
            show(name + " set " + type, () -> Array.class.getMethod("set" + suffix(type), Object.class, int.class, type).invoke(null, array, 0, value));
            show(name + " get " + type, () -> Array.class.getMethod("get" + suffix(type), Object.class, int.class).invoke(null, array, 0));
        }
        show(name + " beyond", () -> Array.get(array, 1));
        show(name + " before", () -> { Array.set(array, -1, "text"); return "done"; });
    }

    public static void main(String[] args) throws Exception {
        for (Field field : Fields.class.getDeclaredFields()) field(field);
        for (Class<?> type : TYPES) array(Array.newInstance(type, 1));
        array(new String[1]);
        array("no array");
        show("void[]", () -> Array.newInstance(void.class, 1));
        show("negative", () -> Array.newInstance(int.class, 0, -3));
        show("no dimensions", () -> Array.newInstance(int.class));
        show("too deep", () -> Array.newInstance(int[].class, new int[255]));
        show("matrix", () -> Arrays.deepToString((Object[]) Array.newInstance(long[].class, 2, 1)));

        Method[] methods = Methods.class.getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Method::getName));
        for (Method method : methods)
            for (Object value : VALUES) show(method.getName() + "(" + value + ")", () -> method.invoke(null, value));
        for (Object value : VALUES) show("new(" + value + ")", () -> Methods.class.getDeclaredConstructor(long.class).newInstance(value));
    }
}
