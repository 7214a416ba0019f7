// Bytes and bits through streams: dictionary compression.
import java.io.*;
import java.util.*;

public class Packer {
    static final class BitOutput extends FilterOutputStream {
        private int bits, count;

        BitOutput(OutputStream out) { super(out); }

        void writeBits(int value, int width) throws IOException {
            bits |= value << count;
            for (count += width; count >= 8; count -= 8, bits >>>= 8) write(bits);
        }
    }

    static byte[] pack(InputStream in) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (BitOutput out = new BitOutput(new BufferedOutputStream(bytes))) {
            Map<Integer, Integer> codes = new HashMap<>();
            int prefix = in.read();
            for (int next; (next = in.read()) >= 0; ) {
                Integer known = codes.get(prefix << 8 | next);
                if (known == null) {
                    out.writeBits(prefix, 14);
                    if (codes.size() < 16000) codes.put(prefix << 8 | next, 256 + codes.size());
                }
                prefix = known == null ? next : known;
            }
        }
        return bytes.toByteArray();
    }

    static long round(Random random) throws IOException {
        byte[] text = new byte[3_000_000];
        for (int i = 0; i < text.length; i++) text[i] = (byte) ('a' + Integer.numberOfTrailingZeros(random.nextInt()));
        return Arrays.hashCode(pack(new ByteArrayInputStream(text)));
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
