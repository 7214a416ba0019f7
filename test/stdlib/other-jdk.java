// The jrt file system of a JDK that is named by its folder, whether or not that is java.home.
// RUN: %javac -d %t %s && jaotc-c -q -Xint -cp %t Listing -o %t/listing
// RUN: %java -cp %t Listing %jdk > %t/expected
// RUN: %t/listing %jdk | diff - %t/expected
// RUN: env JAOTC_OPTIONS=-Djava.home=%jdk %t/listing %jdk | diff - %t/expected
import java.net.URI;
import java.nio.file.*;
import java.util.*;

class Listing {
    public static void main(String[] args) throws Exception {
        try (FileSystem image = FileSystems.newFileSystem(URI.create("jrt:/"), Map.of("java.home", args[0]))) {
            System.out.println(Arrays.hashCode(Files.readAllBytes(image.getPath("/modules/java.sql/java/sql/Date.class"))));
        }
    }
}
