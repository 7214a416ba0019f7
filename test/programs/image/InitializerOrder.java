// Initialisers that ran at build time and those that did not must together look as if all ran when Java says.
// options: -ea -Dgreeting=hello
import java.util.*;

public class InitializerOrder {
    static class Counts { static int value = 1; }

    static class SeesCount { static final int SEEN = Counts.value; }

    static class Tables {
        static final int[] NUMBERS = {1, 2, 3};
        static final List<int[]> NESTED = List.of(new int[] {1}, new int[] {2}, new int[] {3});
        static final List<String> VIEW = Arrays.asList("a", "b");
        static final List<String> LIST = new ArrayList<>(List.of("x"));
        static final Object TOKEN = new Object();
    }

    static class SeesArray { static final int SEEN = Tables.NUMBERS[0]; }

    static class SeesNested { static final int SEEN = Tables.NESTED.get(0)[0]; }

    static class SeesView { static final String SEEN = Tables.VIEW.get(0); }

    static class SeesList { static final int SEEN = Tables.LIST.size(); }

    static class Registers { static { Tables.LIST.add("registered"); } }

    static class Aliases {
        static final Object TOKEN = Tables.TOKEN;
        static final Integer SMALL = 7;
        static final String TEXT = new StringBuilder("inter").append("ned").toString().intern();
        static final int HASH = Mode.FAST.hashCode() + Tables.class.hashCode();
    }

    // Compiled code names neither of these, so only reflection gets to their statics.
    static class Unnamed1 { static final Object TOKEN = new Object(); }

    static class Unnamed2 { static final int[] CELL = new int[1]; }

    static class Borrows { static final Object TOKEN = Unnamed1.TOKEN; }

    static Object reflect(int number, String field) throws ReflectiveOperationException {
        return Class.forName("InitializerOrder$Unnamed" + number).getDeclaredField(field).get(null);
    }

    enum Mode {
        FAST, SLOW;

        int uses;
    }

    static class SeesUses { static final int SEEN = Mode.FAST.uses; }

    static class Parent {
        static final Parent DEFAULT = Child.make();
        static int partial = 5;

        static { System.out.println("Parent"); }
    }

    static class Child extends Parent { static Parent make() { return new Child(); } }

    static class UsesChild { static final Object MADE = Child.make(); }

    enum Loud {
        ONE;

        static final Set<Loud> ALL = EnumSet.allOf(Loud.class);

        static { System.out.println("Loud"); }
    }

    static class UsesLoud { static final Set<Loud> NONE = EnumSet.noneOf(Loud.class); }

    static class Ping { static final String S = "ping " + Pong.S; }

    static class Pong { static final String S = "pong " + Ping.S; }

    static class Fails {
        static int first = 1;
        static final int BAD = 1 / (first - 1);
    }

    static class Environment {
        static final String GREETING = System.getProperty("greeting");
        static final boolean ASSERTS = Environment.class.desiredAssertionStatus();
        static final String UPPER = "i".toUpperCase();
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Counts.value = 2;
        Tables.NUMBERS[0] = 10;
        Tables.NESTED.get(0)[0] = 20;
        Tables.VIEW.set(0, "changed");
        Tables.LIST.add("y");
        Mode.FAST.uses = 30;
        System.out.println(List.of(SeesCount.SEEN, SeesArray.SEEN, SeesNested.SEEN, SeesView.SEEN, SeesList.SEEN));
        System.out.println(SeesUses.SEEN + " " + Tables.LIST);
        new Registers();
        System.out.println(Tables.LIST);

        System.out.println(Aliases.TOKEN == Tables.TOKEN && Aliases.SMALL == Integer.valueOf(7));
        System.out.println(Aliases.TEXT == "interned" && Aliases.HASH == Mode.FAST.hashCode() + Tables.class.hashCode());

        Unnamed2.CELL[0] = 4;
        System.out.println((Borrows.TOKEN == reflect(args.length + 1, "TOKEN")) + " "
                + ((int[]) reflect(args.length + 2, "CELL"))[0]);

        System.out.println("before " + UsesChild.MADE.getClass().getName() + " " + Parent.partial);
        System.out.println(UsesLoud.NONE + " " + Loud.ALL.contains(Loud.ONE));
        System.out.println(Pong.S + "; " + Ping.S);
        for (int i = 0; i < 2; i++) {
            try {
                System.out.println(Fails.BAD);
            } catch (LinkageError e) {
                System.out.println(e.getClass().getName());
            }
        }
        Locale.setDefault(Locale.forLanguageTag("tr"));
        System.out.println(Environment.GREETING + " " + Environment.ASSERTS + " " + (int) Environment.UPPER.charAt(0));
    }
}
