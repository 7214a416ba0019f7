// Floating point in mutable objects: bodies under gravity.
import java.util.*;

public class Orbits {
    static final class Body {
        double x, y, z, vx, vy, vz, mass;

        void pull(Body other, double time) {
            double dx = x - other.x, dy = y - other.y, dz = z - other.z;
            double squared = dx * dx + dy * dy + dz * dz + 0.01;
            double force = time * other.mass / (squared * Math.sqrt(squared));
            vx -= dx * force;
            vy -= dy * force;
            vz -= dz * force;
        }
    }

    static long round(Random random) {
        List<Body> bodies = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            Body body = new Body();
            body.x = random.nextDouble();
            body.y = random.nextDouble();
            body.z = random.nextDouble();
            body.mass = random.nextDouble();
            bodies.add(body);
        }
        for (int step = 0; step < 5000; step++) {
            for (Body body : bodies)
                for (Body other : bodies)
                    if (body != other) body.pull(other, 0.001);
            for (Body body : bodies) {
                body.x += body.vx * 0.001;
                body.y += body.vy * 0.001;
                body.z += body.vz * 0.001;
            }
        }
        return Double.doubleToLongBits(bodies.get(0).x);
    }

    public static void main(String[] args) throws Exception {
        long checksum = 0;
        for (int i = 0; i < 10; i++) {
            long start = System.nanoTime();
            checksum = checksum * 31 + round(new Random(i % 2));
            System.err.println("round " + (System.nanoTime() - start));
        }
        System.out.println(checksum);
    }
}
