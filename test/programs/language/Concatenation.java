// String concatenation gives what StringBuilder gives, for every type of operand and both encodings.
import java.util.Random;

public class Concatenation {
    static final String[] TEXTS = {"", "plain", "\u00ff", "\u0100", "\uD83D\uDE00", "\0", null};

    static void show(String text) {
        StringBuilder line = new StringBuilder();
        for (char c : text.toCharArray()) line.append(c >= ' ' && c < 127 ? String.valueOf(c) : "<" + (int) c + ">");
        System.out.println(line);
    }

    static int mismatches(Random random) {
        long l = random.nextLong() >> random.nextInt(64);
        int i = (int) l;
        short s = (short) l;
        byte b = (byte) l;
        char c = (char) (l & 0x1FF);
        boolean z = l < 0;
        float f = i / 8f;
        String text = TEXTS[random.nextInt(TEXTS.length)];
        // equals also compares the encodings, so it notices a string that should have been compact.
        String[][] pairs = {
            {"" + b + s + c + i + l + z + f, new StringBuilder().append(b).append(s).append(c).append(i).append(l).append(z).append(f).toString()},
            {text + c, new StringBuilder().append(text).append(c).toString()},
            {"\u00e9" + text + "\u00ff", new StringBuilder("\u00e9").append(text).append('\u00ff').toString()},
            {l + "\u4e16" + z, new StringBuilder().append(l).append('\u4e16').append(z).toString()},
            {i + text + "\u0100", new StringBuilder().append(i).append(text).append('\u0100').toString()},
        };
        int count = 0;
        for (String[] pair : pairs) count += pair[0].equals(pair[1]) ? 0 : 1;
        return count;
    }

    public static void main(String[] args) {
        int one = args.length + 1;
        String text = TEXTS[one], empty = TEXTS[0], absent = null;
        Object nothing = new Object() { public String toString() { return null; } };
        show(Integer.MIN_VALUE * one + " " + Long.MIN_VALUE * one + " " + -0.0 * one + " " + Float.NaN * one + " " + 1e21 * one);
        show(absent + nothing + (Integer) null + absent);
        show("\1" + one + "\2tags\1" + text + "\0\uD83D");
        show("fresh: " + (text + empty != text) + (text + "" != text) + ("" + (one > 0) == "true"));
        double d = one;
        show("wide: " + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d
            + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d
            + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + d + text);
        Random random = new Random(1);
        int count = 0;
        for (int round = 0; round < 1000; round++) count += mismatches(random);
        show("mismatches: " + count);
    }
}
