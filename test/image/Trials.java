// Which initialisers run at build time. Unsafe can tell, where no ordinary program could.
// RUN: rm -rf %t && %javac --add-exports java.base/jdk.internal.misc=ALL-UNNAMED -d %t %s
// RUN: jaotc-c --add-exports java.base/jdk.internal.misc=ALL-UNNAMED -cp %t Trials -o %t.exe
// RUN: %t.exe | FileCheck %s --match-full-lines

import java.lang.ref.WeakReference;
import java.math.BigInteger;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import jdk.internal.misc.Unsafe;

public class Trials {
    enum Plain { A, B }

    enum Bodies {
        ONE { int value() { return 1; } };

        static final Set<Bodies> ALL = EnumSet.allOf(Bodies.class);

        abstract int value();
    }

    static class Table {
        static final int[] SQUARES = new int[100];

        static {
            for (int i = 0; i < SQUARES.length; i++) SQUARES[i] = i * i;
        }
    }

    static class Containers {
        static final Map<Plain, String> BY_ENUM = new HashMap<>();
        static final Map<Class<?>, Integer> BY_CLASS = new ConcurrentHashMap<>();
        static final List<String> NAMES = List.of("a", "b", "c" + Plain.B + 1);
        static final Set<Plain> SOME = EnumSet.of(Plain.A);
        static final AtomicLong COUNTER = new AtomicLong(3);

        static {
            BY_ENUM.put(Plain.A, "a".toUpperCase(Locale.ROOT));
            BY_CLASS.put(Table.class, 1000);
        }
    }

    static class Regex { static final Pattern WORDS = Pattern.compile("(\\w+)-[a-z]*\\d{2}"); }

    static class Big { static final BigInteger N = new BigInteger("123456789012345678901234567890").shiftLeft(3); }

    interface Lambda extends IntUnaryOperator { Lambda TWICE = x -> 2 * x; }

    static class Prints { static { System.out.print(""); } }

    static class AfterPrints extends Prints { static final Object O = new Object(); }

    static class Property { static final String HOME = System.getProperty("user.home"); }

    static class Clock { static final long NOW = System.nanoTime(); }

    static class Asserts { static void check(int x) { assert x > 0; } }

    static class Variable { static int count = 1; }

    static class ReadsVariable { static final int COUNT = Variable.count; }

    static class ReadsTable { static final int FOUR = Table.SQUARES[2]; }

    static class ChangesOther { static { Containers.COUNTER.incrementAndGet(); } }

    static class Iterates { static final String FIRST = Set.of("a", "b", "c").iterator().next(); }

    static class Weak { static final WeakReference<Object> R = new WeakReference<>(new Object()); }

    static class Large { static final byte[] BUFFER = new byte[1 << 30]; }

    static class Endless {
        static {
            for (int i = 0; i >= 0; i = 0) {
                try {
                    System.nanoTime();
                } catch (Throwable ignored) {
                    i = 1;
                }
            }
        }
    }

    static class Slow {
        static long sum;

        static {
            for (long i = 0; i < 1L << 40; i++) sum += i;
        }
    }

    static class CycleA { static final Object O = CycleB.O; }

    static class CycleB { static final Object O = List.of(String.valueOf(CycleA.O)); }

    public static void main(String[] args) {
        Class<?>[] classes = {
            Plain.class, Bodies.class, Table.class, Containers.class, Regex.class, Big.class, Lambda.class, Prints.class,
            AfterPrints.class, Property.class, Clock.class, Asserts.class, Variable.class, ReadsVariable.class,
            ReadsTable.class, ChangesOther.class, Iterates.class, Weak.class, Large.class, Endless.class, Slow.class,
            CycleA.class, CycleB.class,
        };
        StringBuilder early = new StringBuilder("early:");
        for (Class<?> c : classes) {
            if (!Unsafe.getUnsafe().shouldBeInitialized(c)) early.append(' ').append(c.getSimpleName());
        }
        // CHECK: early: Plain Bodies Table Containers Regex Big Lambda Variable
        System.out.println(early);
        // CHECK-NEXT: 3 A 1000 [a, b, cB1] true 8
        System.out.println(Containers.COUNTER + " " + Containers.BY_ENUM.get(Plain.A) + " "
                + Containers.BY_CLASS.get(Table.class) + " " + Containers.NAMES + " "
                + Regex.WORDS.matcher("x-y12").matches() + " " + Lambda.TWICE.applyAsInt(4));
    }
}
