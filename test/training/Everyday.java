// Ordinary uses of the class library, mixed as programs mix them. The library's general profile is taken from this.
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.math.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.regex.*;
import java.util.stream.*;

public class Everyday {
    enum Genre { FICTION, HISTORY, SCIENCE, POETRY, TRAVEL }

    record Book(String title, String author, Genre genre, int year, double price, List<String> tags) {}

    static final Random RANDOM = new Random(7);
    static long sink;

    static void use(Object value) { sink += Objects.hashCode(value); }

    static String word() {
        StringBuilder word = new StringBuilder();
        for (int i = 2 + RANDOM.nextInt(8); i > 0; i--) word.append((char) ('a' + RANDOM.nextInt(18)));
        return RANDOM.nextInt(200) == 0 ? word + "\u0142" : word.toString();
    }

    static Book book() {
        String title = Stream.generate(Everyday::word).limit(1 + RANDOM.nextInt(6)).collect(Collectors.joining(" "));
        List<String> tags = RANDOM.nextBoolean() ? List.of(word(), word()) : Arrays.asList(word(), word(), word());
        return new Book(title, "A" + RANDOM.nextInt(90), Genre.values()[RANDOM.nextInt(5)], 1900 + RANDOM.nextInt(120),
                RANDOM.nextInt(5000) / 100.0, tags);
    }

    static void text(List<Book> books) {
        Set<String> seen = new HashSet<>();
        for (Book book : books) {
            String line = " " + book.title() + ";" + book.author() + ";" + book.year() + ";" + book.price() + " ";
            String[] parts = line.strip().split(";");
            use(Integer.parseInt(parts[2]) + Long.parseLong(parts[2]) + Double.parseDouble(parts[3]));
            use(parts[0].toUpperCase().toLowerCase(Locale.ROOT).replace(' ', '-').replace("ab", "ba").trim());
            use(line.indexOf("A1") + line.lastIndexOf(';') + line.compareTo(parts[0]) + line.codePointAt(1));
            use(line.startsWith(" a") || line.endsWith("5 ") || line.contains("ee") || line.equalsIgnoreCase(parts[1]));
            use(new String(line.getBytes(UTF_8), UTF_8).equals(line) && seen.add(line.substring(1, 4)));
            for (char c : line.toCharArray()) use(Character.isLetterOrDigit(c) || Character.isWhitespace(c));
            StringBuilder out = new StringBuilder().append(book.year()).append(':').append(line, 1, 5).append(sink);
            for (int i = 0; i < line.length(); i++) out.append(Character.toUpperCase(line.charAt(i)));
            use(out.insert(0, '[').reverse().toString() + String.join("/", book.tags()) + "-".repeat(book.year() % 9));
            use(String.format("%-20s %5d %8.2f %x", book.title(), book.year(), book.price(), book.year()));
        }
    }

    static void patterns(List<Book> books) {
        List<Pattern> patterns = Stream.of("^([a-f]\\w*) (\\w+)", "\\b[aeiou]+\\w?\\b", "(\\d{2,4})-(\\d+)$", "ab|cd|ef", ".*\\s+[^a-m]+")
                .map(Pattern::compile).toList();
        for (Book book : books) {
            String line = book.title() + " " + book.year() + "-" + book.tags().size();
            for (Pattern pattern : patterns)
                for (Matcher matcher = pattern.matcher(line); matcher.find(); ) use(matcher.group(matcher.groupCount()));
            use(patterns.get(1).matcher(line).replaceAll("<$0>") + line.split("\\s+").length + line.matches("[a-z ]+\\d.*"));
        }
    }

    static void collections(List<Book> books) {
        for (Map<String, List<Book>> index : List.<Map<String, List<Book>>>of(new HashMap<>(), new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>())) {
            for (Book book : books) index.computeIfAbsent(book.author(), key -> new ArrayList<>()).add(book);
            for (Book book : books) use(index.containsKey(book.title()) ? null : index.get(book.author()).size());
            for (var entry : index.entrySet()) entry.getValue().sort(Comparator.comparing(Book::title));
            index.values().removeIf(list -> list.size() < 8);
        }
        Map<Integer, Integer> years = new HashMap<>();
        Map<Genre, Book> latest = new EnumMap<>(Genre.class);
        NavigableSet<Long> prices = new TreeSet<>();
        Queue<Book> cheapest = new PriorityQueue<>(Comparator.comparingDouble(Book::price).thenComparingInt(Book::year));
        Deque<Book> recent = new ArrayDeque<>();
        BitSet bits = new BitSet();
        for (Book book : books) {
            years.merge(book.year(), 1, Integer::sum);
            latest.put(book.genre(), book);
            prices.add(Math.round(book.price() * 100));
            use(prices.floor((long) book.year()));
            cheapest.add(book);
            recent.addLast(book);
            bits.set(book.year());
            if (recent.size() > 50) use(recent.pollFirst() == cheapest.poll());
        }
        List<String> titles = new ArrayList<>(new LinkedList<>(books.stream().map(Book::title).toList()));
        Collections.shuffle(titles, RANDOM);
        Collections.sort(titles);
        int[] numbers = RANDOM.ints(3000, 0, 100_000).toArray();
        Arrays.sort(numbers);
        use(Arrays.binarySearch(numbers, 500) + Collections.binarySearch(titles, "k") + years.toString() + bits.cardinality());
    }

    static void streams(List<Book> books) {
        use(books.stream().filter(book -> book.year() > 1950).map(Book::title).distinct().sorted().limit(40).toList());
        use(books.stream().collect(Collectors.groupingBy(Book::genre, Collectors.averagingDouble(Book::price))));
        use(books.stream().flatMap(book -> book.tags().stream()).collect(Collectors.toSet()).size());
        use(books.stream().mapToInt(Book::year).filter(year -> year % 4 == 0).summaryStatistics().getMax());
        use(books.stream().collect(Collectors.toMap(Book::author, Book::price, Math::max)).size());
        use(IntStream.range(0, 2000).mapToLong(i -> (long) i * i).boxed().reduce(0L, Long::sum));
        for (Book book : books) use(book.tags().stream().filter(tag -> tag.length() > 5).findFirst().map(String::length).orElse(0));
    }

    static void numbers(List<Book> books) {
        BigDecimal total = BigDecimal.ZERO;
        BigInteger product = BigInteger.ONE;
        for (Book book : books) {
            total = total.add(BigDecimal.valueOf(book.price()).multiply(new BigDecimal("1.19")).setScale(2, RoundingMode.HALF_UP));
            product = product.multiply(BigInteger.valueOf(book.year())).mod(BigInteger.TWO.pow(300).subtract(BigInteger.TEN));
            use(Math.pow(book.price(), 1.5) + Math.log(book.year()) + Math.exp(-book.price()) + Math.sin(book.price()));
            LocalDateTime time = LocalDate.of(book.year(), 3, 1).plusDays(book.title().length()).atTime(9, 30);
            use(LocalDateTime.parse(time.format(DateTimeFormatter.ISO_LOCAL_DATE_TIME)).toInstant(ZoneOffset.UTC));
        }
        use(total.toString() + product);
    }

    static void files(List<Book> books) throws IOException {
        Path file = Files.createTempFile("everyday", ".txt");
        try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(file))) {
            books.forEach(out::println);
        }
        try (BufferedReader in = new BufferedReader(new InputStreamReader(new FileInputStream(file.toFile()), UTF_8))) {
            for (String line; (line = in.readLine()) != null; ) use(line);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(bytes))) {
            for (Book book : books) {
                out.writeInt(book.year());
                out.writeUTF(book.title());
            }
        }
        for (ByteBuffer in = ByteBuffer.wrap(bytes.toByteArray()); in.hasRemaining(); in.get(new byte[in.getShort()])) use(in.getInt());
        Files.delete(file);
    }

    static void threads(List<Book> books) throws Exception {
        Map<String, AtomicInteger> counts = new ConcurrentHashMap<>();
        BlockingQueue<Book> queue = new LinkedBlockingQueue<>();
        Lock lock = new ReentrantLock();
        ThreadLocal<StringBuilder> scratch = ThreadLocal.withInitial(StringBuilder::new);
        Runnable work = () -> {
            for (Book book : books) {
                counts.computeIfAbsent(book.author(), key -> new AtomicInteger()).incrementAndGet();
                scratch.get().setLength(counts.get(book.author()).get() % 5);
                lock.lock();
                queue.add(book);
                lock.unlock();
                queue.poll();
            }
        };
        try (ExecutorService pool = Executors.newFixedThreadPool(2)) {
            CompletableFuture.allOf(CompletableFuture.runAsync(work, pool), CompletableFuture.runAsync(work, pool)).get();
        }
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 20; round++) {
            List<Book> books = new ArrayList<>();
            while (books.size() < 1500) books.add(book());
            text(books);
            patterns(books);
            for (int i = 0; i < 4; i++) {
                collections(books);
                streams(books);
                threads(books);
            }
            numbers(books);
            files(books);
        }
        System.out.println(sink == 0 ? "" : "done");
    }
}
