// Seeded random bytecode that mixes loads, stores, shuffles, branches and allocation on a deep operand stack, which
// javac never does. Operands that the interpreter leaves pending must survive stores and collections.
// also: -XX:CollectEvery=2003
import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.invoke.MethodHandles;
import java.util.*;

import static java.lang.classfile.TypeKind.*;
import static java.lang.constant.ConstantDescs.*;

public class RandomCode {
    static final ClassDesc SELF = ClassDesc.of("RandomCode");
    static final TypeKind[] KINDS = {INT, LONG, FLOAT, DOUBLE, REFERENCE};
    static final String[] ARITHMETIC = {"ADD", "SUB", "MUL", "AND", "OR", "XOR"};
    static final int VARIABLES = 8;
    static long hash;

    static void mix(int value) { hash = hash * 31 + value; }
    static void mix(long value) { hash = hash * 37 + value; }
    static void mix(float value) { mix(Float.floatToIntBits(value)); }
    static void mix(double value) { mix(Double.doubleToLongBits(value)); }
    static void mix(Object value) { mix(value == null ? -1 : ((int[]) value).length); }

    final Random random;
    final CodeBuilder code;
    final List<TypeKind> stack = new ArrayList<>();
    final TypeKind[] variables = new TypeKind[VARIABLES + 1];

    RandomCode(int seed, CodeBuilder code) {
        this.random = new Random(seed);
        this.code = code;
    }

    void push(TypeKind kind) {
        switch (kind) {
            case INT -> code.loadConstant(random.nextInt() >> random.nextInt(32));
            case LONG -> code.loadConstant(random.nextLong() >> random.nextInt(64));
            case FLOAT -> code.loadConstant((float) random.nextGaussian() * 3e9f);
            case DOUBLE -> code.loadConstant(random.nextGaussian() * 1e19);
            default -> code.loadConstant(random.nextInt(20)).newarray(INT);
        }
        stack.add(kind);
    }

    void consume() {
        TypeKind kind = stack.removeLast();
        code.invokestatic(SELF, "mix", MethodTypeDesc.of(CD_void, kind.upperBound()));
    }

    void store(int at) {
        TypeKind kind = stack.removeLast();
        code.storeLocal(kind, at);
        if (at > 0 && variables[at - 1] != null && variables[at - 1].slotSize() == 2) variables[at - 1] = null;
        if (kind.slotSize() == 2) variables[at + 1] = null;
        variables[at] = kind;
    }

    void load(int at) {
        if (variables[at] == null) return;
        code.loadLocal(variables[at], at);
        stack.add(variables[at]);
        if (variables[at] == INT && random.nextBoolean()) code.iinc(at, random.nextInt(600) - 300);
    }

    // The index at which the top `slots` slots start, or -1 if that splits a value.
    int boundary(int slots) {
        int index = stack.size();
        while (slots > 0 && index > 0) slots -= stack.get(--index).slotSize();
        return slots == 0 ? index : -1;
    }

    void shuffle() {
        int moved = 1 + random.nextInt(2), passed = random.nextInt(3);
        int from = boundary(moved), to = boundary(moved + passed);
        if (from < 0 || to < 0) return;
        stack.addAll(to, List.copyOf(stack.subList(from, stack.size())));
        String name = (moved == 1 ? "DUP" : "DUP2") + (passed == 0 ? "" : "_X" + passed);
        if (name.equals("DUP_X1") && random.nextBoolean()) {
            name = "SWAP";
            stack.removeLast();
        }
        code.with(java.lang.classfile.instruction.StackInstruction.of(Opcode.valueOf(name)));
    }

    void compute() {
        TypeKind kind = stack.getLast();
        if (kind == REFERENCE) return;
        if (stack.size() < 2 || stack.get(stack.size() - 2) != kind) push(kind);
        String operation = ARITHMETIC[random.nextInt(kind == INT || kind == LONG ? 6 : 3)];
        code.with(java.lang.classfile.instruction.OperatorInstruction.of(Opcode.valueOf(kind.name().charAt(0) + operation)));
        stack.removeLast();
    }

    void convert() {
        TypeKind from = stack.getLast(), to = KINDS[random.nextInt(4)];
        if (from == REFERENCE) return;
        code.conversion(from, to);
        stack.set(stack.size() - 1, to);
    }

    void branch() {
        TypeKind kind = stack.getLast();
        if (kind != INT && kind != LONG) return;
        push(kind);
        Label skip = code.newLabel();
        String condition = List.of("EQ", "NE", "LT", "GE", "GT", "LE").get(random.nextInt(6));
        if (kind == LONG) code.lcmp();
        code.branch(Opcode.valueOf((kind == LONG ? "IF" : "IF_ICMP") + condition), skip);
        stack.removeLast();
        stack.removeLast();
        push(REFERENCE);
        consume();
        code.labelBinding(skip);
    }

    void generate() {
        for (int step = 0; step < 250; step++) {
            switch (stack.isEmpty() ? 0 : stack.size() > 40 ? 9 : random.nextInt(10)) {
                case 0 -> push(KINDS[random.nextInt(5)]);
                case 1, 2 -> load(random.nextInt(VARIABLES));
                case 3, 4 -> store(random.nextInt(VARIABLES));
                case 5 -> shuffle();
                case 6 -> compute();
                case 7 -> convert();
                case 8 -> { branch(); shuffle(); }
                default -> consume();
            }
        }
        while (!stack.isEmpty()) consume();
        code.return_();
    }

    public static void main(String[] args) throws Throwable {
        int count = 24;
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Generated"), builder -> {
            for (int i = 0; i < count; i++) {
                int seed = i;
                builder.withMethodBody("run" + i, MTD_void, ClassFile.ACC_STATIC, code -> new RandomCode(seed, code).generate());
            }
        });
        Class<?> generated = MethodHandles.lookup().defineClass(bytes);
        for (int i = 0; i < count; i++) {
            var method = generated.getDeclaredMethod("run" + i);
            for (int round = 0; round < 60; round++) method.invoke(null);
            System.out.println(i + " " + hash);
        }
    }
}
