// Runs the JDK's own tools, as large programs that use the library in their own ways. Takes a folder of sources.
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.*;
import java.util.*;
import java.util.spi.ToolProvider;

public class Tools {
    static void run(String tool, List<String> options, Path folder, String suffix) throws Exception {
        List<String> arguments = new ArrayList<>(options);
        try (var files = Files.walk(folder)) {
            files.map(Path::toString).filter(name -> name.endsWith(suffix)).sorted().forEach(arguments::add);
        }
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        if (ToolProvider.findFirst(tool).orElseThrow().run(nowhere, new PrintWriter(System.err, true), arguments.toArray(String[]::new)) != 0)
            throw new IllegalStateException(tool + " failed");
    }

    public static void main(String[] args) throws Exception {
        run("javac", List.of("-nowarn", "-proc:none", "-d", "out"), Path.of(args[0]), ".java");
        run("javap", List.of("-v", "-p"), Path.of("out"), ".class");
        run("jar", List.of("-c", "-f", "out.jar"), Path.of("out"), ".class");
    }
}
