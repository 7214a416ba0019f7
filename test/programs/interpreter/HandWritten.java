// Bytecode that javac does not write: subroutines, unbalanced monitors, and values wider than their declared types.
import java.lang.classfile.*;
import java.lang.classfile.instruction.DiscontinuedInstruction.*;
import java.lang.constant.*;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.util.function.Consumer;

import static java.lang.constant.ConstantDescs.*;

public class HandWritten {
    static final Object LOCK = new StringBuilder("lock");

    // Runs a static method that takes LOCK and an int, with both 0 and 1.
    static void run(String name, ClassDesc result, Consumer<CodeBuilder> body) throws Exception {
        run(49, name, result, body);
    }

    static void run(int version, String name, ClassDesc result, Consumer<CodeBuilder> body) throws Exception {
        byte[] bytes = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS).build(ClassDesc.of(name), builder -> builder
            .withVersion(version, 0)
            .withField("flag", CD_boolean, ClassFile.ACC_STATIC)
            .withMethodBody("run", MethodTypeDesc.of(result, CD_Object, CD_int), ClassFile.ACC_STATIC, body));
        var method = MethodHandles.lookup().defineClass(bytes).getDeclaredMethod("run", Object.class, int.class);
        for (int choice = 0; choice < 2; choice++) {
            Object outcome;
            try {
                outcome = method.invoke(null, LOCK, choice);
            } catch (InvocationTargetException e) {
                outcome = e.getCause().getClass();
            }
            System.out.println(name + " " + (outcome instanceof Character c ? (Object) (int) c : outcome) + " " + Thread.holdsLock(LOCK));
        }
    }

    static CodeBuilder collect(CodeBuilder code) { return code.invokestatic(ClassDesc.of("java.lang.System"), "gc", MTD_void); }

    public static void main(String[] args) throws Exception {
        // Variable 2 is a reference for one caller and an int for the other, while the subroutine collects.
        run("Polymorphic", CD_int, code -> {
            Label other = code.newLabel(), subroutine = code.newLabel();
            code.iload(1).ifne(other).bipush(7).newarray(TypeKind.INT).astore(2).with(JsrInstruction.of(subroutine));
            code.aload(2).arraylength().ireturn();
            code.labelBinding(other).ldc(0x12345678).istore(2).with(JsrInstruction.of(subroutine)).iload(2).ireturn();
            collect(code.labelBinding(subroutine).astore(3)).with(RetInstruction.of(3));
        });
        // One subroutine calls another, and leaves an operand.
        run("Nested", CD_Object, code -> {
            Label outer = code.newLabel(), inner = code.newLabel();
            code.with(JsrInstruction.of(outer)).pop().with(JsrInstruction.of(outer));
            collect(code).areturn();
            code.labelBinding(outer).astore(2).with(JsrInstruction.of(inner)).aload(0).with(RetInstruction.of(2));
            collect(code.labelBinding(inner).astore(300)).with(RetInstruction.of(300));
        });
        run("ReturnsLocked", CD_void, code -> code.aload(0).monitorenter().return_());
        run("ThrowsLocked", CD_void, code -> code.aload(0).monitorenter().aconst_null().athrow());
        run("ExitsUnlocked", CD_void, code -> code.aload(0).monitorexit().return_());
        run("OutOfOrder", CD_void, code -> code.aload(0).monitorenter().ldc("other").monitorenter()
            .aload(0).monitorexit().ldc("other").monitorexit().return_());
        synchronized (LOCK) {
            run("ExitsCallers", CD_void, code -> code.aload(0).monitorexit().return_());
        }
        for (ClassDesc type : new ClassDesc[] {CD_boolean, CD_byte, CD_char, CD_short})
            run("Narrow" + type.descriptorString(), type, code -> code.ldc(0x1FF82).iload(1).iadd().ireturn());
        run("Flag", CD_int, code -> code.iload(1).iconst_2().iadd().putstatic(ClassDesc.of("Flag"), "flag", CD_boolean)
            .getstatic(ClassDesc.of("Flag"), "flag", CD_boolean).ireturn());
        run("Flags", CD_int, code -> code.iconst_1().newarray(TypeKind.BOOLEAN).dup().iconst_0()
            .iload(1).iconst_2().iadd().bastore().iconst_0().baload().ireturn());

        // The verifier lets any object be the receiver of an interface's invokespecial.
        ClassDesc face = ClassDesc.of("Face");
        MethodTypeDesc takesObject = MethodTypeDesc.of(CD_void, CD_Object);
        MethodHandles.lookup().defineClass(ClassFile.of().build(face, builder -> builder
            .withFlags(ClassFile.ACC_INTERFACE | ClassFile.ACC_ABSTRACT)
            .withMethodBody("own", MTD_void, ClassFile.ACC_PRIVATE, CodeBuilder::return_)
            .withMethodBody("call", takesObject, ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC,
                code -> code.aload(0).invokespecial(face, "own", MTD_void, true).return_())));
        run(52, "ForeignReceiver", CD_void, code -> code.aload(0).invokestatic(face, "call", takesObject, true).return_());
    }
}
