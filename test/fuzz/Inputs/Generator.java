import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.invoke.MethodType;
import java.util.*;
import java.util.function.Consumer;
import support.*;

/** Makes the classes of one random program: its own, whose `run(int)` starts it, and two that are initialised on first use. */
final class Generator {
    static final int LONGEST_ARRAY = 40;

    /** A method calls only those with a lower budget. */
    record Routine(String name, MethodType type, int budget) {}

    record Static(ClassDesc owner, String name, Class<?> type) {
        void access(CodeBuilder code, Opcode opcode) { code.fieldAccess(opcode, owner, name, Expressions.describe(type)); }
    }

    record Lazy(ClassDesc self) {
        /** Pushes an int, by one of the ways to initialise the class. */
        void use(CodeBuilder code, Choices choose) {
            switch (choose.below(3)) {
                case 0 -> code.getstatic(self, "fixed", CD_int);
                case 1 -> code.invokestatic(self, "next", MethodTypeDesc.of(CD_int));
                default -> code.new_(self).dup().invokespecial(self, INIT_NAME, MTD_void).instanceOf(self);
            }
        }
    }

    final Choices choose;
    final ClassDesc self;
    final List<Routine> routines = new ArrayList<>(), lambdas = new ArrayList<>();
    final List<Static> statics = new ArrayList<>();
    final List<Lazy> lazies = new ArrayList<>();
    final Map<String, byte[]> classes = new TreeMap<>();

    Generator(String name, long seed, Set<Long> dropped) {
        choose = new Choices(seed, dropped);
        self = ClassDesc.of(name);
        for (int i = 0; i < 2; i++) lazies.add(new Lazy(self.nested("Lazy" + i)));
        for (int i = 0; i < 4; i++) statics.add(new Static(self, "s" + i, i < 2 ? int.class : type()));
        for (Lazy lazy : lazies) statics.add(new Static(lazy.self, "value", int.class));
        lambdas.add(new Routine("lambda", MethodType.methodType(int.class, type(), int.class), 1));
        for (int budget : new int[] {1, LONGEST_ARRAY, LONGEST_ARRAY * 12}) {
            List<Class<?>> parameters = new ArrayList<>();
            for (int count = choose.percent(8) ? 24 : choose.between(1, 4); count > 0; count--) parameters.add(type());
            routines.add(new Routine("m" + budget, MethodType.methodType(choose.percent(10) ? void.class : type(), parameters), budget));
        }
        for (Lazy lazy : lazies) define(lazy.self, builder -> defineLazy(builder, lazy));
        define(self, this::defineMain);
    }

    private Class<?> type() {
        return choose.among(choose.percent(55) ? Catalogue.NUMBERS : choose.percent(40) ? Catalogue.ARRAYS : Catalogue.OBJECTS);
    }

    private void define(ClassDesc name, Consumer<ClassBuilder> members) { classes.put(name.displayName(), ClassFile.of().build(name, members)); }

    private void defineMain(ClassBuilder builder) {
        for (Static field : statics)
            if (field.owner == self) builder.withField(field.name, Expressions.describe(field.type), ACC_STATIC | (choose.percent(10) ? ACC_VOLATILE : 0));
        defineRoutine(builder, lambdas.getFirst(), 0, 1, 0);
        defineRoutine(builder, routines.get(0), 0, choose.between(0, 2), 1);
        defineRoutine(builder, routines.get(1), choose.below(3), choose.between(1, 2), choose.between(1, 2));
        defineRoutine(builder, routines.get(2), choose.between(2, 4), 2, 2);
        defineRoutine(builder, new Routine("run", MethodType.methodType(void.class, int.class), LONGEST_ARRAY * LONGEST_ARRAY * 2), choose.between(4, 7), 4, 3);
    }

    private void defineRoutine(ClassBuilder builder, Routine routine, int localCount, int statementCount, int depth) {
        long seed = choose.seed();
        builder.withMethodBody(routine.name, Expressions.describe(routine.type), ACC_STATIC | (choose.percent(10) ? ACC_SYNCHRONIZED : 0),
            code -> choose.seeded(seed, () -> new Statements(this, code, routine).body(localCount, statementCount, depth)));
    }

    /** Its initialiser may be one that the compiler can run, may be seen, may use the other class, and may fail. */
    private void defineLazy(ClassBuilder builder, Lazy lazy) {
        ClassDesc owner = lazy.self, parent = lazy == lazies.getLast() && choose.percent(50) ? lazies.getFirst().self : CD_Object;
        builder.withSuperclass(parent).withField("value", CD_int, ACC_STATIC).withField("fixed", CD_int, ACC_STATIC | ACC_FINAL);
        builder.withMethodBody("next", MethodTypeDesc.of(CD_int), ACC_STATIC,
            code -> code.getstatic(owner, "value", CD_int).dup().iconst_1().iadd().putstatic(owner, "value", CD_int).ireturn());
        builder.withMethodBody(INIT_NAME, MTD_void, 0, code -> code.aload(0).invokespecial(parent, INIT_NAME, MTD_void)
            .getstatic(owner, "value", CD_int).iconst_2().imul().putstatic(owner, "value", CD_int).return_());
        builder.withMethodBody(CLASS_INIT_NAME, MTD_void, ACC_STATIC, code -> {
            code.loadConstant(choose.between(1, 9)).putstatic(owner, "value", CD_int);
            if (choose.percent(50)) code.loadConstant(choose.below(99)).invokestatic(Expressions.describe(Trace.class), "mix", MethodTypeDesc.of(CD_void, CD_int));
            if (choose.percent(40)) code.iconst_5().putstatic(self, "s0", CD_int);
            if (choose.percent(40)) choose.among(lazies).use(code, choose);
            else code.loadConstant(choose.below(99));
            if (choose.percent(8)) code.iconst_0().idiv();
            code.putstatic(owner, "fixed", CD_int).return_();
        });
    }

    static String programName(int index) { return "Program" + index; }

    /** The class `Main`, which runs this many programs. */
    static byte[] mainClass(int count) {
        ClassDesc main = ClassDesc.of("Main"), batch = Expressions.describe(Batch.class);
        MethodTypeDesc takesArguments = MethodTypeDesc.of(CD_void, CD_String.arrayType());
        return ClassFile.of().build(main, builder -> builder.withSuperclass(batch)
            .withMethodBody(INIT_NAME, MTD_void, 0, code -> code.aload(0).invokespecial(batch, INIT_NAME, MTD_void).return_())
            .withMethodBody("main", takesArguments, ACC_PUBLIC | ACC_STATIC, code ->
                code.new_(main).dup().invokespecial(main, INIT_NAME, MTD_void).aload(0).invokevirtual(main, "runAll", takesArguments).return_())
            .withMethodBody("run", MethodTypeDesc.of(CD_void, CD_int, CD_int), ACC_PROTECTED, code -> {
                for (int i = 0; i < count; i++) {
                    ClassDesc program = ClassDesc.of(programName(i));
                    code.iload(1).loadConstant(i).ifThen(Opcode.IF_ICMPEQ, then -> then.iload(2).invokestatic(program, "run", MethodTypeDesc.of(CD_void, CD_int)));
                }
                code.return_();
            }));
    }
}
