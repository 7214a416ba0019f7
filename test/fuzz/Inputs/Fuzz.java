import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.TimeUnit;
import java.util.jar.*;
import java.util.stream.*;

/**
 * Compares binaries of random programs with `java`, and shrinks a program that differs or that the compiler fails on.
 *
 * <pre>Fuzz COMPILER WORK_FOLDER FIRST_SEED COUNT BUILD...</pre>
 *
 * Each BUILD is a quoted list of compiler options. Every binary runs twice, once with frequent collections. The build
 * `--pgo` first takes a profile of the jar.
 */
public final class Fuzz {
    private static final int PROGRAMS_IN_A_JAR = 100, VARIANTS_IN_A_JAR = 24, RUN_SECONDS = 60, BUILD_SECONDS = 1200;
    private static final List<String> RUN_OPTIONS = List.of("", "-XX:CollectEvery=61");
    private static final String FAILED = "failed";

    record Program(long seed, Set<Long> dropped) {
        Generator generate(int index) { return new Generator(Generator.programName(index), seed, dropped); }
        List<Long> parts() { return List.copyOf(generate(0).choose.parts); }

        Program without(Collection<Long> parts) {
            return new Program(seed, Stream.concat(dropped.stream(), parts.stream()).collect(Collectors.toSet()));
        }
    }

    record Outcome(boolean succeeded, List<String> lines) {}

    private final String compiler;
    private final Path folder, jar, binary, errors;

    private Fuzz(String compiler, Path folder) throws IOException {
        this.compiler = compiler;
        this.folder = Files.createDirectories(folder);
        jar = folder.resolve("programs.jar");
        binary = folder.resolve("programs");
        errors = folder.resolve("errors.txt");
    }

    private static void writeJar(Path path, List<Program> programs) throws IOException {
        Map<String, byte[]> classes = new TreeMap<>(Map.of("Main", Generator.mainClass(programs.size())));
        for (int i = 0; i < programs.size(); i++) classes.putAll(programs.get(i).generate(i).classes);
        try (Stream<Path> files = Files.list(Path.of(System.getProperty("java.class.path"), "support"))) {
            for (Path file : files.toList()) classes.put("support/" + file.getFileName().toString().replace(".class", ""), Files.readAllBytes(file));
        }
        try (JarOutputStream out = new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(path)))) {
            for (var entry : classes.entrySet()) {
                out.putNextEntry(new JarEntry(entry.getKey() + ".class"));
                out.write(entry.getValue());
            }
        }
    }

    private Outcome execute(List<String> command, String options, int seconds) throws Exception {
        Path output = folder.resolve("output.txt");
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile()).redirectOutput(output.toFile()).redirectError(errors.toFile());
        builder.environment().put("JAOTC_OPTIONS", options);
        Process process = builder.start();
        if (!process.waitFor(seconds, TimeUnit.SECONDS)) process.destroyForcibly();
        return new Outcome(process.waitFor() == 0, Files.readAllLines(output));
    }

    /** One line for each program. After one that crashes or hangs, the rest get a new process. */
    private List<String> results(List<String> command, String options, int count) throws Exception {
        List<String> results = new ArrayList<>();
        while (results.size() < count) {
            Outcome outcome = execute(Stream.concat(command.stream(), Stream.of("" + results.size(), "" + count)).toList(), options, RUN_SECONDS);
            results.addAll(outcome.lines);
            if (!outcome.succeeded && results.size() >= count) results.set(count - 1, FAILED);
            else if (results.size() < count) results.add(FAILED);
        }
        return results;
    }

    /** Writes the jar, and asks HotSpot's interpreter. */
    private List<String> expected(List<Program> programs) throws Exception {
        writeJar(jar, programs);
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Outcome outcome = execute(List.of(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:CompileCommand=quiet",
            "-XX:CompileCommand=exclude,Program*::*", "-cp", jar.toString(), "Main", "0", "" + programs.size()), "", RUN_SECONDS);
        if (!outcome.succeeded)
            throw new IllegalStateException("java fails on seed " + programs.get(outcome.lines.size()).seed + ":\n" + Files.readString(errors));
        return outcome.lines;
    }

    private List<String> buildCommand(Path input, String build) {
        return Stream.of(List.of(compiler, "--verify-ir"), List.of(build.split(" ")),
            List.of("-cp", input.toString(), "Main", "-o", binary.toString())).flatMap(List::stream).toList();
    }

    private boolean compile(String build, int count) throws Exception {
        if (!build.equals("--pgo")) return execute(buildCommand(jar, build), "", BUILD_SECONDS).succeeded;
        return compile("--pgo-instrument", count) && execute(List.of(binary.toString(), "0", "" + count), "", RUN_SECONDS).succeeded
            && compile("--pgo=default.jprof", count);
    }

    /** Those that the build gets wrong. Where the compiler itself fails, only the first that is to blame. */
    private List<Program> failing(List<Program> programs, String build) throws Exception {
        List<String> expected = expected(programs);
        if (!compile(build, programs.size())) {
            if (programs.size() == 1) return programs;
            List<Program> first = failing(programs.subList(0, programs.size() / 2), build);
            List<Program> found = first.isEmpty() ? failing(programs.subList(programs.size() / 2, programs.size()), build) : first;
            if (found.isEmpty()) throw new IllegalStateException("the compiler fails on a jar, and on neither half of it");
            return found;
        }
        Set<Program> found = new LinkedHashSet<>();
        for (String options : RUN_OPTIONS) {
            List<String> actual = results(List.of(binary.toString()), options, programs.size());
            for (int i = 0; i < programs.size(); i++)
                if (!actual.get(i).equals(expected.get(i))) found.add(programs.get(i));
        }
        return List.copyOf(found);
    }

    /** Tries to leave out each of these runs of parts, and then as many as it can of those that were not needed. */
    private Program withoutAny(Program program, List<List<Long>> runs, String build) throws Exception {
        List<Program> unions = new ArrayList<>();
        for (Program variant : failing(runs.stream().map(program::without).toList(), build))
            unions.addFirst(unions.isEmpty() ? variant : unions.getFirst().without(variant.dropped));
        if (unions.size() < 2) return unions.isEmpty() ? program : unions.getFirst();
        return failing(unions, build).stream().max(Comparator.comparing(union -> union.dropped.size())).orElse(program);
    }

    private Program shrink(Program program, String build) throws Exception {
        for (int length = program.parts().size() / 8 + 1; length > 0; length /= 3) {
            if (length < 3) length = 1;
            for (List<List<Long>> runs : program.parts().stream().gather(Gatherers.windowFixed(length)).gather(Gatherers.windowFixed(VARIANTS_IN_A_JAR)).toList())
                program = withoutAny(program, runs, build);
        }
        return program;
    }

    private void report(List<Program> failing, String build) throws Exception {
        System.out.println(build + " differs from java on the seeds " + failing.stream().map(Program::seed).toList());
        Program whole = failing.stream().min(Comparator.comparing(program -> program.parts().size())).orElseThrow();
        Program small = shrink(whole, build);
        failing(List.of(small), build); // Leaves its binary, its errors and its profile in the folder.
        Path saved = folder.resolve("seed" + small.seed + ".jar");
        writeJar(saved, List.of(small));
        System.out.printf("Seed %d shrinks from %d parts to %d. Read it with javap -c -p, and run it with the arguments 0 1:%n  %s%n",
            small.seed, whole.parts().size(), small.parts().size(), String.join(" ", buildCommand(saved, build)));
    }

    public static void main(String[] arguments) throws Exception {
        Fuzz fuzz = new Fuzz(arguments[0], Path.of(arguments[1]).toAbsolutePath());
        long first = Long.parseLong(arguments[2]), end = first + Long.parseLong(arguments[3]);
        for (long seed = first; seed < end; seed += PROGRAMS_IN_A_JAR) {
            List<Program> programs = LongStream.range(seed, Math.min(end, seed + PROGRAMS_IN_A_JAR)).mapToObj(s -> new Program(s, Set.of())).toList();
            for (String build : List.of(arguments).subList(4, arguments.length)) {
                List<Program> failing = fuzz.failing(programs, build);
                if (failing.isEmpty()) continue;
                fuzz.report(failing, build);
                System.exit(1);
            }
            System.out.println("Seeds " + seed + " to " + programs.getLast().seed + " agree with java");
        }
    }
}
