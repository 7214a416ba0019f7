// Backtracking with bit sets and recursion: fills sudoku grids.
import java.util.*;

public class Puzzles {
    private final int[] cells = new int[81], rows = new int[9], columns = new int[9], boxes = new int[9];
    private long steps;

    static int box(int cell) { return cell / 27 * 3 + cell % 9 / 3; }

    int choices(int cell) { return ~(rows[cell / 9] | columns[cell % 9] | boxes[box(cell)]) & 0x1FF; }

    void toggle(int cell, int bit) {
        cells[cell] ^= bit;
        rows[cell / 9] ^= bit;
        columns[cell % 9] ^= bit;
        boxes[box(cell)] ^= bit;
    }

    boolean solve() {
        int best = -1;
        for (int cell = 0; cell < 81; cell++)
            if (cells[cell] == 0 && (best < 0 || Integer.bitCount(choices(cell)) < Integer.bitCount(choices(best)))) best = cell;
        if (best < 0 || ++steps > 3000) return true;
        for (int left = choices(best); left != 0; left &= left - 1) {
            toggle(best, Integer.lowestOneBit(left));
            if (solve()) return true;
            toggle(best, Integer.lowestOneBit(left));
        }
        return false;
    }

    static long round(Random random) {
        long sum = 0;
        for (int i = 0; i < 3000; i++) {
            Puzzles puzzle = new Puzzles();
            for (int clue = 0; clue < 22; clue++) {
                int cell = random.nextInt(81);
                if (puzzle.cells[cell] == 0) puzzle.toggle(cell, puzzle.choices(cell) & 1 << random.nextInt(9));
            }
            sum += puzzle.solve() ? puzzle.steps : 0;
        }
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
