import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;

/**
 * Logs a board's temperatures, voltages and fan speeds as CSV, from the files that Linux keeps under /sys/class.
 *
 * <p>Usage: {@code sensor-logger [SAMPLES [MILLISECONDS [FOLDER]]]}. With 0 samples it runs until it is stopped.
 */
public final class SensorLogger {
    /** Files that hold a whole number, which has this many decimals in the unit. */
    record Kind(String devices, String files, int decimals, String unit) {}

    private static final List<Kind> KINDS = List.of(
            new Kind("thermal", "temp", 3, "C"),
            new Kind("hwmon", "temp*_input", 3, "C"),
            new Kind("hwmon", "in*_input", 3, "V"),
            new Kind("hwmon", "fan*_input", 0, "rpm"));

    record Sensor(Path file, Kind kind) {
        String heading() {
            return file.getParent().getFileName() + "/" + file.getFileName() + " (" + kind.unit() + ")";
        }

        /** Empty if it cannot be read just now, as when its device is asleep. */
        String read() {
            try {
                return BigDecimal.valueOf(Long.parseLong(Files.readString(file).strip()), kind.decimals()).toString();
            } catch (IOException | NumberFormatException e) {
                return "";
            }
        }
    }

    private static List<Path> list(Path folder, String pattern) throws IOException {
        List<Path> found = new ArrayList<>();
        if (!Files.isDirectory(folder)) return found;
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, pattern)) {
            entries.forEach(found::add);
        }
        found.sort(Comparator.naturalOrder());
        return found;
    }

    private static List<Sensor> findSensors(Path classes) throws IOException {
        List<Sensor> sensors = new ArrayList<>();
        for (Kind kind : KINDS) {
            for (Path device : list(classes.resolve(kind.devices()), "*")) {
                for (Path file : list(device, kind.files())) sensors.add(new Sensor(file, kind));
            }
        }
        return sensors;
    }

    private static long number(String[] arguments, int index, long otherwise) {
        if (index >= arguments.length) return otherwise;
        if (!arguments[index].matches("[0-9]{1,9}")) {
            System.err.println("Usage: sensor-logger [SAMPLES [MILLISECONDS [FOLDER]]]");
            System.exit(2);
        }
        return Long.parseLong(arguments[index]);
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        long samples = number(arguments, 0, 0);
        long interval = number(arguments, 1, 1000);
        Path classes = Path.of(arguments.length > 2 ? arguments[2] : "/sys/class");
        List<Sensor> sensors = findSensors(classes);
        if (sensors.isEmpty()) System.err.println("There are no sensors under " + classes);

        StringJoiner headings = new StringJoiner(",").add("time");
        for (Sensor sensor : sensors) headings.add(sensor.heading());
        System.out.println(headings);
        for (long taken = 0; samples == 0 || taken < samples; taken++) {
            if (taken > 0) Thread.sleep(interval);
            StringJoiner row = new StringJoiner(",").add(Instant.now().truncatedTo(ChronoUnit.MILLIS).toString());
            for (Sensor sensor : sensors) row.add(sensor.read());
            System.out.println(row);
            if (System.out.checkError()) return;
        }
    }
}
