import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.*;
import java.nio.file.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.IntStream;

/**
 * Writes one class for each shape of huge method, and `Main`, which prints their results.
 *
 * <pre>Large FOLDER BYTES [SHAPE...]</pre>
 *
 * Each method is `static int run(int x, int[] array)`, with about this many bytes of code, and sums into local 2.
 */
public final class Large {
    private static final MethodTypeDesc RUN = MethodTypeDesc.of(CD_int, CD_int, CD_int.arrayType());
    private static final ClassDesc MAIN = ClassDesc.of("Main"), BUILDER = ClassDesc.of("java.lang.StringBuilder");
    private static final ClassDesc[] CAUGHT = {ClassDesc.of("java.lang.IllegalStateException"), ClassDesc.of("java.lang.IndexOutOfBoundsException")};

    record Shape(String name, int bytesEach, ObjIntConsumer<CodeBuilder> write) {
        static Shape repeating(String name, int bytesEach, ObjIntConsumer<CodeBuilder> writeOne) {
            return new Shape(name, bytesEach, (code, count) -> IntStream.range(0, count).forEach(i -> writeOne.accept(code, i)));
        }
    }

    private static CodeBuilder add(CodeBuilder code) { return code.iload(2).iadd().istore(2); }
    private static CodeBuilder addElement(CodeBuilder code, int i) { return add(code.aload(1).bipush(i % 67).iaload()); }
    private static CodeBuilder call(CodeBuilder code) { return code.invokestatic(CD_Integer, "toString", MethodTypeDesc.of(CD_String, CD_int)); }

    private static final List<Shape> SHAPES = List.of(
        Shape.repeating("Branches", 10, (code, i) -> code.iload(0).sipush(i).ifThen(Opcode.IF_ICMPLT, then -> then.iinc(2, 1 + i % 100))),
        Shape.repeating("Returns", 11, (code, i) -> code.iload(0).sipush(i).ifThen(Opcode.IF_ICMPEQ, then -> then.sipush(-i).ireturn())),
        Shape.repeating("Predicates", 23, (code, i) -> code.iload(0).sipush(i).ifThenElse(Opcode.IF_ICMPLT, CodeBuilder::iconst_1, CodeBuilder::iconst_0)
            .ifThen(then -> addElement(then, i % 64))),
        Shape.repeating("Handlers", 14, (code, i) -> code.trying(body -> addElement(body, i),
            handlers -> handlers.catching(CAUGHT[1], handler -> handler.pop().iinc(2, 7)))),
        new Shape("NestedHandlers", 14, (code, count) -> {
            List<Label> starts = IntStream.range(0, count).mapToObj(i -> { Label start = code.newBoundLabel(); addElement(code, i); return start; }).toList();
            Label end = code.newBoundLabel();
            for (int i = count - 1; i >= 0; i--) code.iload(2).ireturn().exceptionCatch(starts.get(i), end, code.newBoundLabel(), CAUGHT[i % 2]).pop().iinc(2, i % 100);
        }),
        Shape.repeating("OneHandler", 7, (code, i) -> {
            if (i == 0) code.exceptionCatch(code.newBoundLabel(), code.endLabel(), handlerAfterJump(code), CAUGHT[1]);
            addElement(code, i);
        }),
        new Shape("Switch", 10, (code, count) -> {
            List<SwitchCase> cases = IntStream.range(0, count).mapToObj(i -> SwitchCase.of(i, code.newLabel())).toList();
            Label done = code.newLabel();
            code.iload(0).tableswitch(done, cases);
            for (SwitchCase entry : cases) code.labelBinding(entry.target()).iinc(2, entry.caseValue() % 100).iconst_0().pop().nop();
            code.labelBinding(done);
        }),
        Shape.repeating("Loops", 20, (code, i) -> {
            Label top = code.iconst_0().istore(3).newBoundLabel();
            code.iload(3).bipush(i % 60).ifThen(Opcode.IF_ICMPLT, body -> add(body.aload(1).iload(3).iaload()).iinc(3, 1).goto_(top));
        }),
        new Shape("NestedLoops", 24, (code, count) -> {
            List<Label> tops = IntStream.range(0, count).mapToObj(i -> { Label top = code.newBoundLabel(); addElement(code, i % 64); return top; }).toList();
            for (Label top : tops.reversed()) code.iload(2).iconst_m1().ifThen(Opcode.IF_ICMPEQ, again -> again.goto_(top));
        }),
        Shape.repeating("Objects", 19, (code, i) -> add(code.new_(BUILDER).dup().invokespecial(BUILDER, INIT_NAME, MTD_void).iload(2)
            .invokevirtual(BUILDER, "append", MethodTypeDesc.of(BUILDER, CD_int)).invokevirtual(BUILDER, "length", MethodTypeDesc.of(CD_int)))),
        new Shape("LiveObjects", 24, (code, count) -> {
            for (int i = 0; i < count; i++) call(code.iload(0)).astore(3 + i);
            for (int i = 0; i < count; i++) add(code.aload(3 + i).invokevirtual(CD_String, "length", MethodTypeDesc.of(CD_int)));
        }),
        new Shape("LiveNumbers", 32, (code, count) -> {
            for (int i = 0; i < count; i++) code.iload(0).istore(3 + i);
            for (int i = 0; i < count; i++) {
                int local = 3 + i;
                code.iload(0).sipush(i).ifThen(Opcode.IF_ICMPLT, then -> then.iinc(local, 1));
            }
            for (int i = 0; i < count; i++) add(code.iload(3 + i));
        }));

    private static Label handlerAfterJump(CodeBuilder code) {
        Label after = code.newLabel(), handler = code.goto_(after).newBoundLabel();
        code.iload(2).ineg().ireturn().labelBinding(after);
        return handler;
    }

    public static void main(String[] arguments) throws Exception {
        Path folder = Files.createDirectories(Path.of(arguments[0]));
        List<Shape> shapes = SHAPES.stream().filter(shape -> arguments.length == 2 || List.of(arguments).contains(shape.name)).toList();
        for (Shape shape : shapes) {
            ClassFile.of().buildTo(folder.resolve(shape.name + ".class"), ClassDesc.of(shape.name), builder -> builder.withMethodBody("run", RUN, ACC_STATIC, code -> {
                shape.write.accept(code.iconst_0().istore(2), Integer.parseInt(arguments[1]) / shape.bytesEach);
                code.iload(2).ireturn();
            }));
        }
        ClassFile.of().buildTo(folder.resolve("Main.class"), MAIN, builder ->
            builder.withMethodBody("main", MethodTypeDesc.of(CD_void, CD_String.arrayType()), ACC_PUBLIC | ACC_STATIC, code -> {
                code.bipush(64).newarray(TypeKind.INT).dup().astore(1).iconst_3().invokestatic(ClassDesc.of("java.util.Arrays"), "fill", MethodTypeDesc.of(CD_void, CD_int.arrayType(), CD_int));
                for (Shape shape : shapes) {
                    code.sipush(500).aload(1).invokestatic(ClassDesc.of(shape.name), "run", RUN);
                    call(code).invokestatic(ClassDesc.of("java.lang.IO"), "println", MethodTypeDesc.of(CD_void, CD_Object));
                }
                code.return_();
            }));
    }
}
