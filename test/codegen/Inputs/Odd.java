import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.classfile.instruction.DiscontinuedInstruction.*;
import java.lang.constant.*;
import java.nio.file.Path;
import java.util.*;
import java.util.function.Consumer;

/** Writes `Main`, which prints what each of its cases yields or throws. They are bytecode that javac does not write. */
public class Odd {
    static final ClassDesc MAIN = ClassDesc.of("Main"), MISSING = ClassDesc.of("Missing"), OLD = ClassDesc.of("Old");
    static final ClassDesc BASE = ClassDesc.of("Base"), DERIVED = ClassDesc.of("Derived");
    static final MethodTypeDesc GIVES_OBJECT = MethodTypeDesc.of(CD_Object);

    static CodeBuilder box(CodeBuilder code, ClassDesc type) { return code.invokestatic(CD_String, "valueOf", MethodTypeDesc.of(CD_String, type)); }

    static final List<Consumer<CodeBuilder>> CASES = List.of(
        // Bridges: constants that need java.lang.invoke, and names that do not resolve.
        code -> code.ldc(MethodTypeDesc.of(CD_int, CD_String)),
        code -> code.ldc(MethodHandleDesc.ofMethod(DirectMethodHandleDesc.Kind.VIRTUAL, CD_String, "length", MethodTypeDesc.of(CD_int))),
        code -> box(code.ldc(DynamicConstantDesc.ofNamed(BSM_GET_STATIC_FINAL, "MIN_VALUE", CD_long, CD_Long)), CD_long),
        code -> box(code.ldc(DynamicConstantDesc.ofNamed(BSM_GET_STATIC_FINAL, "MAX_VALUE", CD_float, CD_Float)), CD_float),
        code -> code.ldc(MISSING),
        code -> code.new_(MISSING).dup().invokespecial(MISSING, INIT_NAME, MTD_void),
        code -> code.new_(CD_Number).pop().aconst_null(),
        code -> code.iconst_1().anewarray(MISSING),
        code -> box(code.aconst_null().checkcast(MISSING).instanceOf(MISSING), CD_int),
        code -> code.ldc("text").checkcast(MISSING),
        code -> box(code.getstatic(CD_String, "missing", CD_double), CD_double),
        code -> code.ldc("text").lconst_1().putfield(CD_String, "missing", CD_long).aconst_null(),
        code -> code.ldc("text").getfield(CD_String, "value", CD_byte.arrayType()),
        code -> code.dconst_1().ldc("text").invokestatic(CD_String, "missing", MethodTypeDesc.of(CD_Object, CD_double, CD_Object)),
        // The verifier lets any object pass for an interface.
        code -> code.ldc("text").invokeinterface(CD_List, "getFirst", GIVES_OBJECT),
        // A final field that an old class assigns again.
        code -> box(code.getstatic(OLD, "value", CD_int).invokestatic(OLD, "change", MTD_void).getstatic(OLD, "value", CD_int).isub(), CD_int),
        code -> code.invokestatic(OLD, "subroutine", GIVES_OBJECT),
        // Base's initialiser initialises Derived, and then fails. Derived's constructor still reaches Base's.
        code -> box(code.getstatic(BASE, "value", CD_int), CD_int),
        code -> code.new_(DERIVED).dup().invokespecial(DERIVED, INIT_NAME, MTD_void).pop().ldc("constructed"));

    public static void main(String[] arguments) throws Exception {
        Map<ClassDesc, Consumer<ClassBuilder>> classes = Map.of(MAIN, Odd::defineMain,
            OLD, builder -> builder.withVersion(49, 0).withField("value", CD_int, ACC_STATIC | ACC_FINAL)
                .withMethodBody(CLASS_INIT_NAME, MTD_void, ACC_STATIC, code -> code.iconst_1().putstatic(OLD, "value", CD_int).return_())
                .withMethodBody("change", MTD_void, ACC_STATIC, code -> code.iconst_5().putstatic(OLD, "value", CD_int).return_())
                .withMethodBody("subroutine", GIVES_OBJECT, ACC_STATIC, code -> {
                    Label subroutine = code.newLabel();
                    code.with(JsrInstruction.of(subroutine)).areturn().labelBinding(subroutine).astore(0).ldc("returned").with(RetInstruction.of(0));
                }),
            BASE, builder -> builder.withField("value", CD_int, ACC_STATIC)
                .withMethodBody(CLASS_INIT_NAME, MTD_void, ACC_STATIC, code -> code.new_(DERIVED).aconst_null().athrow())
                .withMethodBody(INIT_NAME, MTD_void, 0, code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).getstatic(BASE, "value", CD_int).return_()),
            DERIVED, builder -> builder.withSuperclass(BASE)
                .withMethodBody(INIT_NAME, MTD_void, 0, code -> code.aload(0).invokespecial(BASE, INIT_NAME, MTD_void).return_()));
        for (var entry : classes.entrySet())
            ClassFile.of().buildTo(Path.of(arguments[0], entry.getKey().displayName() + ".class"), entry.getKey(), entry.getValue());
    }

    static void defineMain(ClassBuilder builder) {
        Consumer<CodeBuilder> print = code -> code.invokestatic(ClassDesc.of("java.lang.IO"), "println", MethodTypeDesc.of(CD_void, CD_Object));
        builder.withMethodBody("main", MethodTypeDesc.of(CD_void, CD_String.arrayType()), ACC_PUBLIC | ACC_STATIC, code -> {
            for (Consumer<CodeBuilder> body : CASES)
                code.trying(block -> body.andThen(print).accept(block), handlers -> handlers.catchingAll(print::accept));
            code.return_();
        });
    }
}
