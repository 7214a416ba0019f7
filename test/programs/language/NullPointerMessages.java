// The messages of NullPointerExceptions, with and without the names of local variables.
import java.io.InputStream;
import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

public class NullPointerMessages {
    public static class Cases {
        static Cases root;
        static Object[][] table = new Object[300][];
        Cases next = this, none;
        long count;
        int[] indexes = {1};

        static Cases find(StringBuilder a, Object[][] b, List<String> c, long d) { return null; }
        static int zero() { return 0; }

        public void parameter(long l, Cases c) { c.count = l; }
        public void assignedParameter(long l, Cases c) { c = none; c.count++; }
        public void assignedOnOnePath(long l, Cases c) { if (l > 0) c = none; c.count++; }
        public void assignedOnOtherPath(long l, Cases c) { if (l > 0) c = none; else l++; c.count++; }
        public void assignedInElse(long l, Cases c) { if (l == 0) l++; else c = none; c.count++; }
        public void assignedInLoop(long l, Cases c) { for (; l < 2; c = none) c.count++; }
        public void inHandler(long l, Cases c) { c = none; try { l /= l; } catch (ArithmeticException e) { c.count++; } }
        public void local(long l, Cases c) { double[] values = null; values[0] = l; }
        public void longChain(long l, Cases c) { next.next.next.next.next.none.count++; }
        public void deepArray(long l, Cases c) { int[][][][][][][] a = new int[1][1][1][1][1][1][]; a[0][0][0][0][0][0][0]++; }
        public void elements(long l, Cases c) { table[indexes[zero()]][0] = this; }
        public void constantIndex(long l, Cases c) { table[299][5].toString(); }
        public void computedIndex(long l, Cases c) { l = table[(int) l].length; }
        public void result(long l, Cases c) { find(null, table, null, l).parameter(l, c); }
        public void fieldOfResult(long l, Cases c) { Objects.requireNonNull(this).none.count++; }
        public void eitherBranch(long l, Cases c) { (l == 0 ? root : none).count++; }
        public void newArray(long l, Cases c) { (new int[1][])[0][0]++; }
        public void cast(long l, Cases c) { ((String) (Object) root).indexOf("", 1); }
        public void arrayMethod(long l, Cases c) { table[0].clone(); }
        public void monitor(long l, Cases c) { synchronized (root) { count++; } }
        public void thrown(long l, Cases c) { throw null; }
        public void explicit(long l, Cases c) { throw new NullPointerException(); }
    }

    static void run(Class<?> cases) throws Exception {
        Method[] methods = cases.getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Method::getName));
        for (Method method : methods) {
            try {
                if (Modifier.isPublic(method.getModifiers())) method.invoke(cases.getConstructor().newInstance(), 0L, null);
            } catch (InvocationTargetException e) {
                System.out.println(method.getName() + ": " + e.getCause().getMessage());
            }
        }
    }

    public static void main(String[] args) throws Exception {
        run(Cases.class);
        try (InputStream input = Cases.class.getResourceAsStream("NullPointerMessages$Cases.class")) {
            // Under another name, the table is an unknown attribute.
            byte[] bytes = new String(input.readAllBytes(), StandardCharsets.ISO_8859_1)
                .replace("LocalVariableTable", "LocalVariableCable").getBytes(StandardCharsets.ISO_8859_1);
            run(new ClassLoader(null) {
                Class<?> define() { return defineClass(null, bytes, 0, bytes.length); }
            }.define());
        }
    }
}
