// An access to the part of a mapped file that is gone gives an InternalError, and the mapping works once it is back.
// also: -Xint
import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel.MapMode;

public class ShrunkenFile {
    static final int SIZE = 4 << 20;
    static int sink;

    static void attempt(String what, Runnable access) {
        try {
            access.run();
            // The error comes some time after the access.
            for (int i = 0; i < 3; i++) Thread.sleep(1);
            System.out.println(what + " went through");
        } catch (InternalError | InterruptedException e) {
            System.out.println(what + " " + e.getClass());
        }
    }

    public static void main(String[] args) throws Exception {
        for (MapMode mode : new MapMode[] {MapMode.READ_WRITE, MapMode.PRIVATE}) {
            try (RandomAccessFile file = new RandomAccessFile(mode.toString(), "rw")) {
                file.setLength(SIZE);
                MappedByteBuffer buffer = file.getChannel().map(mode, 0, SIZE);
                file.setLength(10);
                attempt("inside", () -> sink = buffer.get(5));
                attempt("read", () -> sink = buffer.get(SIZE / 2));
                attempt("read again", () -> sink = buffer.get(SIZE / 2));
                attempt("write", () -> buffer.putLong(SIZE / 2, -1));
                attempt("copy", () -> buffer.get(0, new byte[SIZE]));
                file.seek(SIZE / 2);
                file.write(42);
                System.out.println(buffer.get(SIZE / 2));
            }
        }
    }
}
