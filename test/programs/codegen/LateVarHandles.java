// VarHandles that are no constants, at call sites whose guess of the handle's class is right, wrong, or exact-typed.
import java.lang.invoke.*;
import java.nio.*;

public class LateVarHandles {
    int number = 5;
    long wide = 6;
    String text = "a";

    static void show(java.util.concurrent.Callable<Object> access) {
        try {
            System.out.println(access.call());
        } catch (Exception e) {
            System.out.println(e.getClass());
        }
    }

    public static void main(String[] args) throws Exception {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        VarHandle number = lookup.findVarHandle(LateVarHandles.class, "number", int.class);
        VarHandle[] handles = {
            number, number.withInvokeExactBehavior(), null,
            lookup.findVarHandle(LateVarHandles.class, "wide", long.class),
            lookup.findVarHandle(LateVarHandles.class, "text", String.class),
            MethodHandles.arrayElementVarHandle(int[].class), MethodHandles.arrayElementVarHandle(byte[].class),
            MethodHandles.arrayElementVarHandle(String[].class),
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN),
            MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN),
        };
        byte[] bytes = {1, 2, 3, 4, 5, 6, 7, 8, 9};
        for (VarHandle handle : handles) {
            LateVarHandles holder = new LateVarHandles();
            show(() -> (int) handle.getAndAdd(holder, 2) + " " + holder.number + " " + holder.wide);
            show(() -> (long) handle.getVolatile(holder));
            show(() -> (int) handle.get((Object) holder));
            show(() -> (int) handle.get((Object) "no holder"));
            show(() -> handle.compareAndSet(holder, "a", "b") + holder.text);
            show(() -> (Integer) handle.getAcquire(holder));
            show(() -> (int) handle.compareAndExchange(new int[] {3}, 0, 3, 4));
            show(() -> (long) handle.get(bytes, 1));
            show(() -> (long) handle.get(bytes, 2));
            show(() -> (int) handle.get(ByteBuffer.wrap(bytes), 3));
            show(() -> { handle.setRelease((Object[]) new String[1], 0, (Object) 1); return "stored"; });
        }
    }
}
