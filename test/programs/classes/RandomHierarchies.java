// Seeded hierarchies over two packages, with mixed access, abstract methods and competing defaults.
// Each method returns its class's name, and every way of calling it is tried on every receiver.
// Interface methods never meet private or package-private ones: there HotSpot departs from JVMS 5.4.6, or crashes.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.reflect.InvocationTargetException;
import java.util.*;

public class RandomHierarchies {
    static final int ROUNDS = Integer.getInteger("rounds", 40), INTERFACES = 4, CLASSES = 5;
    static final MethodTypeDesc GIVES_NAME = MethodTypeDesc.of(CD_String), PROBE = MethodTypeDesc.of(CD_String, CD_Object);
    static final Random random = new Random(Integer.getInteger("seed", 7));

    static class Definer extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static int oneOf(int... choices) { return choices[random.nextInt(choices.length)]; }

    static void declare(ClassBuilder type, ClassDesc self, int access) {
        if ((access & ACC_ABSTRACT) != 0) type.withMethod("m", GIVES_NAME, access, method -> { });
        else type.withMethodBody("m", GIVES_NAME, access, code -> code.ldc(self.displayName()).areturn());
    }

    static byte[] build(ClassDesc self, ClassDesc parent, List<ClassDesc> interfaces, boolean withDefaults) {
        int inPackage = withDefaults ? -1 : 0, inClass = withDefaults ? -1 : ACC_PRIVATE;
        boolean isInterface = parent == null;
        return ClassFile.of().build(self, type -> {
            type.withFlags(isInterface ? ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT : ACC_PUBLIC | ACC_SUPER);
            type.withInterfaceSymbols(interfaces.stream().filter(_ -> random.nextInt(4) == 0).toList());
            int access = isInterface
                    ? oneOf(-1, ACC_PUBLIC, ACC_PUBLIC, ACC_PUBLIC | ACC_ABSTRACT)
                    : oneOf(-1, -1, inPackage, inPackage, inPackage, inClass, ACC_PUBLIC, ACC_PROTECTED, ACC_PUBLIC | ACC_ABSTRACT);
            if (access >= 0 && (withDefaults || !isInterface)) declare(type, self, access);
            Opcode call = isInterface ? Opcode.INVOKEINTERFACE : Opcode.INVOKEVIRTUAL;
            type.withMethodBody("call", PROBE, ACC_PUBLIC | ACC_STATIC,
                    code -> code.aload(0).checkcast(self).invoke(call, self, "m", GIVES_NAME, isInterface).areturn());
            if (isInterface) return;
            type.withSuperclass(parent);
            type.withMethodBody("callSuper", PROBE, ACC_PUBLIC | ACC_STATIC,
                    code -> code.aload(0).checkcast(self).invokespecial(parent, "m", GIVES_NAME).areturn());
            type.withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC,
                    code -> code.aload(0).invokespecial(parent, INIT_NAME, MTD_void).return_());
        });
    }

    static Object outcome(Class<?> caller, String probe, Object receiver) throws Exception {
        try {
            return caller.getDeclaredMethod(probe, Object.class).invoke(null, receiver);
        } catch (InvocationTargetException e) {
            return e.getCause().getClass().getSimpleName().substring(0, 3);
        }
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < ROUNDS; round++) {
            Definer loader = new Definer();
            List<ClassDesc> interfaces = new ArrayList<>();
            List<Class<?>> types = new ArrayList<>();
            for (int i = 0; i < INTERFACES; i++) {
                types.add(loader.define(build(ClassDesc.of("p.I" + i), null, interfaces, round % 2 == 0)));
                interfaces.add(ClassDesc.of("p.I" + i));
            }
            ClassDesc parent = CD_Object;
            for (int i = 0; i < CLASSES; i++) {
                ClassDesc self = ClassDesc.of(random.nextBoolean() ? "p" : "q", "C" + i);
                Class<?> type = loader.define(build(self, parent, interfaces, round % 2 == 0));
                types.add(type);
                parent = self;
                Object receiver = type.getConstructor().newInstance();
                StringBuilder line = new StringBuilder(round + " " + type.getName() + ":");
                for (Class<?> caller : types) line.append(' ').append(outcome(caller, "call", receiver));
                System.out.println(line + " super " + outcome(type, "callSuper", receiver));
            }
        }
    }
}
