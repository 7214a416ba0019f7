// Checksums of every short length and alignment, and zlib streams through arrays and direct buffers.
import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.*;

public class Compression {
    static long fingerprint(Checksum sum, byte[] data) {
        ByteBuffer direct = ByteBuffer.allocateDirect(data.length).put(data);
        long result = 0;
        for (int length = 0; length < 400; length++) {
            sum.update(data, length % 17, length);
            sum.update(length);
            sum.update(direct.slice(length % 5, length * 9));
            result = result * 31 + sum.getValue();
        }
        return result;
    }

    static ByteBuffer buffer(int size, boolean direct) {
        return direct ? ByteBuffer.allocateDirect(size) : ByteBuffer.allocate(size);
    }

    static void roundTrip(byte[] data, boolean directPlain, boolean directPacked) throws DataFormatException {
        ByteBuffer packed = buffer(2 * data.length, directPacked), plain = buffer(data.length, directPlain);
        try (var deflater = new Deflater(); var inflater = new Inflater()) {
            deflater.setDictionary(data, 0, 100);
            deflater.setLevel(Deflater.BEST_SPEED);
            deflater.setInput(buffer(data.length, directPlain).put(data).flip());
            deflater.finish();
            while (!deflater.finished()) {
                deflater.deflate(packed);
            }
            inflater.setInput(packed.flip());
            System.out.print(inflater.inflate(plain) + " " + inflater.needsDictionary() + " " + inflater.getAdler());
            inflater.setDictionary(data, 0, 100);
            inflater.inflate(plain);
            System.out.println(" " + inflater.finished() + " " + plain.flip().equals(ByteBuffer.wrap(data)));
        }
    }

    public static void main(String[] args) throws DataFormatException {
        byte[] data = new byte[5000];
        new Random(2).nextBytes(data);
        System.out.println(fingerprint(new CRC32(), data) + " " + fingerprint(new Adler32(), data));
        for (int kind = 0; kind < 4; kind++) {
            roundTrip(data, kind % 2 == 1, kind >= 2);
        }
        var inflater = new Inflater();
        inflater.setInput(new byte[] {1, 2, 3, 4});
        try {
            inflater.inflate(data);
        } catch (DataFormatException e) {
            System.out.println(e + " after " + inflater.getBytesRead());
        }
    }
}
