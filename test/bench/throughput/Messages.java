// ByteBuffer and charsets: encodes and decodes a binary protocol.
import java.nio.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

public class Messages {
    record Message(long id, short kind, double price, String symbol, int[] sizes) {
        void write(ByteBuffer out) {
            byte[] name = symbol.getBytes(StandardCharsets.UTF_8);
            out.putLong(id).putShort(kind).putDouble(price).put((byte) name.length).put(name).put((byte) sizes.length);
            for (int size : sizes) out.putInt(size);
        }

        static Message read(ByteBuffer in) {
            long id = in.getLong();
            short kind = in.getShort();
            double price = in.getDouble();
            byte[] name = new byte[in.get()];
            int[] sizes = new int[in.get(name).get()];
            for (int i = 0; i < sizes.length; i++) sizes[i] = in.getInt();
            return new Message(id, kind, price, new String(name, StandardCharsets.UTF_8), sizes);
        }
    }

    static long round(Random random) {
        List<Message> messages = new ArrayList<>();
        for (int i = 0; i < 1000; i++)
            messages.add(new Message(i, (short) random.nextInt(9), random.nextDouble(), "S" + random.nextInt(), random.ints(i % 8).toArray()));
        long sum = 0;
        for (ByteBuffer buffer : List.of(ByteBuffer.allocate(100_000), ByteBuffer.allocateDirect(100_000))) {
            for (int pass = 0; pass < 700; pass++) {
                buffer.clear();
                for (Message message : messages) message.write(buffer);
                for (buffer.flip(); buffer.hasRemaining(); ) {
                    Message message = Message.read(buffer);
                    sum += message.id() + message.symbol().length() + message.sizes().length;
                }
            }
        }
        return sum;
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
