// The library's state that was made at build time must work with that of this run, and survive collections.
// options: -Xmx32m --add-opens java.base/java.util=ALL-UNNAMED -Dline.separator=; -Duser.language=de -Duser.country=CH
// options: -Dfile.encoding=ISO-8859-1 -XX:MaxDirectMemorySize=1m
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.time.ZoneOffset;
import java.util.*;
import java.util.concurrent.atomic.AtomicReference;

public class LibraryState {
    static final Map<String, List<Integer>> KEPT = new HashMap<>();

    static boolean allocates(int size) {
        try {
            return ByteBuffer.allocateDirect(size).capacity() == size;
        } catch (OutOfMemoryError e) {
            return false;
        }
    }

    public static void main(String[] args) throws Throwable {
        System.out.println(System.lineSeparator() + Charset.defaultCharset() + " " + Locale.getDefault());
        System.out.println(Locale.getDefault(Locale.Category.FORMAT) + " " + (Locale.of("en", "US") == Locale.US));
        System.out.println(allocates(1 << 10) + " " + allocates(2 << 20));

        Module base = Object.class.getModule(), own = LibraryState.class.getModule();
        System.out.println(base.isOpen("java.util", own) + " " + base.isOpen("java.lang", own));
        ClassLoader loader = LibraryState.class.getClassLoader();
        System.out.println(loader == ClassLoader.getSystemClassLoader() && loader.getUnnamedModule() == own);
        System.out.println(loader == Thread.currentThread().getContextClassLoader());
        System.out.println(loader.getResource("LibraryState.class") != null);
        Thread main = Thread.currentThread();
        System.out.println(main.getName() + " " + main.getThreadGroup().getName() + " " + new Thread().getName());

        AtomicReference<String> reference = new AtomicReference<>("old");
        MethodType type = MethodType.methodType(boolean.class, Object.class, Object.class);
        System.out.println(type == MethodType.fromMethodDescriptorString(type.toMethodDescriptorString(), null));
        Object swapped = MethodHandles.lookup().findVirtual(AtomicReference.class, "compareAndSet", type)
                .invoke(reference, "old", "new");
        System.out.println(swapped + " " + reference);

        // Each of these stores a new object in one of the image.
        ZoneOffset offset = ZoneOffset.ofHours(5);
        String name = Optional.class.getName();
        for (int i = 0; i < 300_000; i++) {
            KEPT.put("key" + i % 100, new ArrayList<>(List.of(i)));
            if (i % 100_000 == 0) System.gc();
        }
        System.out.println(offset == ZoneOffset.of("+05:00") && name == Optional.class.getName());
        System.out.println(KEPT.get("key7") + " " + BigDecimal.ONE.movePointRight(40).setScale(30).precision());
    }
}
