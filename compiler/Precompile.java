import java.io.*;
import java.lang.reflect.Proxy;
import java.math.*;
import java.net.*;
import java.nio.*;
import java.nio.charset.*;
import java.nio.file.*;
import java.security.*;
import java.text.*;
import java.time.*;
import java.time.format.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.logging.Logger;
import java.util.regex.*;
import java.util.stream.*;
import java.util.zip.*;

/**
 * Reaches the parts of the library that most programs use. `./dev build` compiles it, which puts their machine code and
 * the packs of the standard modules into the cache. It is never run.
 */
public class Precompile {
    /** A program that computes no name gets a smaller pack of java.base. */
    public static class Minimal {
        public static void main(String[] args) {
            System.out.println(args.length);
        }
    }

    static void use(Object... values) {
        for (Object value : values) System.out.printf("%s %d %b%n", value, value.hashCode(), value.equals(values));
    }

    static void collections(List<String> list) {
        for (Collection<String> each : List.of(
                new ArrayList<>(list), new LinkedList<>(list), new ArrayDeque<>(list), new PriorityQueue<>(list),
                new HashSet<>(list), new LinkedHashSet<>(list), new TreeSet<>(list), Set.copyOf(list),
                new CopyOnWriteArrayList<>(list), new ConcurrentLinkedQueue<>(list), new LinkedBlockingQueue<>(list),
                Collections.unmodifiableList(list), Collections.synchronizedList(list), list.subList(0, 1))) {
            use(each.add(""), each.addAll(list), each.remove(""), each.contains(""), each.removeIf(String::isEmpty));
            use(each.toArray(new String[0]), each.iterator().next(), each.stream().count(), each.size());
            each.clear();
        }
        for (Map<String, String> map : List.<Map<String, String>>of(
                new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(), new ConcurrentHashMap<>(),
                new IdentityHashMap<>(), new WeakHashMap<>(), new ConcurrentSkipListMap<>(), Map.of("", ""))) {
            use(map.put("", ""), map.get(""), map.remove(""), map.getOrDefault("", ""), map.containsKey(""));
            use(map.computeIfAbsent("", k -> k), map.merge("", "", String::concat), map.putIfAbsent("", ""));
            use(map.keySet().iterator(), map.values().iterator(), map.entrySet().iterator());
            map.forEach(Precompile::use);
        }
        list.sort(Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder()));
        Arrays.sort(new int[list.size()]);
        Arrays.sort(new long[list.size()]);
        Arrays.sort(new double[list.size()]);
        use(new BitSet().nextSetBit(0), EnumSet.allOf(DayOfWeek.class), new EnumMap<>(DayOfWeek.class));
    }

    static void streams(List<String> list) {
        use(list.stream().filter(String::isEmpty).map(String::trim).sorted().distinct().limit(9).toList());
        use(list.stream().flatMap(String::lines).collect(Collectors.groupingBy(s -> s, Collectors.counting())));
        use(list.stream().collect(Collectors.toMap(s -> s, s -> s)), list.stream().collect(Collectors.joining()));
        use(list.stream().collect(Collectors.toSet()), list.stream().anyMatch(String::isBlank), list.stream().findAny());
        use(list.stream().mapToInt(String::length).sum(), list.stream().mapToDouble(String::length).average());
        use(IntStream.range(0, 9).map(i -> i).boxed().toArray(), LongStream.range(0, 9).parallel().sum());
    }

    static void text(String text) throws ParseException {
        use(text.split(text), text.replaceAll(text, text), text.replace(text, text), text.toUpperCase(), text.strip());
        use(text.toLowerCase(), text.repeat(9), text.chars().sum(), text.getBytes(StandardCharsets.UTF_8));
        use(Pattern.compile(text).matcher(text).find(), new Scanner(text).nextInt(), new StringTokenizer(text).nextToken());
        use(Long.parseLong(text), Double.parseDouble(text), new BigDecimal(text).divide(BigDecimal.TEN).doubleValue());
        use(new BigInteger(text).pow(9).modPow(BigInteger.TEN, BigInteger.TWO), new Random().nextGaussian());
        use(MessageFormat.format(text, text), new DecimalFormat(text).format(1.5), new SimpleDateFormat().parse(text));
        use(ZonedDateTime.now().format(DateTimeFormatter.ofPattern(text)), LocalDate.parse(text), Duration.parse(text));
        use(Base64.getDecoder().decode(text), UUID.randomUUID(), URI.create(text));
    }

    static void files(Path path) throws IOException {
        use(Files.readString(path), Files.readAllLines(path), Files.walk(path).toList(), Files.lines(path).count());
        use(Files.writeString(path, ""), Files.createDirectories(path), Files.copy(path, path), Files.size(path));
        try (var in = new BufferedReader(new InputStreamReader(new GZIPInputStream(new FileInputStream(""))));
                var out = new PrintWriter(new OutputStreamWriter(new GZIPOutputStream(Files.newOutputStream(path))))) {
            out.println(in.readLine());
        }
        new Properties().load(Precompile.class.getResourceAsStream(""));
        use(ByteBuffer.allocate(9).putInt(1).flip().getLong(), new ProcessBuilder("").start());
    }

    static void threads() throws Exception {
        try (ExecutorService pool = Executors.newScheduledThreadPool(2)) {
            use(pool.submit(() -> 1).get(), CompletableFuture.supplyAsync(() -> 1).thenApply(i -> i).join());
        }
        use(new ReentrantLock().newCondition(), new ReentrantReadWriteLock().readLock().tryLock(), new LongAdder().sum());
        new CountDownLatch(1).await();
        new Semaphore(1).acquire();
        Thread.ofVirtual().start(() -> {}).join();
    }

    static void reflection(String name) throws Exception {
        ClassLoader loader = new URLClassLoader(new URL[0]);
        Class<?> type = Class.forName(name, true, loader);
        use(type.getConstructor().newInstance(), type.getMethod(name).invoke(null), type.getField(name).get(null));
        use(type.getAnnotations(), type.getGenericSuperclass(), ServiceLoader.load(type).findFirst());
        use(Proxy.newProxyInstance(loader, type.getInterfaces(), (proxy, method, arguments) -> null));
        use(MessageDigest.getInstance(name).digest(), ResourceBundle.getBundle(name));
        Logger.getLogger(name).info(name);
    }

    public static void main(String[] args) throws Exception {
        collections(Arrays.asList(args));
        streams(List.of(args));
        text(args[0]);
        files(Path.of(args[0]));
        threads();
        reflection(args[0]);
    }
}
