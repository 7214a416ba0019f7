// JVM options given to the compiler reach the library, and arguments reach main.
// options: -Dplain=first -Dplain=last -Dbare '-Dspaced=a b=c' -ea:Options$Checked -XX:+UseG1GC -XX:TieredStopAtLevel=1
// options: --add-opens java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.io=ALL-UNNAMED
// options: -XX:MaxDirectMemorySize=1m
// args: -Xmx1 'two words' ''
// env: FROM_TEST=present
// also: -Xint
import java.io.File;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

public class Options {
    static class Checked {}

    public static void main(String[] args) throws Exception {
        System.out.println(List.of(args) + " " + System.getenv("FROM_TEST"));
        for (String key : List.of("plain", "bare", "spaced", "jdk.module.addopens.0", "sun.nio.MaxDirectMemorySize"))
            System.out.println(key + " [" + System.getProperty(key) + "]");
        System.out.println(Options.class.desiredAssertionStatus() + " " + Checked.class.desiredAssertionStatus());
        System.out.println(ArrayList.class.getDeclaredField("size").trySetAccessible());
        System.out.println(File.class.getDeclaredField("path").trySetAccessible());
        System.out.println(String.class.getDeclaredField("value").trySetAccessible());
        try {
            ByteBuffer.allocateDirect(2 << 20);
        } catch (OutOfMemoryError e) {
            System.out.println("direct memory is limited");
        }
    }
}
