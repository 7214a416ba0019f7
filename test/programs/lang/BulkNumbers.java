// BigInteger's products and powers, digests and AES give the JDK's results on seeded inputs of awkward sizes.
import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

public class BulkNumbers {
    static final Random random = new Random(2);

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    /** Every third number is all ones, which carries the furthest. */
    static BigInteger number(int words) {
        if (random.nextInt(3) == 0) return BigInteger.ONE.shiftLeft(32 * words).subtract(BigInteger.ONE);
        return new BigInteger(32 * words - random.nextInt(32), random);
    }

    static void arithmetic() {
        int products = 0, powers = 0;
        for (int words : new int[] {2, 3, 4, 5, 8, 15, 16, 17, 21, 33, 64, 79, 130, 600}) {
            BigInteger a = number(words), b = number(2 + random.nextInt(20)), modulus = number(words).setBit(0);
            if (!a.multiply(b).divide(b).equals(a)) throw new AssertionError("product of " + words + " words");
            products = Objects.hash(products, a.multiply(b), b.multiply(a), a.multiply(a), a.pow(3));
            powers = Objects.hash(powers, a.modPow(BigInteger.valueOf(words > 100 ? 5 : random.nextLong() >>> 1), modulus));
        }
        System.out.println("products " + products + ", powers " + powers);
    }

    static void digests() throws Exception {
        for (String name : List.of("MD5", "SHA-1", "SHA-224", "SHA-256")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            for (int length : new int[] {0, 1, 55, 56, 64, 65, 1000}) {
                digest.update(digest.digest());
                digest.update(bytes(length + 3), 3, length);
            }
            System.out.println(name + " " + HexFormat.of().formatHex(digest.digest()));
        }
    }

    static int cipher(String algorithm, String mode, int keySize, int length) throws Exception {
        SecretKeySpec key = new SecretKeySpec(bytes(keySize), algorithm);
        Cipher cipher = Cipher.getInstance(algorithm + "/" + mode);
        byte[] start = bytes(cipher.getBlockSize());
        Arrays.fill(start, 3, start.length, (byte) -1); // The counter carries at once.
        var parameters = mode.startsWith("GCM") ? new GCMParameterSpec(128, bytes(12)) : new IvParameterSpec(start);
        byte[] plain = bytes(length), secret = new byte[length + 32];
        cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
        int split = random.nextInt(length + 1) / 4;
        int size = cipher.update(plain, 0, split, secret, 0);
        size += cipher.doFinal(plain, split, length - split, secret, size);
        cipher.init(Cipher.DECRYPT_MODE, key, parameters);
        if (!Arrays.equals(cipher.doFinal(secret, 0, size), plain)) throw new AssertionError(mode + " of " + length);
        return Arrays.hashCode(secret);
    }

    public static void main(String[] args) throws Exception {
        arithmetic();
        digests();
        for (String mode : List.of("CBC/PKCS5Padding", "CTR/NoPadding", "GCM/NoPadding")) {
            int hash = 0;
            for (int length : new int[] {0, 15, 16, 17, 130, 700, 9000})
                for (int keySize = 16; keySize <= 32; keySize += 8) hash = 31 * hash + cipher("AES", mode, keySize, length);
            System.out.println(mode + " " + hash);
        }
        System.out.println("DES in counter mode " + cipher("DES", "CTR/NoPadding", 8, 50));
    }
}
