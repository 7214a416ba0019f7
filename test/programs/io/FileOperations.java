// Files through java.io, java.nio.file and channels: results, and the type and message of each failure.
// env: LC_ALL=C.UTF-8
import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.Callable;

public class FileOperations {
    static void show(String label, Callable<?> action) {
        try {
            System.out.println(label + ": " + action.call());
        } catch (Exception e) {
            System.out.println(label + " threw " + e);
        }
    }

    static void streams() throws IOException {
        byte[] data = new byte[100_000];
        new Random(1).nextBytes(data);
        try (var out = new FileOutputStream("dåta")) {
            out.write(data, 0, 99_999);
        }
        try (var out = new FileOutputStream("dåta", true)) {
            out.write(data[99_999]);
            out.getFD().sync();
        }
        var in = new FileInputStream("dåta");
        show("skip", () -> in.skip(10) + " " + in.available() + " " + in.skip(-10));
        show("skip before start", () -> in.skip(-1));
        show("range", () -> in.read(data, 1, data.length));
        show("content", () -> Arrays.equals(data, in.readAllBytes()) + " " + in.read());
        in.close();
        show("closed", in::read);
        show("missing", () -> new FileInputStream("nö/such"));
        show("read folder", () -> new FileInputStream("."));
        show("write folder", () -> new FileOutputStream("."));
        try (var file = new RandomAccessFile("dåta", "rw")) {
            file.seek(50);
            file.setLength(20);
            show("truncated", () -> file.getFilePointer() + " " + file.length() + " " + file.read());
        }
    }

    static void names() throws IOException {
        Files.createDirectories(Path.of("a/b"));
        Files.createSymbolicLink(Path.of("link"), Path.of("a/b"));
        int start = new File("").getCanonicalPath().length();
        for (String name : List.of("link/..", "link/x/../y", "./x/y/../../a", "dåta/x", "x/../link")) {
            show(name, () -> new File(name).getCanonicalPath().substring(start));
        }
        File file = new File("dåta");
        show("list", () -> new TreeSet<>(List.of(new File(".").list())) + " " + file.list());
        show("create", () -> file.createNewFile() + " " + new File("new").createNewFile());
        show("create in nothing", () -> new File("x/y").createNewFile());
        show("time", () -> file.setLastModified(1_234_567) + " " + Files.getLastModifiedTime(file.toPath()));
        Files.setPosixFilePermissions(file.toPath(), PosixFilePermissions.fromString("rw-r-----"));
        file.setExecutable(true, false);
        show("mode", () -> PosixFilePermissions.toString(Files.getPosixFilePermissions(file.toPath())));
        show("not empty", () -> Files.deleteIfExists(Path.of("a")));
        show("exists", () -> Files.createDirectory(Path.of("a")));
        show("not a link", () -> Files.readSymbolicLink(Path.of("a")));
        show("no follow", () -> FileChannel.open(Path.of("link"), LinkOption.NOFOLLOW_LINKS));
        show("copy", () -> Files.mismatch(Files.copy(file.toPath(), Path.of("a/copy")), file.toPath()));
        show("walk", () -> Files.walk(Path.of("a")).sorted().toList());
        show("store", () -> Files.getFileStore(file.toPath()).getTotalSpace() == file.getTotalSpace());
        try (WatchService watcher = FileSystems.getDefault().newWatchService()) {
            Path.of("a").register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
            Files.createFile(Path.of("a/seen"));
            show("watch", () -> watcher.take().pollEvents().getFirst().context());
        }
    }

    static void channels() throws IOException {
        try (var channel = FileChannel.open(Path.of("mapped"), CREATE, READ, WRITE);
                var copy = FileChannel.open(Path.of("copied"), CREATE, READ, WRITE)) {
            channel.write(new ByteBuffer[] {ByteBuffer.wrap("abc".getBytes()), ByteBuffer.wrap("def".getBytes())});
            var shared = channel.map(FileChannel.MapMode.READ_WRITE, 1, 2);
            shared.put((byte) 'X');
            shared.force();
            channel.map(FileChannel.MapMode.PRIVATE, 0, 6).put((byte) 'Y');
            show("transfer", () -> channel.transferTo(1, 4, copy) + " " + Files.readString(Path.of("copied")));
            show("lock", () -> channel.lock(0, 2, false).isValid());
            show("truncate", () -> channel.truncate(3).position() + " " + Files.readString(Path.of("mapped")));
        }
    }

    public static void main(String[] args) throws IOException {
        streams();
        names();
        channels();
    }
}
