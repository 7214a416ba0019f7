// Collections that are large enough for several workers keep shared objects single, whatever the shape of the graph.
// options: -Xmx160m -Xmn24m
// also: -XX:ParallelGCThreads=4 -XX:+VerifyHeap
// also: -XX:+UseSerialGC
import java.lang.ref.WeakReference;
import java.util.SplittableRandom;

public class LargeGraphs {
    static final class Node {
        final int id;
        Node next, shared;
        Object payload;

        Node(int id) { this.id = id; }
    }

    static final SplittableRandom random = new SplittableRandom(7);
    static final Node[] nodes = new Node[150_000];

    static Object payload(Node node) {
        return switch (random.nextInt(400)) {
            case 0 -> new long[random.nextInt(3000)];
            case 1 -> {
                Node[] copies = new Node[1 + random.nextInt(3000)];
                java.util.Arrays.fill(copies, node);
                yield copies;
            }
            case 2, 3, 4, 5 -> new WeakReference<>(node);
            default -> node.id % 3 == 0 ? null : new int[] {node.id, System.identityHashCode(node)};
        };
    }

    // Each new node is reached from the array and from distant others, so workers race for it.
    static void replace(int from, int to, int stride) {
        for (int i = from; i < to; i += stride) (nodes[i] = new Node(i)).payload = payload(nodes[i]);
        for (int i = 0; i < nodes.length; i++) {
            nodes[i].next = nodes[(i + 1) % nodes.length];
            nodes[i].shared = nodes[(int) (i * 7919L % nodes.length) / 4 * 4];
        }
    }

    static boolean isIntact(int i) {
        Node node = nodes[i];
        if (node.id != i || node.next != nodes[(i + 1) % nodes.length]) return false;
        if (node.shared != nodes[(int) (i * 7919L % nodes.length) / 4 * 4]) return false;
        return switch (node.payload) {
            case int[] facts -> facts[0] == i && facts[1] == System.identityHashCode(node);
            case Node[] copies -> copies[0] == node && copies[copies.length - 1] == node;
            case long[] zeros -> zeros.length == 0 || zeros[zeros.length - 1] == 0;
            case WeakReference<?> weak -> weak.get() == node;
            case null, default -> true;
        };
    }

    static volatile Object garbage;

    public static void main(String[] args) {
        replace(0, nodes.length, 1);
        for (int round = 0; round < 16; round++) {
            int from = random.nextInt(nodes.length / 2);
            replace(from, nodes.length - random.nextInt(from + 1), 1 + round % 3 * round);
            for (int i = 0; i < 6000; i++) garbage = new byte[3000];
            if (round % 5 == 4) System.gc();
            int broken = 0;
            for (int i = 0; i < nodes.length; i++) broken += isIntact(i) ? 0 : 1;
            System.out.println("round " + round + ": " + broken + " broken");
        }
    }
}
