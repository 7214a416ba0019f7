import java.lang.reflect.*;
import java.util.*;
import java.util.stream.Stream;
import support.*;

/** The types, fields and methods that random programs use, in a fixed order. */
final class Catalogue {
    static final List<Class<?>> NUMBERS = List.of(int.class, int.class, int.class, long.class, long.class, float.class, double.class);
    static final List<Class<?>> ARRAYS = List.of(int[].class, int[].class, int[].class, long[].class, byte[].class, boolean[].class,
        char[].class, short[].class, float[].class, double[].class, Object[].class, Node[].class, int[][].class);
    static final List<Class<?>> OBJECTS = List.of(Node.class, Node.class, Node.class, Object.class, Op.class, Pair.class, Integer.class, String.class);
    static final List<Class<?>> TESTED = List.of(Node.class, Node.Leaf.class, Node.Branch.class, Node.Twig.class, Op.class, Pair.class,
        Number.class, Comparable.class, Cloneable.class, int[].class, Object[].class, Node[].class, Op[].class, Object.class);
    static final List<Class<?>> CAUGHT = List.of(Throwable.class, RuntimeException.class, RuntimeException.class, Fault.class,
        NullPointerException.class, IndexOutOfBoundsException.class, ArithmeticException.class, LinkageError.class);

    static final List<Field> FIELDS = sorted(Stream.of(Node.class.getFields()));
    static final List<Constructor<?>> CONSTRUCTORS = sorted(
        Stream.of(Node.class, Node.Leaf.class, Node.Branch.class, Node.Twig.class, Pair.class).flatMap(type -> Stream.of(type.getConstructors())));

    static final List<Method> METHODS = sorted(Stream.of(
        declared(Helpers.class, ".*"), declared(Node.class, ".*"), declared(Op.class, ".*"), declared(Pair.class, "number|value"),
        declared(Integer.class, "intValue|valueOf|bitCount|numberOfLeadingZeros|reverseBytes|rotateLeft|compareUnsigned|divideUnsigned"),
        declared(Long.class, "bitCount|numberOfTrailingZeros|reverseBytes|signum"),
        declared(Math.class, "min|max|abs|sqrt|floor|rint|round|floorMod|addExact|multiplyHigh|unsignedMultiplyHigh|fma"),
        declared(String.class, "length|charAt|hashCode"), declared(Objects.class, "checkIndex")).flatMap(methods -> methods));

    static final List<Method> ARITHMETIC = METHODS.stream()
        .filter(method -> method.getDeclaringClass() == Math.class && method.getName().matches("min|max|abs")).toList();

    // Those that take a String would mostly fail to parse it.
    private static Stream<Method> declared(Class<?> type, String names) {
        return Stream.of(type.getDeclaredMethods()).filter(method -> Modifier.isPublic(method.getModifiers())
            && method.getName().matches(names) && !List.of(method.getParameterTypes()).contains(String.class));
    }

    private static <T> List<T> sorted(Stream<T> members) { return members.sorted(Comparator.comparing(Object::toString)).toList(); }

    /** The type that a value has on the operand stack. */
    static Class<?> widened(Class<?> type) {
        return type == byte.class || type == short.class || type == char.class || type == boolean.class ? int.class : type;
    }

    static boolean gives(Class<?> type, Class<?> wanted) { return wanted.isAssignableFrom(widened(type)); }
}
