// Small records as keys: a flood fill and the game of life on hash sets.
import java.util.*;

public class Islands {
    record Cell(int x, int y) {
        List<Cell> neighbours() {
            List<Cell> all = new ArrayList<>(8);
            for (int dx = -1; dx <= 1; dx++)
                for (int dy = -1; dy <= 1; dy++)
                    if (dx != 0 || dy != 0) all.add(new Cell(x + dx, y + dy));
            return all;
        }
    }

    static Set<Cell> step(Set<Cell> alive) {
        Map<Cell, Integer> counts = new HashMap<>();
        for (Cell cell : alive)
            for (Cell near : cell.neighbours()) counts.merge(near, 1, Integer::sum);
        Set<Cell> next = new HashSet<>();
        counts.forEach((cell, count) -> {
            if (count == 3 || count == 2 && alive.contains(cell)) next.add(cell);
        });
        return next;
    }

    static int islands(Set<Cell> alive) {
        Set<Cell> seen = new HashSet<>();
        Deque<Cell> waiting = new ArrayDeque<>();
        int count = 0;
        for (Cell start : alive) {
            if (!seen.add(start)) continue;
            count++;
            for (waiting.add(start); !waiting.isEmpty(); )
                for (Cell near : waiting.poll().neighbours())
                    if (alive.contains(near) && seen.add(near)) waiting.add(near);
        }
        return count;
    }

    static long round(Random random) {
        Set<Cell> alive = new HashSet<>();
        while (alive.size() < 2500) alive.add(new Cell(random.nextInt(90), random.nextInt(90)));
        long sum = 0;
        for (int i = 0; i < 250; i++) sum += islands(alive = step(alive));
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
