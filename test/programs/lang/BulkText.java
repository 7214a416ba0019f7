// The string, array and Base64 loops that C replaces agree with plain loops, at every length around their step sizes.
import java.nio.*;
import java.nio.charset.*;
import java.util.*;

public class BulkText {
    static final Random random = new Random(1);
    static int checks;

    static void check(String what, Object actual, Object expected) {
        checks++;
        if (!actual.equals(expected)) throw new AssertionError(what + ": " + actual + " instead of " + expected);
    }

    /** Few distinct letters, so that searches meet partial matches, and perhaps one `odd` among them. */
    static char[] text(int length, char odd) {
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = (char) ('a' + random.nextInt(2));
        if (length > 0 && odd != 0) chars[random.nextInt(length)] = odd;
        return chars;
    }

    static int mismatch(char[] a, char[] b) {
        int at = 0;
        while (at < a.length && at < b.length && a[at] == b[at]) at++;
        return at == a.length && at == b.length ? -1 : at;
    }

    static int indexOf(char[] text, char[] pattern, int from) {
        for (int at = from; at + pattern.length <= text.length; at++) {
            int same = 0;
            while (same < pattern.length && text[at + same] == pattern[same]) same++;
            if (same == pattern.length) return at;
        }
        return -1;
    }

    static void compare(char[] a, char[] b) {
        int at = mismatch(a, b);
        boolean inside = at >= 0 && at < a.length && at < b.length;
        check("mismatch", Arrays.mismatch(a, b), at);
        check("equals", new String(a).equals(new String(b)), at < 0);
        check("compareTo", new String(a).compareTo(new String(b)), inside ? a[at] - b[at] : a.length - b.length);
    }

    static void search(char[] chars, char odd) {
        String string = new String(chars);
        int from = random.nextInt(chars.length + 1);
        check("indexOf char", string.indexOf(odd, from), indexOf(chars, new char[] {odd}, from));
        int start = random.nextInt(chars.length + 1);
        char[] present = Arrays.copyOfRange(chars, start, Math.min(chars.length, start + 1 + random.nextInt(20)));
        for (char[] pattern : new char[][] {present, text(1 + random.nextInt(6), '\0')}) {
            check("indexOf", string.indexOf(new String(pattern)), indexOf(chars, pattern, 0));
            check("indexOf from", string.indexOf(new String(pattern), from), indexOf(chars, pattern, from));
        }
    }

    static void convert(char[] chars) {
        String string = new String(chars);
        check("round trip", mismatch(string.toCharArray(), chars), -1);
        check("widened", mismatch(new StringBuilder(string).append('\u20ac').substring(0, chars.length).toCharArray(), chars), -1);
        check("UTF-8", new String(string.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8), string);
        for (Charset charset : List.of(StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII)) {
            byte[] expected = new byte[chars.length];
            int limit = charset == StandardCharsets.US_ASCII ? 0x7F : 0xFF;
            for (int i = 0; i < chars.length; i++) expected[i] = (byte) (chars[i] <= limit ? chars[i] : '?');
            check("getBytes", ByteBuffer.wrap(string.getBytes(charset)), ByteBuffer.wrap(expected));
            check("encoder", charset.encode(CharBuffer.wrap(chars)), ByteBuffer.wrap(expected));
        }
    }

    /** Results that only the JDK can vouch for, folded into one number. */
    static long hashes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        int[] ints = new int[length];
        short[] shorts = new short[length];
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = (char) (shorts[i] = (short) (ints[i] = random.nextInt()));
        long sum = 0;
        for (int hash : new int[] {Arrays.hashCode(bytes), Arrays.hashCode(ints), Arrays.hashCode(shorts), Arrays.hashCode(chars),
                new String(chars).hashCode(), new String(bytes, StandardCharsets.ISO_8859_1).hashCode(), base64(bytes)})
            sum = sum * 1_000_003 + hash;
        return sum;
    }

    static int base64(byte[] bytes) {
        String plain = Base64.getEncoder().encodeToString(bytes);
        String url = Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
        String mime = Base64.getMimeEncoder().encodeToString(bytes);
        check("Base64", Arrays.equals(Base64.getDecoder().decode(plain), bytes), true);
        check("URL Base64", Arrays.equals(Base64.getUrlDecoder().decode(url), bytes), true);
        check("MIME Base64", Arrays.equals(Base64.getMimeDecoder().decode(mime), bytes), true);
        String damaged = new StringBuilder(plain).insert(random.nextInt(plain.length() + 1), (char) random.nextInt(256)).toString();
        try {
            return Objects.hash(plain, url, mime, Arrays.hashCode(Base64.getDecoder().decode(damaged)));
        } catch (IllegalArgumentException e) {
            return Objects.hash(plain, url, mime, e.getMessage());
        }
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int length = 0; length < 200; length += length < 70 ? 1 : 7) {
            for (char odd : new char[] {'\0', '\u00e9', '\u0161'}) {
                char[] chars = text(length, odd);
                char[] changed = chars.clone();
                if (length > 0) changed[random.nextInt(length)] ^= random.nextBoolean() ? 0x80 : 0x100;
                compare(chars, chars.clone());
                compare(chars, changed);
                compare(chars, Arrays.copyOf(chars, random.nextInt(length + 1)));
                search(chars, odd);
                convert(chars);
            }
            sum = sum * 31 + hashes(length);
        }
        System.out.println(checks + " checks, hashes " + sum);
    }
}
