// Unsafe reaches fields, arrays and C memory; closing a shared arena waits for the threads that are reading it.
import java.lang.foreign.*;
import java.lang.reflect.Field;
import java.nio.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import sun.misc.Unsafe;

@SuppressWarnings("removal")
public class RawMemory {
    static double shared = 1.5;
    Object link = "first";
    short small = -2;

    static void fields(Unsafe unsafe) throws Exception {
        RawMemory blank = (RawMemory) unsafe.allocateInstance(RawMemory.class);
        long link = unsafe.objectFieldOffset(RawMemory.class.getDeclaredField("link"));
        System.out.println(blank.link + " " + unsafe.compareAndSwapObject(blank, link, "other", "second") + " "
                + unsafe.compareAndSwapObject(blank, link, null, new StringBuilder("third")));
        System.gc();
        System.out.println(blank.link + " " + unsafe.getShort(new RawMemory(), unsafe.objectFieldOffset(RawMemory.class.getDeclaredField("small"))));
        Field field = RawMemory.class.getDeclaredField("shared");
        unsafe.putDoubleVolatile(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field), -0.0);
        System.out.println(shared);
        for (Class<?> type : List.of(Number.class, Runnable.class, int[].class, int.class, Class.class)) {
            try {
                unsafe.allocateInstance(type);
            } catch (Exception e) {
                System.out.println(e);
            }
        }
    }

    static void copies() {
        ByteBuffer buffer = ByteBuffer.allocateDirect(81).position(1).slice();
        buffer.asLongBuffer().put(new long[] {1, -2, 3L << 40, 4, 5, 6, 7, 8, 9, 10});
        int[] ints = new int[8];
        char[] chars = new char[8];
        buffer.asIntBuffer().get(ints);
        buffer.asCharBuffer().get(chars);
        System.out.println(Arrays.toString(ints) + " " + Arrays.hashCode(chars));
    }

    static void closeWhileReading() throws Exception {
        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocate(1 << 20);
        CountDownLatch reading = new CountDownLatch(1);
        Thread reader = Thread.ofPlatform().start(() -> {
            try {
                for (long at = 0; segment.get(ValueLayout.JAVA_BYTE, at) == 0; at = (at + 4096) % segment.byteSize()) reading.countDown();
            } catch (IllegalStateException e) {
                System.out.println(e.getMessage());
            }
        });
        reading.await();
        arena.close();
        reader.join();
    }

    public static void main(String[] args) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        fields((Unsafe) instance.get(null));
        copies();
        closeWhileReading();
    }
}
