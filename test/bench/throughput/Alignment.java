// Dynamic programming over strings and two-dimensional arrays.
import java.util.*;

public class Alignment {
    static String strand(Random random, int length) {
        StringBuilder strand = new StringBuilder();
        while (strand.length() < length) strand.append("ACGT".charAt(random.nextInt(4)));
        return strand.toString();
    }

    static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) cost[i][0] = i;
        for (int j = 0; j <= b.length(); j++) cost[0][j] = j;
        for (int i = 1; i <= a.length(); i++)
            for (int j = 1; j <= b.length(); j++)
                cost[i][j] = Math.min(Math.min(cost[i - 1][j], cost[i][j - 1]) + 1,
                        cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1));
        return cost[a.length()][b.length()];
    }

    static long round(Random random) {
        long sum = 0;
        for (int i = 0; i < 500; i++) sum += distance(strand(random, 300), strand(random, 350));
        return sum;
    }

    public static void main(String[] args) throws Exception {
        long checksum = 0;
        for (int i = 0; i < 10; i++) {
            long start = System.nanoTime();
            checksum = checksum * 31 + round(new Random(i % 2));
            System.err.println("round " + (System.nanoTime() - start));
        }
        System.out.println(checksum);
    }
}
