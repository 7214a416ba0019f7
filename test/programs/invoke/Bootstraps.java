// invokedynamic and dynamic constants with bootstrap methods of the program's own: when each links, and how it fails.
import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.invoke.*;
import java.lang.reflect.InvocationTargetException;
import java.util.*;
import java.util.function.Consumer;

import static java.lang.constant.ConstantDescs.*;

public class Bootstraps {
    static final ClassDesc SELF = ClassDesc.of("Bootstraps");
    static int links;

    static Object constant(MethodHandles.Lookup lookup, String name, Class<?> type, Object... arguments) {
        links++;
        return switch (name) {
            case "fails" -> throw new IllegalStateException("refused");
            case "error" -> throw new AssertionError("not remembered");
            case "first" -> arguments[0];
            case "nothing" -> null;
            default -> Arrays.toString(arguments);
        };
    }

    static CallSite site(MethodHandles.Lookup lookup, String name, MethodType type, Object... arguments) {
        Object value = constant(lookup, name, null, arguments) + "#" + links;
        return new ConstantCallSite(MethodHandles.dropArguments(MethodHandles.constant(Object.class, value), 0, type.parameterList()));
    }

    static DynamicConstantDesc<?> dynamic(String name, ClassDesc type, ConstantDesc... arguments) {
        return DynamicConstantDesc.ofNamed(ofConstantBootstrap(SELF, "constant", CD_Object, CD_Object.arrayType()), name, type, arguments);
    }

    static DynamicCallSiteDesc call(String name, String type, ConstantDesc... arguments) {
        return DynamicCallSiteDesc.of(ofCallsiteBootstrap(SELF, "site", CD_CallSite, CD_Object.arrayType()), name,
            MethodTypeDesc.ofDescriptor(type), arguments);
    }

    static void run(String name, ClassDesc result, Consumer<CodeBuilder> body) throws Exception {
        byte[] bytes = ClassFile.of().build(ClassDesc.of(name), builder -> builder.withMethodBody("run",
            MethodTypeDesc.of(result), ClassFile.ACC_STATIC, body.andThen(code -> code.return_(TypeKind.from(result)))));
        var method = MethodHandles.lookup().defineClass(bytes).getDeclaredMethod("run");
        links = 0;
        for (int round = 0; round < 2; round++) {
            Object outcome;
            try {
                outcome = method.invoke(null);
            } catch (InvocationTargetException e) {
                outcome = e.getCause().getClass();
            }
            System.out.println(name + " " + outcome + " " + links);
        }
    }

    public static void main(String[] args) throws Exception {
        String returnsObject = "()Ljava/lang/Object;";
        ConstantDesc handle = MethodHandleDesc.ofField(DirectMethodHandleDesc.Kind.STATIC_GETTER, SELF, "links", CD_int);
        run("Arguments", CD_Object, code -> code.ldc(dynamic("all", CD_String, 1, 2L, 3f, 4d, "five", CD_List, MTD_void, handle,
            dynamic("nothing", CD_Object), dynamic("first", CD_long, 6))));
        run("Wide", CD_double, code -> code.ldc(dynamic("first", CD_double, -1.5f)).ldc(dynamic("first", CD_int, -2)).i2d().dadd());
        run("Null", CD_Object, code -> code.ldc(dynamic("nothing", CD_Object)));
        run("WrongType", CD_Object, code -> code.ldc(dynamic("first", CD_List, "text")));
        run("Fails", CD_Object, code -> code.ldc(dynamic("fails", CD_Object)));
        run("Error", CD_Object, code -> code.ldc(dynamic("error", CD_Object)));
        run("AbsentType", CD_Object, code -> code.ldc(MethodTypeDesc.ofDescriptor("(LAbsent;)V")));
        run("AbsentMember", CD_Object, code -> code.ldc(MethodHandleDesc.ofMethod(DirectMethodHandleDesc.Kind.STATIC, SELF, "absent", MTD_void)));
        run("TwoSites", CD_Object, code -> code.invokedynamic(call("all", returnsObject)).pop().invokedynamic(call("all", returnsObject)));
        run("Operands", CD_Object, code -> code.lconst_1().aconst_null().dconst_1()
            .invokedynamic(call("all", "(JLjava/lang/String;D)Ljava/lang/Object;", "only")));
        run("SiteFails", CD_Object, code -> code.invokedynamic(call("fails", returnsObject)));
        run("SiteOfWrongType", CD_int, code -> code.invokedynamic(call("all", "()I")));
    }
}
