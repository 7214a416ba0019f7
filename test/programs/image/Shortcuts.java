// What the image answers ahead of time must equal what the library would work out.
import java.nio.file.*;
import java.nio.file.attribute.PosixFilePermissions;
import java.text.DecimalFormatSymbols;
import java.util.*;

public class Shortcuts {
    static void formatNumbers() {
        for (String tag : List.of("en-US", "en", "und", "de-CH", "en-US-u-nu-arab", "en-IN", "en-US")) {
            Locale locale = Locale.forLanguageTag(tag);
            DecimalFormatSymbols.getInstance(locale).setDecimalSeparator('!');
            String text = String.format(locale, "%,d %08.2f %(e", -12345678, 3.14159, -1e10);
            System.out.println(tag + " " + text.chars().boxed().toList());
        }
    }

    static void makeTemporaryFiles() throws Exception {
        Path folder = Files.createTempDirectory(Path.of("."), "d");
        Set<Path> files = new HashSet<>();
        for (int i = 0; i < 20; i++) files.add(Files.createTempFile(folder, "p", null));
        Path any = files.iterator().next();
        System.out.println(files.size() + " " + any.getFileName().toString().matches("p\\d+\\.tmp"));
        System.out.println(PosixFilePermissions.toString(Files.getPosixFilePermissions(any)));
        try {
            Files.createTempFile("a/b", null);
        } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage());
        }
        Path elsewhere = Files.createTempFile(null, ".x");
        System.out.println(elsewhere.getParent().equals(Path.of(System.getProperty("java.io.tmpdir"))));
        Files.delete(elsewhere);
    }

    public static void main(String[] args) throws Exception {
        formatNumbers();
        makeTemporaryFiles();
        ClassLoader loader = Shortcuts.class.getClassLoader();
        System.out.println(loader.getResources("META-INF/services/java.lang.Runnable").hasMoreElements());
        System.out.println(loader.getResources("Shortcuts.class").hasMoreElements());
    }
}
