package words;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command line tool with a dependency. picocli works by reflection, which needs no configuration. */
@Command(name = "words", version = "1.0", mixinStandardHelpOptions = true, description = "Lists the commonest words.")
public class Words implements Callable<Integer> {
    private static final Pattern WORD = Pattern.compile("\\p{L}+");

    @Option(names = {"-n", "--top"}, description = "How many to list (default: ${DEFAULT-VALUE}).")
    private int top = 10;

    @Parameters(arity = "1..*", paramLabel = "FILE", description = "Text in UTF-8.")
    private List<Path> files;

    @Override
    public Integer call() {
        Map<String, Integer> counts = new TreeMap<>();
        for (Path file : files) {
            try {
                WORD.matcher(Files.readString(file).toLowerCase(Locale.ROOT)).results()
                        .forEach(word -> counts.merge(word.group(), 1, Integer::sum));
            } catch (IOException e) {
                System.err.println("words: cannot read " + file + ": " + e);
                return 1;
            }
        }
        counts.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .limit(Math.max(top, 0))
                .forEach(entry -> System.out.printf("%7d %s%n", entry.getValue(), entry.getKey()));
        return 0;
    }

    public static void main(String[] args) {
        System.exit(new CommandLine(new Words()).execute(args));
    }
}
