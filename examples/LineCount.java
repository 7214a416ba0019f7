import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts the lines of code, comment and blank space in source trees, by language.
 *
 * <p>Usage: {@code line-count [FILE or FOLDER]...}
 */
public final class LineCount extends SimpleFileVisitor<Path> {
    /** A language's comment markers and string quotes. An empty marker stands for none. */
    record Language(String name, String lineComment, String blockStart, String blockEnd, List<String> quotes) {}

    record Counts(int files, int code, int comment, int blank) {
        Counts plus(Counts other) {
            return new Counts(files + other.files, code + other.code, comment + other.comment, blank + other.blank);
        }
    }

    private static final Map<String, Language> BY_EXTENSION = new HashMap<>();

    private static void define(String extensions, String name, String line, String start, String end, String... quotes) {
        var language = new Language(name, line, start, end, List.of(quotes));
        for (String extension : extensions.split(" ")) BY_EXTENSION.put(extension, language);
    }

    static {
        define("c h", "C", "//", "/*", "*/", "\"", "'");
        define("cc cpp cxx hh hpp", "C++", "//", "/*", "*/", "\"", "'");
        define("S s", "Assembly", "//", "/*", "*/", "\"");
        define("java", "Java", "//", "/*", "*/", "\"\"\"", "\"", "'");
        define("kt kts", "Kotlin", "//", "/*", "*/", "\"\"\"", "\"", "'");
        define("go", "Go", "//", "/*", "*/", "\"", "'", "`");
        define("js mjs ts", "JavaScript", "//", "/*", "*/", "\"", "'", "`");
        define("py", "Python", "#", "", "", "\"\"\"", "'''", "\"", "'");
        define("sh bash", "Shell", "#", "", "", "\"", "'");
        define("sql", "SQL", "--", "/*", "*/", "'");
        define("xml html", "Markup", "", "<!--", "-->");
    }

    /** Sorts one file's lines. A line with both code and a comment is code. */
    private static final class Scanner {
        private final Language language;
        private boolean inComment;
        private String openQuote;

        Scanner(Language language) {
            this.language = language;
        }

        Counts count(List<String> lines) {
            int code = 0, blank = 0;
            for (String line : lines) {
                if (line.isBlank()) blank++;
                else if (hasCode(line)) code++;
            }
            return new Counts(1, code, lines.size() - code - blank, blank);
        }

        private boolean hasCode(String line) {
            boolean code = false;
            for (int at = 0; at < line.length(); ) {
                if (inComment) {
                    inComment = !marks(line, at, language.blockEnd());
                    at += inComment ? 1 : language.blockEnd().length();
                } else if (openQuote == null && marks(line, at, language.lineComment())) {
                    break;
                } else if (openQuote == null && marks(line, at, language.blockStart())) {
                    inComment = true;
                    at += language.blockStart().length();
                } else {
                    code |= !Character.isWhitespace(line.charAt(at));
                    at = stepOverCode(line, at);
                }
            }
            // A stray apostrophe must not swallow the rest of the file.
            if ("'".equals(openQuote) || "\"".equals(openQuote)) openQuote = null;
            return code;
        }

        private int stepOverCode(String line, int at) {
            if (line.charAt(at) == '\\') return at + 2;
            for (String quote : openQuote == null ? language.quotes() : List.of(openQuote)) {
                if (marks(line, at, quote)) {
                    openQuote = openQuote == null ? quote : null;
                    return at + quote.length();
                }
            }
            return at + 1;
        }

        private static boolean marks(String line, int at, String marker) {
            return !marker.isEmpty() && line.startsWith(marker, at);
        }
    }

    private final Map<String, Counts> totals = new LinkedHashMap<>();
    private Path root;
    private boolean failed;

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
        boolean hidden = !folder.equals(root) && folder.getFileName().toString().startsWith(".");
        return hidden ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
        String name = file.getFileName().toString();
        Language language = name.contains(".") ? BY_EXTENSION.get(name.substring(name.lastIndexOf('.') + 1)) : null;
        if (language == null || !attributes.isRegularFile()) return FileVisitResult.CONTINUE;
        try {
            // Every marker is ASCII, and this decoding accepts any bytes.
            List<String> lines = Files.readAllLines(file, StandardCharsets.ISO_8859_1);
            totals.merge(language.name(), new Scanner(language).count(lines), Counts::plus);
            return FileVisitResult.CONTINUE;
        } catch (IOException e) {
            return visitFileFailed(file, e);
        }
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException e) {
        System.err.println("line-count: " + file + (e instanceof NoSuchFileException ? " does not exist" : " cannot be read"));
        failed = true;
        return FileVisitResult.CONTINUE;
    }

    private static void printRow(String label, Counts counts) {
        System.out.printf("%-12s %7d %9d %9d %9d%n", label, counts.files(), counts.code(), counts.comment(), counts.blank());
    }

    private void printTable() {
        System.out.printf("%-12s %7s %9s %9s %9s%n", "Language", "Files", "Code", "Comment", "Blank");
        totals.keySet().stream()
                .sorted(Comparator.comparingInt((String name) -> -totals.get(name).code()).thenComparing(name -> name))
                .forEach(name -> printRow(name, totals.get(name)));
        printRow("Total", totals.values().stream().reduce(new Counts(0, 0, 0, 0), Counts::plus));
    }

    public static void main(String[] args) throws IOException {
        var counter = new LineCount();
        for (String argument : args.length > 0 ? args : new String[] {"."}) {
            counter.root = Path.of(argument);
            Files.walkFileTree(counter.root, counter);
        }
        counter.printTable();
        System.exit(counter.failed ? 1 : 0);
    }
}
