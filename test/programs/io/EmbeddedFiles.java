// What a binary carries inside itself reads like files on disk: the class path, java.home and the JDK's modules.
import java.io.*;
import java.lang.module.*;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.nio.file.FileSystem;
import java.util.*;

public class EmbeddedFiles {
    static void home() throws IOException {
        Path home = Path.of(System.getProperty("java.home")), zones = home.resolve("lib/tzdb.dat");
        byte[] content = Files.readAllBytes(zones);
        System.out.println(Arrays.hashCode(content) + " " + zones.toFile().length() + " " + Files.isDirectory(home));
        System.out.println(Files.isSameFile(zones, home.resolve("conf/./../lib/tzdb.dat")));
        System.out.println(Files.isSameFile(Path.of("/"), home.resolve("../".repeat(20))));
        System.out.println(Files.exists(home.resolve("lib/none")) + " " + zones.toFile().list());
        try (var files = Files.walk(home.resolve("conf/security/policy/unlimited"))) {
            System.out.println(files.map(home::relativize).sorted().toList());
        }
        try (var file = new RandomAccessFile(zones.toFile(), "r"); FileChannel channel = file.getChannel()) {
            file.seek(content.length - 4);
            System.out.println(file.readInt() + " " + file.read() + " " + channel.position());
            ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_ONLY, 5000, 9000);
            System.out.println(mapped.equals(ByteBuffer.wrap(content, 5000, 9000)));
            try (var out = new FileOutputStream("transferred")) {
                System.out.println(channel.transferTo(7, content.length, out.getChannel()));
            }
        }
        System.out.println(Files.mismatch(zones, Files.copy(zones, Path.of("copied"))));
        Process child = new ProcessBuilder("cat").redirectInput(zones.toFile()).start();
        System.out.println(Arrays.equals(content, child.getInputStream().readAllBytes()));
    }

    static void resources() throws IOException {
        try (InputStream in = EmbeddedFiles.class.getResource("EmbeddedFiles.class").openStream()) {
            System.out.println(Arrays.hashCode(in.readAllBytes()));
        }
        var url = Object.class.getResource("Object.class");
        System.out.println(url + " " + new DataInputStream(url.openStream()).readInt());
        System.out.println(Object.class.getResource("None.class"));
        for (String missing : List.of("jrt:/java.base/none", "jrt:/java.base", "jrt:/")) {
            try {
                URI.create(missing).toURL().openStream();
            } catch (IOException e) {
                System.out.println(e);
            }
        }
        try (ModuleReader reader = ModuleFinder.ofSystem().find("java.base").orElseThrow().open()) {
            System.out.println(reader.list().filter(name -> name.endsWith(".nrm")).sorted().toList());
            System.out.println(reader.find("java/lang/String.class") + " " + reader.read("none"));
        }
    }

    static void runtimeImage() throws IOException {
        FileSystem image = FileSystems.getFileSystem(URI.create("jrt:/"));
        Path file = image.getPath("/modules/java.base/java/lang/Object.class");
        System.out.println(Files.size(file) == Files.readAllBytes(file).length);
        Path link = Files.list(image.getPath("/packages/java.util.zip")).findFirst().orElseThrow();
        System.out.println(link + " " + Files.readSymbolicLink(link) + " " + Files.exists(link.resolve("java/none")));
        System.out.println(Files.isSymbolicLink(image.getPath("/packages/java/java.base")) + " "
                + Files.exists(image.getPath("/packages/META-INF")));
        System.out.println(Files.list(image.getPath("/modules/java.base/java")).sorted().toList());
    }

    public static void main(String[] args) throws IOException {
        home();
        resources();
        runtimeImage();
    }
}
