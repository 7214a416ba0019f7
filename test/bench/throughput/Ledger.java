// BigDecimal and java.time: interest on loans, day by day.
import java.math.*;
import java.time.*;
import java.util.*;

public class Ledger {
    static long round(Random random) {
        Map<YearMonth, BigDecimal> income = new TreeMap<>();
        for (int loan = 0; loan < 600; loan++) {
            BigDecimal owed = BigDecimal.valueOf(1_000_000 + random.nextInt(9_000_000), 2);
            BigDecimal rate = BigDecimal.valueOf(100 + random.nextInt(700), 4);
            LocalDate start = LocalDate.of(2020, 1, 1).plusDays(random.nextInt(365));
            for (LocalDate day = start; day.isBefore(start.plusYears(3)); day = day.plusDays(1)) {
                if (day.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) >= 0) continue;
                BigDecimal interest = owed.multiply(rate).divide(BigDecimal.valueOf(day.lengthOfYear()), 2, RoundingMode.HALF_EVEN);
                owed = owed.add(interest).subtract(BigDecimal.TEN);
                income.merge(YearMonth.from(day), interest, BigDecimal::add);
            }
        }
        return income.toString().hashCode();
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
