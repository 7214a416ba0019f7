// A switch in a loop: an interpreter of a small stack language.
import java.util.*;

public class StackMachine {
    enum Op { PUSH, LOAD, STORE, ADD, MULTIPLY, XOR, SHIFT, JUMP_IF_LESS, STOP }

    record Instruction(Op op, int operand) {}

    private final long[] stack = new long[16], variables = new long[4];
    private int depth;

    void push(long value) { stack[depth++] = value; }

    long pop() { return stack[--depth]; }

    long run(Instruction[] code) {
        for (int pc = 0; ; ) {
            Instruction next = code[pc++];
            switch (next.op()) {
                case PUSH -> push(next.operand());
                case LOAD -> push(variables[next.operand()]);
                case STORE -> variables[next.operand()] = pop();
                case ADD -> push(pop() + pop());
                case MULTIPLY -> push(pop() * pop());
                case XOR -> push(pop() ^ pop());
                case SHIFT -> push(pop() >>> next.operand());
                case JUMP_IF_LESS -> pc = pop() > pop() ? next.operand() : pc;
                case STOP -> { return variables[1]; }
            }
        }
    }

    static long round(Random random) {
        String source = "LOAD 1,PUSH " + (2 * random.nextInt(999) + 1) + ",MULTIPLY 0,LOAD 0,XOR 0,LOAD 1,SHIFT 7,ADD 0,STORE 1,"
                + "LOAD 0,PUSH 1,ADD 0,STORE 0,LOAD 0,PUSH 3000000,JUMP_IF_LESS 0,STOP 0";
        return new StackMachine().run(Arrays.stream(source.split(",")).map(text -> text.split(" "))
                .map(words -> new Instruction(Op.valueOf(words[0]), Integer.parseInt(words[1]))).toArray(Instruction[]::new));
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
