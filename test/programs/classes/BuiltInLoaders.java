// What the built-in loaders say of classes that they defined without running Java code.
// options: -ea:some.place... -da:some.place.Quiet -ea:Loud
import java.lang.invoke.MethodHandles;
import java.nio.file.spi.FileSystemProvider;
import java.util.*;

public class BuiltInLoaders {
    static class Late { }

    static void find(String name, ClassLoader loader) {
        try {
            System.out.println(name + ": " + Class.forName(name, false, loader).getTypeName());
        } catch (ClassNotFoundException e) {
            System.out.println(name + ": " + e);
        }
    }

    public static void main(String[] args) throws Exception {
        ClassLoader app = ClassLoader.getSystemClassLoader(), platform = ClassLoader.getPlatformClassLoader();
        for (ClassLoader loader : Arrays.asList(app, platform, null))
            for (String name : List.of("BuiltInLoaders$Late", "[[Ljava.sql.Date;", "java/lang/String", "a.Absent",
                    "[La.Absent;", "int", "[[I", "[V", "[", "[L;", "[Ljava.lang.String", ""))
                find(name, loader);
        for (String name : List.of("[I", "java/lang/String", "a.Absent", "")) {
            try {
                System.out.println(app.loadClass(name));
            } catch (ClassNotFoundException e) {
                System.out.println(e);
            }
        }
        System.out.println(app.loadClass("BuiltInLoaders$Late") == Late.class);
        System.out.println(app.loadClass("java.sql.Date").getClassLoader() == platform);

        Runnable lambda = () -> { };
        for (Class<?> type : List.of(int.class, int[].class, Object.class, java.sql.Date[].class, Late.class, Late[].class))
            System.out.println(type.getModule().getName() + " " + type.getPackage() + " " + type.getModifiers() + " "
                    + type.getSigners() + " " + (type.getProtectionDomain().getCodeSource() != null));
        System.out.println(java.sql.Date.class.getProtectionDomain().getCodeSource().getLocation());
        System.out.println(Late.class.getProtectionDomain() == BuiltInLoaders.class.getProtectionDomain());
        System.out.println(lambda.getClass().getProtectionDomain() == BuiltInLoaders.class.getProtectionDomain());
        System.out.println(Late.class.getProtectionDomain().getCodeSource().getLocation().getProtocol());
        System.out.println(Late.class.getModule() == app.getUnnamedModule());
        System.out.println(platform.getDefinedPackage("java.sql") + " " + app.getDefinedPackage("java.sql"));
        System.out.println(Arrays.toString(app.getDefinedPackages()));
        // This puts a module of no layer into the boot loader.
        java.lang.reflect.Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (proxy, method, values) -> null);
        System.out.println(Arrays.asList(Package.getPackages()).contains(String.class.getPackage()));
        System.out.println(Class.forName(Object.class.getModule(), "java.util.BitSet"));
        System.out.println(MethodHandles.lookup().lookupClass());
        System.out.println(ServiceLoader.load(FileSystemProvider.class).stream()
                .anyMatch(provider -> provider.type().getName().contains("Jrt")));
        // Providers in modules that the executable lacks are no error.
        ServiceLoader.load(java.util.spi.ToolProvider.class).stream().count();

        app.setClassAssertionStatus("BuiltInLoaders$Late", true);
        System.out.println(Late.class.desiredAssertionStatus() + " " + BuiltInLoaders.class.desiredAssertionStatus());
    }
}
