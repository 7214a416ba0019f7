import module java.base;

/**
 * Writes class files into a folder, and prints this JVM's verdict on each as jaotc-verify does.
 *
 * <pre>Samples METHODS FOLDER SEED MUTANT_COUNT</pre>
 */
public class Samples {
    private static final int[] VERSIONS = {49, 50, 69}; // Inference, either verifier, and type checking.
    private static final Map<String, String> verdicts = new TreeMap<>();
    private static Path folder;

    private static final class Definer extends ClassLoader {
        Definer() { super(null); }
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    /** Null for a fault that is found by loading other classes, and not by the parser or the verifier. */
    private static String verdict(byte[] bytes) {
        try {
            Class<?> type = new Definer().define(bytes);
            Class.forName(type.getName(), true, type.getClassLoader());
            return "accepted";
        } catch (ClassFormatError | VerifyError error) {
            return error.getClass().getSimpleName();
        } catch (LinkageError | ClassNotFoundException | SecurityException error) {
            return null;
        }
    }

    private static void add(String name, byte[] bytes) throws IOException {
        String verdict = verdict(bytes);
        if (verdict == null) return;
        Files.write(folder.resolve(name), bytes);
        verdicts.put(name, verdict);
    }

    private static <T> T any(Random random, List<T> items) { return items.get(random.nextInt(items.size())); }

    /** Replaces, inserts or removes one word of the code. */
    private static List<String> mutate(Random random, List<String> method, List<String> donor) {
        List<String> words = new ArrayList<>(method);
        int at = random.nextInt(2, words.size());
        String word = donor.get(random.nextInt(2, donor.size()));
        switch (random.nextInt(3)) {
            case 0 -> words.set(at, word);
            case 1 -> words.add(at, word);
            default -> words.remove(at);
        }
        return words;
    }

    private static byte[] mutate(Random random, byte[] original) {
        byte[] bytes = original.clone();
        int at = random.nextInt(4, bytes.length);
        switch (random.nextInt(4)) {
            case 0 -> bytes[at] = (byte) random.nextInt();
            case 1 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
            case 2 -> bytes[at] += (byte) (random.nextBoolean() ? 1 : -1);
            default -> bytes[at] = bytes[random.nextInt(bytes.length)];
        }
        return bytes;
    }

    private static byte[] compiled(String name, int version) throws IOException {
        try (InputStream input = Samples.class.getResourceAsStream(name + ".class")) {
            byte[] bytes = input.readAllBytes();
            bytes[7] = (byte) version;
            return bytes;
        }
    }

    public static void main(String[] args) throws IOException {
        folder = Files.createDirectories(Path.of(args[1]));
        List<List<String>> methods = new ArrayList<>();
        for (String entry : Files.readString(Path.of(args[0])).replaceAll("(?m)^//.*", "").strip().split("\n+(?=\\S)")) {
            List<String> words = List.of(entry.split("\\s+"));
            methods.add(words.subList(1, words.size()));
            for (int version : VERSIONS) add(words.getFirst() + "@" + version, Assembler.assemble(methods.getLast(), version));
        }
        List<byte[]> classes = new ArrayList<>(List.of(compiled("Modern", 69), compiled("Contract", 69)));
        for (int version : new int[] {48, 50, 69}) classes.add(compiled("Classic", version));
        for (int i = 0; i < classes.size(); i++) add("compiled-" + i, classes.get(i));

        byte[] whole = classes.get(1);
        for (int size = 0; size < whole.length; size += 7) add("bad-truncated-" + size, Arrays.copyOf(whole, size));

        Random random = new Random(Long.parseLong(args[2]));
        for (int i = 0; i < Integer.parseInt(args[3]); i++) {
            int version = VERSIONS[i % VERSIONS.length], original = i % classes.size();
            List<String> method = any(random, methods);
            add("words-" + i, Assembler.assemble(mutate(random, method, random.nextBoolean() ? method : any(random, methods)), version));
            add("bytes-" + original + "-" + i, mutate(random, classes.get(original)));
        }
        StringBuilder lines = new StringBuilder();
        verdicts.forEach((name, verdict) -> lines.append(name).append(' ').append(verdict).append('\n'));
        System.out.print(lines);
    }
}
