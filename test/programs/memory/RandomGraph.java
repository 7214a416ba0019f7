// A seeded graph of every kind of object is rewired by every kind of store, and compared with a model in int arrays.
// options: -Xmx16m -Xmn1m -XX:MaxTenuringThreshold=2
// also: -XX:+VerifyHeap -XX:CollectEvery=997 -XX:PretenureSizeThreshold=300
import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.Random;

public class RandomGraph {
    static class Node implements Cloneable {
        int id, hash;
        Object link;

        Node copy() throws CloneNotSupportedException { return (Node) clone(); }
    }

    /** Too large for a one-word reference map. */
    static class Padded extends Node {
        long p0, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p14, p15, p16, p17, p18, p19, p20, p21
            , p22, p23, p24, p25, p26, p27, p28, p29, p30, p31, p32, p33, p34, p35, p36, p37, p38, p39;
    }

    static class Wide extends Padded { Object far; }

    static final int SLOTS = 2000;
    static final Node[] nodes = new Node[SLOTS];
    static final int[] ids = new int[SLOTS], linkedIds = new int[SLOTS];
    static final Random random = new Random(7);
    static Node lastMade;
    static int nextId = 1, faults;

    static Node make() {
        Node node = random.nextInt(8) == 0 ? new Wide() : new Node();
        node.id = nextId++;
        if (random.nextBoolean()) node.hash = System.identityHashCode(node);
        return lastMade = node;
    }

    static Object wrap(Node target) {
        return switch (random.nextInt(5)) {
            case 0 -> new SoftReference<>(target) { final Node strong = target; };
            case 1 -> {
                Object[] array = new Object[1 + random.nextInt(random.nextInt(200) == 0 ? 120_000 : 40)];
                System.arraycopy(new Node[] {target}, 0, array, array.length - 1, 1);
                yield array;
            }
            case 2 -> new Object[] {new byte[random.nextInt(600)], target}.clone();
            default -> target;
        };
    }

    static Node unwrap(Object link) {
        if (link instanceof Object[] array) return (Node) array[array.length - 1];
        return (Node) (link instanceof SoftReference<?> soft ? soft.get() : link);
    }

    static void link(int slot) {
        Node target = make();
        nodes[slot].link = wrap(target);
        if (nodes[slot] instanceof Wide wide) wide.far = target;
        linkedIds[slot] = target.id;
    }

    static void check(int slot) {
        Node node = nodes[slot], target = unwrap(node.link);
        if (node.id != ids[slot] || target.id != linkedIds[slot] || lastMade.id != nextId - 1) faults++;
        if (node.hash != 0 && node.hash != node.hashCode()) faults++;
        if (node instanceof Wide wide && wide.far != target) faults++;
    }

    static void replace(int slot) {
        nodes[slot] = make();
        ids[slot] = nodes[slot].id;
        link(slot);
    }

    public static void main(String[] args) throws Exception {
        for (int slot = 0; slot < SLOTS; slot++) replace(slot);
        for (int step = 1; step <= 60_000; step++) {
            int slot = random.nextInt(SLOTS);
            check(slot);
            switch (random.nextInt(4)) {
                case 0 -> replace(slot);
                case 1 -> (nodes[slot] = nodes[slot].copy()).hash = 0;
                default -> link(slot);
            }
            if (step % 25_000 == 0) System.gc();
        }
        for (int slot = 0; slot < SLOTS; slot++) check(slot);
        System.out.println(faults + " faults, model " + Arrays.hashCode(ids) + " " + Arrays.hashCode(linkedIds));
    }
}
