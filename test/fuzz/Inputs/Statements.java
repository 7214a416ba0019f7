import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.*;
import java.lang.reflect.Field;
import java.util.*;
import java.util.function.Consumer;
import java.util.stream.*;
import support.*;

/** Writes random statements into one method. Every loop ends, and scopes reuse their slots for other types. */
final class Statements extends Expressions {
    private static final ClassDesc TRACE = describe(Trace.class);
    private static final int GUARDED_TRIPS = 12;

    private final Class<?> result;
    private List<Label> exits = new ArrayList<>(); // Where `break` and `continue` may go.
    private boolean mayReturn = true;
    private int slots, line;

    Statements(Generator program, CodeBuilder code, Generator.Routine routine) {
        super(program, code, routine.budget());
        result = routine.type().returnType();
        for (Class<?> type : routine.type().parameterList()) variables.add(declare(type, Role.PLAIN));
    }

    void body(int localCount, int statementCount, int depth) {
        for (int i = 0; i < localCount; i++) {
            Class<?> type = i == 0 ? int[].class : i == 1 ? Node.class : anyType();
            if (type.isPrimitive()) value(type, 1);
            else fresh(type, 0);
            variables.add(declare(type, Role.PLAIN));
            store(variables.getLast());
        }
        for (int i = 0; i < statementCount; i++) {
            if (depth > 1 && choose.percent(75)) choose.part(() -> attempt(() -> statement(depth), List.of(Throwable.class), 0), () -> {});
            else statement(depth);
        }
        for (Variable variable : variables)
            if (depth > 1 && choose.percent(85)) choose.part(() -> { load(variable); mix(variable.type()); }, () -> {});
        leave();
    }

    private Variable declare(Class<?> type, Role role) {
        slots += kind(type).slotSize();
        return new Variable(slots - kind(type).slotSize(), type, role);
    }

    /** Pops a value into a variable that lasts for the scope. Only one with a role is open to random code. */
    private void let(Class<?> type, Role role, Consumer<Variable> scope) {
        Variable variable = declare(type, role);
        store(variable);
        if (role != null) variables.add(variable);
        scope.accept(variable);
        variables.remove(variable);
        slots = variable.slot();
    }

    private void mix(Class<?> type) { code.invokestatic(TRACE, "mix", MethodTypeDesc.of(CD_void, kind(Catalogue.widened(type)).upperBound())); }

    private void block(int depth) {
        for (int count = choose.between(1, 3); count > 0; count--) statement(depth);
    }

    private void statement(int depth) {
        choose.part(() -> {
            code.lineNumber(++line);
            if (depth <= 0 || choose.percent(25)) simple();
            else compound(depth - 1);
        }, () -> {});
    }

    private void simple() {
        switch (choose.below(isKernel ? 11 : 15)) {
            case 0, 1, 2 -> variable(v -> v.role() == Role.PLAIN).ifPresent(this::assign);
            case 3, 4, 5, 6 -> {
                Class<?> array = arrayOf(_ -> true).orElseThrow();
                element(array, 1);
                value(Catalogue.widened(array.componentType()), 2);
                code.arrayStore(kind(array.componentType()));
            }
            case 7, 8 -> storeField(choose.percent(40) ? choose.among(Catalogue.FIELDS, f -> f.getType() == int.class).orElseThrow() : choose.among(Catalogue.FIELDS));
            case 9 -> {
                Generator.Static field = choose.among(program.statics);
                value(field.type(), 2);
                field.access(code, Opcode.PUTSTATIC);
            }
            case 10, 11, 12 -> {
                Class<?> type = isKernel ? int.class : anyType();
                value(type, 3);
                mix(type);
            }
            case 13 -> choose.among(program.routines, routine -> routine.budget() < budget).ifPresent(routine -> {
                call(routine, 1);
                if (routine.type().returnType() != void.class) mix(routine.type().returnType());
            });
            default -> call(choose.among(Catalogue.METHODS, method -> method.getReturnType() == void.class).orElseThrow(), 1);
        }
    }

    private void assign(Variable target) {
        if (target.type() == int.class && choose.percent(20)) {
            code.iinc(target.slot(), choose.oneOf(1, -1, 2, 300));
            return;
        }
        boolean accumulates = target.type().isPrimitive() && choose.percent(50);
        if (accumulates) load(target);
        value(target.type(), 2);
        if (accumulates) operate(target.type(), "ADD");
        store(target);
    }

    private void storeField(Field field) {
        receiver(Node.class, 1);
        boolean accumulates = field.getType() == int.class && choose.percent(50);
        if (accumulates) code.dup().getfield(describe(Node.class), field.getName(), CD_int);
        value(Catalogue.widened(field.getType()), 2);
        if (accumulates) code.iadd();
        code.putfield(describe(Node.class), field.getName(), describe(field.getType()));
    }

    private void compound(int depth) {
        switch (choose.below(18)) {
            case 0, 1 -> conditional(depth);
            case 2 -> dispatch(Stream.generate(code::newLabel).limit(choose.between(2, 4)).toList(), depth);
            case 3, 4, 5, 6, 7 -> repeat(Generator.LONGEST_ARRAY, () -> countedLoop(depth), depth);
            case 8, 9 -> repeat(GUARDED_TRIPS, () -> guardedLoop(depth), depth);
            case 10 -> repeat(GUARDED_TRIPS, () -> tangle(depth), depth);
            case 11 -> attempt(() -> block(depth), Stream.<Class<?>>generate(() -> choose.among(Catalogue.CAUGHT)).limit(choose.between(1, 2)).toList(), depth);
            case 12 -> {
                long seed = choose.seed();
                withCleanUp(depth, () -> choose.seeded(seed, () -> statement(0)));
            }
            case 13 -> {
                receiver(Node.class, 1);
                code.dup().monitorenter();
                let(Object.class, null, lock -> withCleanUp(depth, () -> { load(lock); code.monitorexit(); }));
            }
            case 14, 15 -> confine(depth);
            default -> jump();
        }
    }

    private void conditional(int depth) {
        Label otherwise = code.newLabel(), done = code.newLabel();
        do branch(otherwise, 1); while (choose.percent(25));
        block(depth);
        code.goto_(done).labelBinding(otherwise);
        if (choose.percent(50)) block(depth);
        code.labelBinding(done);
    }

    private void switchTo(List<Label> targets) {
        value(int.class, 1);
        int low = choose.oneOf(0, 0, -2, Integer.MAX_VALUE - 4), spacing = low > 0 ? 1 : choose.oneOf(1, 1, 3);
        if (low <= 0) code.loadConstant(7).irem();
        List<SwitchCase> cases = IntStream.range(0, choose.between(1, 4)).mapToObj(i -> SwitchCase.of(low + i * spacing, choose.among(targets))).toList();
        if (choose.percent(50)) code.tableswitch(targets.getLast(), cases);
        else code.lookupswitch(targets.getLast(), cases);
    }

    private void dispatch(List<Label> targets, int depth) {
        Label done = code.newLabel();
        switchTo(targets);
        for (Label target : targets) {
            code.labelBinding(target);
            statement(depth);
            if (choose.percent(65)) code.goto_(done);
        }
        code.labelBinding(done);
    }

    private void jump() {
        Label skip = code.newLabel();
        branch(skip, 1);
        branch(skip, 0);
        if (!exits.isEmpty() && choose.percent(70)) {
            code.goto_(choose.among(exits));
        } else if (mayReturn && choose.percent(40)) {
            leave();
        } else {
            code.new_(describe(Fault.class)).dup();
            leaf(int.class);
            code.invokespecial(describe(Fault.class), INIT_NAME, MethodTypeDesc.of(CD_void, CD_int)).athrow();
        }
        code.labelBinding(skip);
    }

    private void leave() {
        if (result != void.class) value(result, 2);
        code.return_(kind(result));
    }

    private void confine(int depth) {
        Class<?> type = choose.percent(55) ? choose.among(Catalogue.OBJECTS) : choose.among(Catalogue.ARRAYS);
        if (type.isArray()) {
            code.loadConstant(choose.between(3, 4));
            newArray(type);
        } else {
            fresh(type, 1);
        }
        let(type, Role.CONFINED, variable -> {
            block(depth);
            block(0);
            if (type == Node.class) {
                load(variable);
                code.getfield(describe(type), choose.oneOf("count", "total"), CD_int);
                mix(int.class);
            } else if (type.isArray()) {
                element(type, 0).arrayLoad(kind(type.componentType()));
                mix(type.componentType());
            }
        });
    }

    private void caught() { code.invokestatic(TRACE, "caught", MethodTypeDesc.of(CD_void, CD_Throwable)); }

    private void attempt(Runnable body, List<Class<?>> types, int depth) {
        Label start = code.newBoundLabel(), done = code.newLabel();
        code.nop();
        body.run();
        Label end = code.newBoundLabel();
        for (Class<?> type : types) {
            code.goto_(done).exceptionCatch(start, end, code.newBoundLabel(), describe(type));
            if (choose.percent(75)) caught();
            else code.pop();
            if (choose.percent(30)) statement(depth);
        }
        code.labelBinding(done);
    }

    private void withCleanUp(int depth, Runnable cleanUp) {
        List<Label> outerExits = exits;
        boolean outerMayReturn = mayReturn;
        exits = new ArrayList<>();
        mayReturn = false;
        Label start = code.newBoundLabel(), done = code.newLabel();
        code.nop();
        block(depth);
        Label end = code.newBoundLabel();
        cleanUp.run();
        code.goto_(done).exceptionCatchAll(start, end, code.newBoundLabel());
        let(Throwable.class, null, exception -> {
            cleanUp.run();
            load(exception);
        });
        code.athrow().labelBinding(done);
        exits = outerExits;
        mayReturn = outerMayReturn;
    }

    private void repeat(int trips, Runnable loop, int depth) {
        if (budget < trips) {
            block(depth);
            return;
        }
        int outerBudget = budget;
        boolean outerIsKernel = isKernel;
        budget /= trips;
        isKernel |= choose.percent(55);
        loop.run();
        budget = outerBudget;
        isKernel = outerIsKernel;
    }

    /** The test jumps to its label if the loop is over. It stands before the body, after it, or after it with a jump to it. */
    private void loop(Consumer<Label> test, Consumer<Label> step, int depth) {
        Label top = code.newLabel(), next = code.newLabel(), check = code.newLabel(), done = code.newLabel();
        int form = choose.below(5);
        if (form == 0) code.goto_(check);
        code.labelBinding(top);
        if (form > 1) test.accept(done);
        exits.addAll(List.of(next, done));
        block(isKernel && choose.percent(65) ? 0 : depth);
        exits.removeAll(List.of(next, done));
        code.labelBinding(next);
        step.accept(done);
        code.labelBinding(check);
        if (form <= 1) test.accept(done);
        code.goto_(top).labelBinding(done);
    }

    private void exitUnless(Variable counter, String condition, Runnable limit, Label done) {
        int index = List.of(CONDITIONS).indexOf(condition) ^ 1;
        boolean isSwapped = choose.percent(25);
        if (!isSwapped) load(counter);
        limit.run();
        if (isSwapped) load(counter);
        if (counter.type() == long.class) code.lcmp();
        code.branch(Opcode.valueOf((counter.type() == long.class ? "IF" : "IF_ICMP") + CONDITIONS[isSwapped && index > 1 ? index ^ 6 : index]), done);
    }

    private void advance(Variable counter, int step) {
        if (counter.type() == int.class && step == (short) step && choose.percent(70)) {
            code.iinc(counter.slot(), step);
            return;
        }
        boolean subtracts = choose.percent(50);
        load(counter);
        code.loadConstant(subtracts ? -step : step).conversion(TypeKind.INT, kind(counter.type()));
        operate(counter.type(), subtracts ? "SUB" : "ADD");
        store(counter);
    }

    /** Between about 0 and about an array's length, so that its indices are in bounds or only just out of them. */
    private void countedLoop(int depth) {
        Optional<Variable> array = variable(v -> v.type().isArray() && v.role() == Role.PLAIN).filter(_ -> choose.percent(75));
        int margin = choose.oneOf(0, 0, 0, 1, 1, 2), low = choose.oneOf(0, 0, 0, 1, 2, -1), step = choose.oneOf(1, 1, 1, 2, 3);
        Runnable high = () -> {
            array.ifPresentOrElse(v -> { load(v); code.arraylength(); }, () -> { leaf(int.class); code.loadConstant(15).iand(); });
            if (margin != 0) code.loadConstant(margin).isub();
        };
        boolean goesUp = choose.percent(65);
        String condition = goesUp ? choose.oneOf("LT", "LT", "LE") : choose.oneOf("GE", "GE", "GT");
        Runnable limit = goesUp ? high : () -> code.loadConstant(low);
        if (goesUp) code.loadConstant(low);
        else high.run();
        let(int.class, Role.COUNTER, counter ->
            loop(done -> exitUnless(counter, condition, limit, done), _ -> advance(counter, goesUp ? step : -step), depth));
    }

    /** Any start, limit, step and condition. The counter may wrap or be assigned, so a second one ends the loop. */
    private void guardedLoop(int depth) {
        Class<?> type = choose.percent(80) ? int.class : long.class;
        int step = choose.oneOf(1, 1, -1, -1, 2, -3, 5, 1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE);
        String condition = choose.percent(25) ? choose.oneOf(CONDITIONS) : step > 0 ? choose.oneOf("LT", "LE") : choose.oneOf("GT", "GE");
        boolean nearEdge = type == int.class && choose.percent(35);
        Runnable bound = () -> {
            if (nearEdge) code.loadConstant(step > 0 ? Integer.MAX_VALUE - choose.below(6) : Integer.MIN_VALUE + choose.below(6));
            else value(type, 1);
        };
        withFuel(burn -> {
            bound.run();
            let(type, null, limit -> {
                bound.run();
                let(type, choose.percent(85) ? Role.COUNTER : Role.PLAIN, counter -> loop(
                    done -> exitUnless(counter, condition, () -> load(limit), done),
                    done -> { burn.accept(done); advance(counter, step); }, depth));
            });
        });
    }

    /** Gives the scope code that jumps to a label once it has run often enough. */
    private void withFuel(Consumer<Consumer<Label>> scope) {
        code.loadConstant(GUARDED_TRIPS);
        let(int.class, null, fuel -> scope.accept(done -> code.iinc(fuel.slot(), -1).iload(fuel.slot()).ifle(done)));
    }

    /**
     * Blocks that jump to each other at random, which makes irreducible loops. Their handlers overlap without nesting,
     * cover themselves, lie before what they cover, and are also reached by plain jumps.
     */
    private void tangle(int depth) {
        withFuel(burn -> {
            int count = choose.between(2, 4);
            List<Label> blocks = Stream.generate(code::newLabel).limit(count + 1).toList();
            List<Label> handlers = Stream.generate(code::newLabel).limit(count).toList();
            switchTo(blocks.subList(0, count).reversed());
            for (int i = 0; i < count; i++) {
                code.labelBinding(handlers.get(i)).pop().labelBinding(blocks.get(i));
                burn.accept(blocks.getLast());
                statement(depth);
                if (choose.percent(70)) branch(choose.among(blocks), 1);
                if (choose.percent(25)) code.aconst_null().goto_(choose.among(handlers));
                else if (choose.percent(20)) code.aconst_null().athrow();
                else code.goto_(choose.among(blocks));
            }
            code.labelBinding(blocks.getLast());
            for (int left = choose.below(4); left > 0; left--) {
                int first = choose.below(count);
                code.exceptionCatch(choose.oneOf(blocks, handlers).get(first), blocks.get(choose.between(first + 1, count)),
                    choose.among(handlers), describe(choose.among(Catalogue.CAUGHT)));
            }
        });
    }
}
