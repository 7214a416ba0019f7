import java.util.function.IntUnaryOperator;

public class Shapes {
    interface Shape { int area(); }
    record Square(int side) implements Shape { public int area() { return side * side; } }
    record Line(int length) implements Shape { public int area() { return 0; } }
    record Dot() implements Shape { public int area() { return 1; } }
    record Box(int width) implements Shape { public int area() { return 2 * width; } }

    static int total(Shape[] shapes, IntUnaryOperator scale) {
        int sum = 0;
        for (Shape shape : shapes) sum += scale.applyAsInt(shape.area());
        return sum;
    }

    public static void main(String[] args) throws Exception {
        // EDIT
        Shape[] shapes = new Shape[1000];
        for (int i = 0; i < shapes.length; i++)
            shapes[i] = args[0].equals("squares") ? new Square(i) : i % 3 == 0 ? new Line(i) : i % 3 == 1 ? new Dot() : new Box(i);
        System.out.println(total(shapes, area -> area / 2));
        System.out.println(Class.forName("Shapes$" + args[1]).getMethod("run").invoke(null));
    }

    public static class Hidden {
        public static int run() { return 42; }
    }
}
