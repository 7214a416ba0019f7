// Dead classes give their memory back, and the classes that take their place inherit nothing from them.
// options: -XX:MaxMetaspaceSize=16m
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.constant.*;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.function.Supplier;

public class Unloading {
    public static class Token { }

    public static Token pass(Token token) { return token; }

    static class Definer extends ClassLoader {
        Definer(ClassLoader parent) { super(parent); }
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    /** Its `get` imposes a loader constraint, collects, and gives a dynamic constant. */
    static byte[] plugin(String text, boolean collects) {
        ClassDesc token = ClassDesc.of("Unloading$Token");
        return ClassFile.of().build(ClassDesc.of("Plugin"), type -> type.withMethodBody("get", MethodTypeDesc.of(CD_Object),
                ACC_PUBLIC | ACC_STATIC, code -> {
                    code.aconst_null().invokestatic(ClassDesc.of("Unloading"), "pass", MethodTypeDesc.of(token, token));
                    if (collects) code.invokestatic(ClassDesc.of("java.lang.System"), "gc", MTD_void);
                    code.ldc(DynamicConstantDesc.ofNamed(BSM_EXPLICIT_CAST, "_", CD_Object, text)).areturn();
                }));
    }

    static boolean dies(Supplier<Object> maker) {
        WeakReference<Object> reference = new WeakReference<>(maker.get());
        for (int i = 0; i < 5 && !reference.refersTo(null); i++) System.gc();
        return reference.refersTo(null);
    }

    static Class<?> hidden(MethodHandles.Lookup.ClassOption... options) {
        try {
            return MethodHandles.lookup().defineHiddenClass(plugin("hidden", false), true, options).lookupClass();
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Exception {
        ClassLoader app = ClassLoader.getSystemClassLoader();
        for (int i = 0; i < 6; i++)
            System.out.println(new Definer(app).define(plugin("text " + i, true)).getMethod("get").invoke(null));

        System.out.println("class " + dies(() -> new Definer(app).define(plugin("", false))));
        System.out.println("array " + dies(() -> new Definer(app).define(plugin("", false)).arrayType()));
        System.out.println("weak hidden " + dies(Unloading::hidden));
        System.out.println("strong hidden " + dies(() -> hidden(MethodHandles.Lookup.ClassOption.STRONG)));
        Class<?> kept = new Definer(app).define(plugin("kept", false));
        System.out.println("array of a live class " + dies(kept::arrayType) + " " + kept.arrayType());

        byte[] bulky = plugin("x".repeat(60_000), false);
        for (int i = 0; i < 1000; i++) new Definer(app).define(bulky);
        System.out.println(kept.getMethod("get").invoke(null));
    }
}
