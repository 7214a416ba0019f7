// MemorySegment's accessors agree with the layouts' VarHandles, in values and in exceptions.
// also: -Xint
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.*;
import java.util.function.Supplier;

public class Segments {
    static final List<ValueLayout> LAYOUTS =
            List.of(JAVA_BOOLEAN, JAVA_BYTE, JAVA_CHAR, JAVA_SHORT, JAVA_INT, JAVA_LONG, JAVA_FLOAT, JAVA_DOUBLE, ADDRESS);

    static Object get(MemorySegment s, ValueLayout layout, long at, boolean byIndex) {
        return switch (layout) {
            case OfBoolean l -> byIndex ? s.getAtIndex(l, at) : s.get(l, at);
            case OfByte l -> byIndex ? s.getAtIndex(l, at) : s.get(l, at);
            case OfChar l -> byIndex ? s.getAtIndex(l, at) : s.get(l, at);
            case OfShort l -> byIndex ? s.getAtIndex(l, at) : s.get(l, at);
            case OfInt l -> byIndex ? s.getAtIndex(l, at) : s.get(l, at);
            case OfLong l -> byIndex ? s.getAtIndex(l, at) : s.get(l, at);
            case OfFloat l -> byIndex ? s.getAtIndex(l, at) : s.get(l, at);
            case OfDouble l -> byIndex ? s.getAtIndex(l, at) : s.get(l, at);
            case AddressLayout l -> byIndex ? s.getAtIndex(l, at) : s.get(l, at);
        };
    }

    static Object set(MemorySegment s, ValueLayout layout, long at, boolean byIndex, Object v) {
        switch (layout) {
            case OfBoolean l -> { if (byIndex) s.setAtIndex(l, at, (boolean) v); else s.set(l, at, (boolean) v); }
            case OfByte l -> { if (byIndex) s.setAtIndex(l, at, (byte) v); else s.set(l, at, (byte) v); }
            case OfChar l -> { if (byIndex) s.setAtIndex(l, at, (char) v); else s.set(l, at, (char) v); }
            case OfShort l -> { if (byIndex) s.setAtIndex(l, at, (short) v); else s.set(l, at, (short) v); }
            case OfInt l -> { if (byIndex) s.setAtIndex(l, at, (int) v); else s.set(l, at, (int) v); }
            case OfLong l -> { if (byIndex) s.setAtIndex(l, at, (long) v); else s.set(l, at, (long) v); }
            case OfFloat l -> { if (byIndex) s.setAtIndex(l, at, (float) v); else s.set(l, at, (float) v); }
            case OfDouble l -> { if (byIndex) s.setAtIndex(l, at, (double) v); else s.set(l, at, (double) v); }
            case AddressLayout l -> { if (byIndex) s.setAtIndex(l, at, (MemorySegment) v); else s.set(l, at, (MemorySegment) v); }
        }
        return "stored";
    }

    static Object outcome(Supplier<Object> access) {
        try {
            return access.get();
        } catch (RuntimeException e) {
            return e.getClass().getSimpleName();
        }
    }

    static void compareAccessors() {
        Random random = new Random(5);
        Arena closed = Arena.ofConfined();
        MemorySegment heap = MemorySegment.ofArray(random.longs(4).toArray()), direct = Arena.global().allocate(32, 16);
        List<MemorySegment> segments = List.of(heap, direct, direct.asSlice(3), heap.asReadOnly(),
                MemorySegment.ofArray(new short[9]), closed.allocate(32, 16));
        closed.close();
        Map<Object, Integer> tally = new TreeMap<>();
        int hash = 0;
        for (int round = 0; round < 1500; round++) {
            MemorySegment segment = segments.get(random.nextInt(segments.size()));
            ValueLayout layout = LAYOUTS.get(random.nextInt(LAYOUTS.size())).withByteAlignment(1 << random.nextInt(4))
                    .withOrder(random.nextBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
            boolean byIndex = random.nextBoolean();
            long at = random.nextInt(-1, byIndex ? 5 : 33);
            Object value = get(MemorySegment.ofArray(new long[] {random.nextLong()}), layout, 0, false);
            Object stored = outcome(() -> set(segment, layout, at, byIndex, value));
            Object read = outcome(() -> get(segment, layout, at, byIndex));
            VarHandle handle = layout.varHandle();
            if (!byIndex && !read.equals(outcome(() -> handle.get(segment, at)))) System.out.println("differs: " + layout);
            tally.merge(stored, 1, Integer::sum);
            hash = 31 * hash + (read instanceof MemorySegment address ? Long.hashCode(address.address()) : read.hashCode());
        }
        System.out.println(tally + " " + hash + " " + Arrays.toString(heap.toArray(JAVA_LONG)));
    }

    static volatile boolean reading;

    static long readForEver(MemorySegment memory) {
        long sum = 0;
        reading = true;
        for (long i = 0; sum != 1; i += 4096) sum += memory.get(JAVA_LONG, i & (memory.byteSize() - 8));
        return sum;
    }

    // The memory is large enough to be unmapped when it is freed.
    static void closeWhileReading() throws InterruptedException {
        Arena arena = Arena.ofShared();
        MemorySegment memory = arena.allocate(1 << 26, 8);
        Thread reader = Thread.ofPlatform().start(() -> System.out.println(outcome(() -> readForEver(memory))));
        while (!reading) Thread.sleep(1);
        Thread.sleep(2);
        arena.close();
        reader.join();
    }

    public static void main(String[] args) throws InterruptedException {
        compareAccessors();
        closeWhileReading();
    }
}
