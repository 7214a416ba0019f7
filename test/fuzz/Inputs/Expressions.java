import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.classfile.instruction.*;
import java.lang.constant.*;
import java.lang.invoke.MethodType;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.Predicate;
import support.*;

/** Writes random expressions into one method. Most of them succeed when they run, and every kind of trap can occur. */
class Expressions {
    enum Role {
        PLAIN,
        COUNTER,  // Of a loop that must end: only read.
        CONFINED, // Holds a new object, and is seldom used in a way that lets it escape.
    }

    record Variable(int slot, Class<?> type, Role role) {}

    private static final Long[] EDGES = {0L, 1L, -1L, 2L, 31L, 32L, 33L, 63L, 64L, 127L, 128L, 255L, 256L, 65535L, -32768L,
        (long) Integer.MAX_VALUE, (long) Integer.MIN_VALUE, Integer.MAX_VALUE - 2L, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};
    private static final Double[] REALS = {0.0, -0.0, 1.0, -1.5, 0.1, 2.5, 3e9, -1e19, 1e-42, Double.NaN, Double.POSITIVE_INFINITY};
    static final String[] CONDITIONS = {"EQ", "NE", "LT", "GE", "GT", "LE"};

    final Generator program;
    final Choices choose;
    final CodeBuilder code;
    final List<Variable> variables = new ArrayList<>();
    int budget;       // How many times the code here may still be multiplied, by loops and calls.
    boolean isKernel; // In a loop that should be simple enough to version and vectorise.

    Expressions(Generator program, CodeBuilder code, int budget) {
        this.program = program;
        this.choose = program.choose;
        this.code = code;
        this.budget = budget;
    }

    static ClassDesc describe(Class<?> type) { return type.describeConstable().orElseThrow(); }
    static MethodTypeDesc describe(MethodType type) { return type.describeConstable().orElseThrow(); }
    static TypeKind kind(Class<?> type) { return TypeKind.from(describe(type)); }

    void load(Variable variable) { code.loadLocal(kind(variable.type), variable.slot); }
    void store(Variable variable) { code.storeLocal(kind(variable.type), variable.slot); }
    void duplicate(Class<?> type) { code.with(StackInstruction.of(kind(type).slotSize() == 2 ? Opcode.DUP2 : Opcode.DUP)); }
    void operate(Class<?> type, String operation) { code.with(OperatorInstruction.of(Opcode.valueOf(kind(type).name().charAt(0) + operation))); }

    Class<?> anyReference() { return choose.among(choose.percent(40) ? Catalogue.ARRAYS : Catalogue.OBJECTS); }
    Class<?> anyType() { return choose.percent(60) ? choose.among(Catalogue.NUMBERS) : anyReference(); }

    /** Prefers those of the innermost scopes. */
    Optional<Variable> variable(Predicate<Variable> fits) {
        List<Variable> inner = variables.subList(Math.max(0, variables.size() - 3), variables.size());
        return choose.percent(40) ? choose.among(inner, fits).or(() -> choose.among(variables, fits)) : choose.among(variables, fits);
    }

    void value(Class<?> type, int depth) {
        choose.part(() -> {
            if (depth <= 0 || choose.percent(15)) leaf(type);
            else if (choose.percent(type.isPrimitive() ? 45 : 60)) general(type, depth - 1);
            else if (type.isPrimitive()) number(type, depth - 1);
            else reference(type, depth - 1);
        }, () -> constant(type));
    }

    void leaf(Class<?> type) {
        boolean mayEscape = choose.percent(8);
        Optional<Variable> found = variable(v -> type.isAssignableFrom(v.type) && (mayEscape || v.role != Role.CONFINED));
        if (found.isPresent() && choose.percent(type.isPrimitive() ? 72 : 97)) load(found.get());
        else if (type.isPrimitive() || choose.percent(10)) constant(type);
        else fresh(type, 0);
    }

    void constant(Class<?> type) {
        long whole = choose.percent(55) ? choose.between(-3, 9) : choose.percent(75) ? choose.oneOf(EDGES) : choose.seed();
        double real = choose.percent(50) ? whole : choose.oneOf(REALS);
        switch (kind(type)) {
            case INT -> code.loadConstant((int) whole);
            case LONG -> code.loadConstant(whole);
            case FLOAT -> code.loadConstant((float) real);
            case DOUBLE -> code.loadConstant(real);
            default -> code.aconst_null();
        }
    }

    /** What any type can come from. */
    private void general(Class<?> type, int depth) {
        switch (choose.below(isKernel ? 8 : 13)) {
            case 0 -> either(type, depth);
            case 1, 2 -> choose.among(Catalogue.FIELDS, field -> Catalogue.gives(field.getType(), type)).ifPresentOrElse(field -> {
                receiver(Node.class, depth);
                code.getfield(describe(Node.class), field.getName(), describe(field.getType()));
            }, () -> leaf(type));
            case 3, 4, 5 -> {
                Optional<Class<?>> array = arrayOf(element -> Catalogue.gives(element, type));
                array.ifPresentOrElse(found -> element(found, depth).arrayLoad(kind(found.componentType())), () -> leaf(type));
            }
            case 6 -> choose.among(program.statics, field -> type.isAssignableFrom(field.type()))
                .ifPresentOrElse(field -> field.access(code, Opcode.GETSTATIC), () -> leaf(type));
            case 7 -> variable(v -> v.type == type && v.role == Role.PLAIN).ifPresentOrElse(target -> {
                value(type, depth);
                duplicate(type);
                store(target);
            }, () -> leaf(type));
            case 8, 9 -> choose.among(program.routines, routine -> routine.budget() < budget && routine.type().returnType() == type)
                .ifPresentOrElse(routine -> call(routine, depth), () -> leaf(type));
            default -> choose.among(Catalogue.METHODS, method -> Catalogue.gives(method.getReturnType(), type) && mayCall(method))
                .ifPresentOrElse(method -> call(method, depth), () -> leaf(type));
        }
    }

    private void either(Class<?> type, int depth) {
        Label otherwise = code.newLabel(), done = code.newLabel();
        branch(otherwise, depth);
        value(type, depth);
        code.goto_(done).labelBinding(otherwise);
        value(type, depth);
        code.labelBinding(done);
    }

    private void number(Class<?> type, int depth) {
        boolean isWhole = type == int.class || type == long.class;
        switch (choose.below(type == int.class ? 14 : 10)) {
            case 0 -> {
                Class<?> from = choose.among(Catalogue.NUMBERS);
                value(from, depth);
                code.conversion(kind(from), from == type && type == int.class ? choose.oneOf(TypeKind.BYTE, TypeKind.CHAR, TypeKind.SHORT) : kind(type));
            }
            case 1 -> {
                value(type, depth);
                if (isWhole && choose.percent(75)) {
                    value(int.class, depth);
                    operate(type, choose.oneOf("SHL", "SHR", "USHR"));
                } else {
                    operate(type, "NEG");
                }
            }
            case 2 -> call(choose.among(Catalogue.ARITHMETIC, method -> method.getReturnType() == type).orElseThrow(), depth);
            case 10 -> {
                receiver(arrayOf(_ -> true).orElseThrow(), depth);
                code.arraylength();
            }
            case 11 -> order(choose.oneOf(long.class, float.class, double.class), depth);
            case 12 -> instanceTest(depth);
            case 13 -> {
                if (isKernel) leaf(type);
                else choose.among(program.lazies).use(code, choose);
            }
            default -> {
                value(type, depth);
                value(type, depth);
                if (kind(type).slotSize() == 1 && choose.percent(10)) code.swap();
                operate(type, isWhole && choose.percent(40) ? choose.oneOf("AND", "OR", "XOR")
                    : choose.percent(15) ? choose.oneOf("DIV", "REM") : choose.oneOf("ADD", "ADD", "SUB", "MUL"));
            }
        }
    }

    private void order(Class<?> type, int depth) {
        value(type, depth);
        value(type, depth);
        operate(type, type == long.class ? "CMP" : choose.oneOf("CMPL", "CMPG"));
    }

    private void instanceTest(int depth) {
        value(anyReference(), depth);
        code.instanceOf(describe(choose.among(Catalogue.TESTED)));
    }

    private void reference(Class<?> type, int depth) {
        if (choose.percent(75) && !isKernel) {
            fresh(type, depth);
        } else {
            value(choose.percent(70) ? type : Object.class, depth);
            code.checkcast(describe(choose.percent(70) ? type : choose.among(Catalogue.TESTED, type::isAssignableFrom).orElse(type)));
        }
    }

    /** A reference that is not null. */
    void fresh(Class<?> type, int depth) {
        if (type == Object.class) {
            fresh(choose.among(choose.percent(40) ? Catalogue.ARRAYS : Catalogue.OBJECTS, other -> other != type).orElseThrow(), depth);
        } else if (type.isArray()) {
            freshArray(type, depth);
        } else if (type == String.class) {
            code.loadConstant(choose.oneOf("", "leaf", "twelve letters", "\u03b1\u03b2\u03b3\u03b4\u03b5\u03b6\u03b7\u03b8"));
        } else if (type == Integer.class) {
            value(int.class, depth);
            code.invokestatic(CD_Integer, "valueOf", MethodTypeDesc.of(CD_Integer, CD_int));
        } else if (type == Op.class && choose.percent(70)) {
            lambda(choose.among(program.lambdas), depth);
        } else {
            Constructor<?> made = choose.among(Catalogue.CONSTRUCTORS, c -> type.isAssignableFrom(c.getDeclaringClass())).orElseThrow();
            code.new_(describe(made.getDeclaringClass())).dup();
            for (Class<?> parameter : made.getParameterTypes()) {
                if (parameter.isPrimitive() || depth > 0) value(parameter, depth);
                else variable(v -> parameter.isAssignableFrom(v.type)).ifPresentOrElse(this::load, code::aconst_null);
            }
            code.invokespecial(describe(made.getDeclaringClass()), INIT_NAME, describe(MethodType.methodType(void.class, made.getParameterTypes())));
        }
    }

    private void freshArray(Class<?> type, int depth) {
        if ((type == int[].class || type.isAssignableFrom(Node[].class)) && choose.percent(65)) {
            value(int.class, depth);
            Class<?> made = type == int[].class ? type : Node[].class;
            code.invokestatic(describe(Helpers.class), made == int[].class ? "ramp" : "nodes", MethodTypeDesc.of(describe(made), CD_int));
            return;
        }
        length(depth);
        if (type == int[][].class) {
            length(0);
            code.multianewarray(describe(type), 2);
        } else {
            newArray(type);
        }
    }

    void newArray(Class<?> type) {
        Class<?> element = type.componentType();
        if (element.isPrimitive()) code.newarray(kind(element));
        else code.anewarray(describe(choose.percent(85) ? element : choose.among(Catalogue.TESTED, element::isAssignableFrom).orElse(element)));
    }

    private void length(int depth) {
        if (choose.percent(50)) {
            code.loadConstant(choose.oneOf(8, 8, 9, 16, 33, Generator.LONGEST_ARRAY));
        } else {
            value(int.class, depth);
            if (choose.percent(90)) code.loadConstant(31).iand().loadConstant(8).iadd();
            else code.loadConstant(Generator.LONGEST_ARRAY).irem();
        }
    }

    private void lambda(Generator.Routine body, int depth) {
        MethodType captured = body.type().dropParameterTypes(body.type().parameterCount() - 1, body.type().parameterCount());
        for (Class<?> parameter : captured.parameterList()) {
            if (parameter.isPrimitive()) value(parameter, depth);
            else variable(v -> parameter.isAssignableFrom(v.type)).ifPresentOrElse(this::load, code::aconst_null);
        }
        MethodTypeDesc apply = MethodTypeDesc.of(CD_int, CD_int);
        code.invokedynamic(DynamicCallSiteDesc.of(
            ofCallsiteBootstrap(ClassDesc.of("java.lang.invoke.LambdaMetafactory"), "metafactory", CD_CallSite, CD_MethodType, CD_MethodHandle, CD_MethodType),
            "apply", describe(captured.changeReturnType(Op.class)), apply,
            MethodHandleDesc.ofMethod(DirectMethodHandleDesc.Kind.STATIC, program.self, body.name(), describe(body.type())), apply));
    }

    void receiver(Class<?> type, int depth) {
        Optional<Variable> found = variable(v -> type.isAssignableFrom(v.type));
        if (found.isPresent() && choose.percent(85)) load(found.get());
        else value(type, depth);
    }

    /** An array type, and mostly one that a variable has. */
    Optional<Class<?>> arrayOf(Predicate<Class<?>> fitsElement) {
        return variable(v -> v.type.isArray() && fitsElement.test(v.type.componentType())).<Class<?>>map(Variable::type)
            .or(() -> choose.among(Catalogue.ARRAYS, type -> fitsElement.test(type.componentType())));
    }

    /** Pushes an array and an index. */
    CodeBuilder element(Class<?> type, int depth) {
        Optional<Variable> confined = variable(v -> v.type == type && v.role == Role.CONFINED);
        if (confined.isPresent() && choose.percent(80)) {
            load(confined.get());
            return code.loadConstant(choose.below(choose.percent(95) ? 3 : 5));
        }
        receiver(type, depth);
        Optional<Variable> counter = variable(v -> v.role == Role.COUNTER && v.type == int.class);
        if (counter.isPresent() && choose.percent(isKernel ? 88 : 50)) {
            load(counter.get());
            if (choose.percent(65)) return code;
            if (choose.percent(60)) code.loadConstant(choose.between(-2, 2));
            else leaf(int.class);
            if (choose.percent(25)) code.swap();
            return choose.percent(50) ? code.iadd() : code.isub();
        }
        if (choose.percent(35)) return code.loadConstant(choose.between(choose.percent(95) ? 0 : -1, 7));
        value(int.class, depth);
        return choose.percent(85) ? code.loadConstant(7).iand() : code;
    }

    /** The body of a lambda calls no lambda, so nothing recurses. */
    boolean mayCall(Method method) { return budget > 1 || method.getDeclaringClass() != Op.class; }

    void call(Method method, int depth) {
        Class<?> owner = method.getDeclaringClass();
        boolean isStatic = Modifier.isStatic(method.getModifiers());
        if (!isStatic) receiver(owner, depth);
        for (Class<?> parameter : method.getParameterTypes()) {
            if (parameter == Node.class) receiver(parameter, depth);
            else value(parameter, depth);
        }
        code.invoke(isStatic ? Opcode.INVOKESTATIC : owner.isInterface() ? Opcode.INVOKEINTERFACE : Opcode.INVOKEVIRTUAL, describe(owner),
            method.getName(), describe(MethodType.methodType(method.getReturnType(), method.getParameterTypes())), owner.isInterface());
    }

    void call(Generator.Routine routine, int depth) {
        for (Class<?> parameter : routine.type().parameterList()) value(parameter, Math.min(depth, 1));
        code.invokestatic(program.self, routine.name(), describe(routine.type()));
    }

    /** Jumps if a random condition holds. */
    void branch(Label target, int depth) {
        String condition = choose.oneOf(CONDITIONS);
        switch (choose.below(9)) {
            case 0 -> order(choose.oneOf(long.class, float.class, double.class), depth);
            case 1 -> {
                instanceTest(depth);
                condition = choose.oneOf("EQ", "NE");
            }
            case 2 -> {
                value(anyReference(), depth);
                condition = choose.oneOf("NULL", "NONNULL");
            }
            case 3 -> {
                Class<?> type = anyReference();
                value(type, depth);
                value(choose.percent(70) ? type : Object.class, depth);
                condition = choose.oneOf("_ACMPEQ", "_ACMPNE");
            }
            case 4 -> {
                if (isKernel) value(int.class, depth);
                else call(choose.among(Catalogue.METHODS, method -> method.getReturnType() == boolean.class).orElseThrow(), depth);
                condition = choose.oneOf("EQ", "NE");
            }
            case 5 -> either(int.class, depth - 1);
            default -> {
                value(int.class, depth);
                value(int.class, depth);
                condition = "_ICMP" + condition;
            }
        }
        code.branch(Opcode.valueOf("IF" + condition), target);
    }
}
