// Runtime.exit logs once the program has turned that on.
import java.util.logging.*;

public class ExitLogging {
    static final Logger LOGGER = Logger.getLogger("java.lang.Runtime");

    public static void main(String[] args) {
        LOGGER.setLevel(Level.FINE);
        LOGGER.setFilter(record -> {
            System.out.println(record.getMessage() + " " + record.getThrown());
            return false;
        });
        System.exit(3);
    }
}
