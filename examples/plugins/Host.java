import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ServiceLoader;

/** Passes a text through the plugins in jars that did not exist when it was compiled: host TEXT JAR... */
public class Host {
    public interface Filter {
        String apply(String text);
    }

    public static void main(String[] args) throws IOException {
        if (args.length == 0) {
            System.err.println("Usage: host TEXT JAR...");
            System.exit(2);
        }
        String text = args[0];
        for (int i = 1; i < args.length; i++) {
            try (var loader = new URLClassLoader(new URL[] {Path.of(args[i]).toUri().toURL()})) {
                for (Filter filter : ServiceLoader.load(Filter.class, loader)) text = filter.apply(text);
            }
        }
        System.out.println(text);
    }
}
