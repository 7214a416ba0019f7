// Each strength of reference gives way in its turn, in young and in full collections.
// options: -Xmx24m
// also: -XX:+VerifyHeap
import java.lang.ref.*;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

public class Reachability {
    static final CountDownLatch finalized = new CountDownLatch(3);
    static volatile Object garbage, revived;

    static class Mortal implements Cloneable {
        Mortal partner;

        @Override @SuppressWarnings("removal") protected void finalize() {
            if (partner != null) revived = this;
            finalized.countDown();
        }
    }

    static Mortal pair() {
        Mortal first = new Mortal();
        (first.partner = new Mortal()).partner = first;
        return first;
    }

    static List<Reference<Object>> watch(Object object, ReferenceQueue<Object> queue) {
        return List.of(new WeakReference<>(object, queue), new PhantomReference<>(object, queue));
    }

    static void finalization() throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        List<Reference<Object>> watchers = watch(pair(), queue);
        new Mortal() { Object copy() throws Exception { return clone(); } }.copy();
        System.gc();
        finalized.await();
        System.out.println("weak goes first: " + (queue.remove() == watchers.get(0)));
        while (revived == null) Thread.yield();
        System.gc();
        System.out.println("revived keeps the phantom: " + !watchers.get(1).refersTo(null));
        do {
            revived = null;
            System.gc();
        } while (queue.remove(20) == null);
        System.out.println("then the phantom: " + watchers.get(1).refersTo(null));
    }

    static void youngCollections() {
        Object kept = new Object();
        Reference<Object> live = new WeakReference<>(kept), dead = new WeakReference<>(new Object());
        Reference<String> interned = new WeakReference<>(("only " + System.nanoTime()).intern());
        while (!dead.refersTo(null)) garbage = new byte[1000];
        System.out.println("a live referent follows its object: " + (live.get() == kept));
        System.gc();
        System.out.println("interned strings die: " + interned.refersTo(null));
    }

    static void softReferences() {
        SoftReference<int[]> recent = new SoftReference<>(new int[10]);
        System.gc();
        System.out.println("soft survives a collection: " + (recent.get() != null));
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 100; i++) cache.add(new SoftReference<>(new byte[1 << 20]));
        System.out.println("soft gives way: " + cache.getFirst().refersTo(null));
    }

    public static void main(String[] args) throws Exception {
        finalization();
        youngCollections();
        softReferences();
    }
}
