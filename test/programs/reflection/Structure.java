// Reflection shows what the class file says: members, nesting, records, sealing, generics and annotations.
import java.io.*;
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

public class Structure {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Note { int i() default 1; long j() default 2; float f() default 3; double d() default 4; String[] t() default "five"; }

    @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE)
    @interface Use {}

    sealed interface Shape permits Point, Colour { default String name() { return "shape"; } }
    record Point<T>(@Note(i = 7) @Use int x, List<T> rest) implements Shape { public String name() { return "point"; } Point {} }
    enum Colour implements Shape { RED {} }

    @Note(t = {})
    abstract static class Base<T extends Number> extends @Use Object implements Comparable<T> {
        protected transient @Use Map<String, T> table;
        int constructed = 1;
        Base() {}
        public int compareTo(@Note T other) { return 0; }
        protected abstract <E extends Exception> @Use T[] work(int... values) throws E, IOException;
    }

    static class Stored extends Base<Long> implements Serializable {
        transient int skipped = 1;
        protected <E extends Exception> Long[] work(int... values) { return null; }
    }

    static void print(Object... parts) { System.out.println(Arrays.deepToString(parts)); }

    static <T> List<String> sorted(T[] items) { return items == null ? null : Arrays.stream(items).map(String::valueOf).sorted().toList(); }

    static List<String> annotations(AnnotatedElement element) {
        return Arrays.stream(element.getDeclaredAnnotations())
                .map(each -> each instanceof Note n ? n.i() + " " + n.j() + " " + n.f() + " " + n.d() + " " + n.t().length : each.toString()).toList();
    }

    static void describe(Class<?> type) {
        print(type.toGenericString(), type.getSimpleName(), type.accessFlags().toString(), type.getSuperclass(), type.getInterfaces(), annotations(type));
        print(type.getDeclaringClass(), type.getEnclosingClass(), type.getEnclosingMethod(), type.getNestHost(), type.isRecord(), sorted(type.getPermittedSubclasses()));
        print(type.getAnnotatedSuperclass(), Object.class.isAssignableFrom(type), type.isAssignableFrom(type), type.isInstance(new int[0]));
        for (Field field : type.getDeclaredFields()) print(field.toGenericString(), field.getAnnotatedType(), annotations(field));
        List<Executable> executables = new ArrayList<>(List.of(type.getDeclaredMethods()));
        executables.addAll(List.of(type.getDeclaredConstructors()));
        executables.sort(Comparator.comparing(Executable::toString));
        for (Executable each : executables)
            print(each.toGenericString(), each.getModifiers(), each.getParameters(), each.getAnnotatedReturnType(),
                    Arrays.stream(each.getParameters()).map(Structure::annotations).toList());
        if (type.isRecord())
            for (RecordComponent each : type.getRecordComponents()) print(each.getGenericType(), each.getAccessor(), each.getAnnotatedType(), annotations(each));
    }

    interface Action { Object run() throws Exception; }

    static void attempt(Action action) {
        try {
            print(action.run());
        } catch (Exception e) {
            print(e, e.getCause());
        }
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        for (Class<?> type : List.of(Shape.class, Point.class, Colour.RED.getClass(), Base.class, Local.class, int.class, void.class, int[].class, Shape[][].class))
            describe(type);
        print(sorted(Structure.class.getDeclaredClasses()), sorted(Point.class.getNestMembers()));

        Method name = Shape.class.getMethod("name");
        attempt(() -> name.invoke(new Point<>(1, null)) + " " + name.invoke(Colour.RED));
        attempt(() -> name.invoke("stranger"));
        attempt(() -> name.invoke(Colour.RED, 1));
        attempt(() -> Object.class.getMethod("toString").invoke(List.of(1)));
        attempt(() -> Base.class.getDeclaredConstructor().newInstance());
        attempt(() -> MethodHandles.class.getMethod("lookup").invoke(null));
        attempt(() -> Class.class.getMethod("forName", String.class).invoke(null, "Structure$Stored"));
        attempt(() -> MethodHandle.class.getMethod("invokeExact", Object[].class).invoke(MethodHandles.zero(int.class), (Object) new Object[0]));
        Field x = Point.class.getDeclaredField("x");
        x.setAccessible(true);
        attempt(() -> { x.setInt(new Point<>(1, null), 2); return "changed"; });

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(new Stored());
        Stored copy = (Stored) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        print(copy.constructed, copy.skipped);
    }
}
