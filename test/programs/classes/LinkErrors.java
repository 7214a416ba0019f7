// The errors of defining and resolving, with their messages.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.reflect.InvocationTargetException;
import java.util.function.Consumer;

public class LinkErrors {
    public static class Library {
        public static final Object FIXED = new Object();
        private static int secretField;
        protected static int guarded;
        public int member;
        private static void secret(int[] a, String b) { }
        public static void shared() { }
        public void instance() { }
        public static Token token() { return null; }
        public void accept(Token token) { }
    }

    public static class Token { }
    public abstract static class Unfinished { public abstract void finish(); }
    public interface First { default void greet() { } static void helper() { } }
    public interface Second { default void greet() { } }
    public sealed interface Closed { record Only() implements Closed { } }
    static class Hidden { }
    interface HiddenInterface { }

    static class Definer extends ClassLoader {
        Definer() { super("definer", getSystemClassLoader()); }
        Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }
    }

    interface Action { void run() throws Throwable; }

    static final ClassDesc SELF = ClassDesc.of("Client"), LIBRARY = of(Library.class), TOKEN = of(Token.class);

    static ClassDesc of(Class<?> type) { return type.describeConstable().get(); }

    static void attempt(String label, boolean withMessage, Action action) {
        try {
            action.run();
            System.out.println(label + ": ok");
        } catch (Throwable t) {
            if (t instanceof InvocationTargetException) t = t.getCause();
            String text = withMessage ? t + " <- " + t.getCause() : t.getClass().getName();
            System.out.println(label + ": " + text.replaceAll("@(0x)?\\p{XDigit}+", "@"));
        }
    }

    static byte[] client(Consumer<ClassBuilder> content) { return ClassFile.of().build(SELF, content); }

    static void define(String label, Consumer<ClassBuilder> content) {
        attempt(label, true, () -> new Definer().define(null, client(content)));
    }

    static byte[] runner(Consumer<CodeBuilder> body) {
        return client(type -> type.withSuperclass(of(Unfinished.class))
                .withInterfaceSymbols(of(First.class), of(Second.class), of(Runnable.class))
                .withField("own", CD_int, ACC_FINAL)
                .withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC,
                        code -> code.aload(0).invokespecial(of(Unfinished.class), INIT_NAME, MTD_void).return_())
                .withMethodBody("go", MTD_void, ACC_PUBLIC, body.andThen(CodeBuilder::return_)));
    }

    static void go(Class<?> type) throws Exception { type.getMethod("go").invoke(type.getConstructor().newInstance()); }

    static void run(String label, Consumer<CodeBuilder> body) {
        Class<?> type = new Definer().define(null, runner(body));
        attempt(label, true, () -> go(type));
        attempt("  again", false, () -> go(type));
    }

    static void defining() {
        define("final super", type -> type.withSuperclass(CD_String));
        define("interface as super", type -> type.withSuperclass(CD_List));
        define("class as interface", type -> type.withInterfaceSymbols(CD_Number));
        define("sealed", type -> type.withInterfaceSymbols(of(Closed.class)));
        define("hidden super", type -> type.withSuperclass(of(Hidden.class)));
        define("hidden interface", type -> type.withInterfaceSymbols(of(HiddenInterface.class)));
        define("unexported super", type -> type.withSuperclass(ClassDesc.of("jdk.internal.misc.VM")));
        define("absent super", type -> type.withSuperclass(ClassDesc.of("a.Absent")));
        define("own super", type -> type.withSuperclass(SELF));
        define("final method", type -> type.withMethodBody("notify", MTD_void, ACC_PUBLIC, CodeBuilder::return_));
        attempt("wrong name", true, () -> new Definer().define("a.Other", client(_ -> { })));
        attempt("twice", true, () -> {
            Definer loader = new Definer();
            for (int i = 0; i < 2; i++) loader.define(null, client(_ -> { }));
        });
        attempt("reserved", true, () -> new Definer().define(null, ClassFile.of().build(ClassDesc.of("java.x.A"), _ -> { })));
    }

    static void resolving() {
        run("absent class", code -> code.ldc(ClassDesc.of("a.Absent").arrayType()));
        run("hidden class", code -> code.ldc(of(Hidden.class)));
        run("unexported class", code -> code.ldc(ClassDesc.of("jdk.internal.misc.VM")));
        run("absent field", code -> code.getstatic(LIBRARY, "gone", CD_String.arrayType()));
        run("private field", code -> code.getstatic(LIBRARY, "secretField", CD_int));
        run("protected field", code -> code.getstatic(LIBRARY, "guarded", CD_int));
        run("not static", code -> code.getstatic(LIBRARY, "member", CD_int));
        run("static", code -> code.aconst_null().getfield(LIBRARY, "FIXED", CD_Object));
        run("another's final", code -> code.aconst_null().putstatic(LIBRARY, "FIXED", CD_Object));
        run("own final", code -> code.aload(0).iconst_0().putfield(SELF, "own", CD_int));
        run("absent method", code -> code.lconst_0().invokestatic(LIBRARY, "gone", MethodTypeDesc.of(CD_int, CD_long)));
        run("private method", code -> code.aconst_null().aconst_null()
                .invokestatic(LIBRARY, "secret", MethodTypeDesc.of(CD_void, CD_int.arrayType(), CD_String)));
        run("instance as static", code -> code.invokestatic(LIBRARY, "instance", MTD_void));
        run("static as virtual", code -> code.aconst_null().invokevirtual(LIBRARY, "shared", MTD_void));
        run("class as interface", code -> code.aconst_null().invokeinterface(LIBRARY, "instance", MTD_void));
        run("interface as class", code -> code.aconst_null().invokevirtual(of(First.class), "greet", MTD_void));
        run("wrong constant", code -> code.invokestatic(of(First.class), "helper", MTD_void, false));
        run("not implemented", code -> code.ldc("").invokeinterface(of(Runnable.class), "run", MTD_void));
        run("abstract in class", code -> code.aload(0).invokevirtual(SELF, "finish", MTD_void));
        run("abstract super", code -> code.aload(0).invokespecial(of(Unfinished.class), "finish", MTD_void));
        run("conflict", code -> code.aload(0).invokevirtual(SELF, "greet", MTD_void));
        run("conflict through interface", code -> code.aload(0).invokeinterface(of(First.class), "greet", MTD_void));
    }

    static void constraints() {
        System.out.println(Token.class); // The application loader has its own from here on.
        byte[] token = ClassFile.of().build(TOKEN, _ -> { });
        byte[] caller = runner(code -> code.invokestatic(LIBRARY, "token", MethodTypeDesc.of(TOKEN)));
        attempt("own class first", false, () -> {
            Definer loader = new Definer();
            loader.define(null, token);
            go(loader.define(null, caller));
        });
        attempt("constraint first", false, () -> {
            Definer loader = new Definer();
            go(loader.define(null, caller));
            System.out.println("linked");
            loader.define(null, token);
        });
        attempt("overriding", false, () -> {
            Definer loader = new Definer();
            loader.define(null, token);
            loader.define(null, client(type -> type.withSuperclass(LIBRARY)
                    .withMethodBody("accept", MethodTypeDesc.of(CD_void, TOKEN), ACC_PUBLIC, CodeBuilder::return_)));
            Class.forName("Client", true, loader);
        });
    }

    public static void main(String[] args) {
        defining();
        resolving();
        constraints();
    }
}
