// Libraries load, fail to load and unload as under `java`.
// RUN: rm -rf %t && %javac -d %t/classes %s && mkdir %t/plugin && mv %t/classes/Plugin.class %t/plugin
// RUN: %library -DANSWER=1 %S/Inputs/loading.c -o %t/libnet.so && %library -DANSWER=0 %S/Inputs/loading.c -o %t/future.so
// RUN: %library -DANSWER=-1 %S/Inputs/loading.c -o %t/throwing.so && %library -DANSWER=3 %S/Inputs/loading.c -o %t/misused.so
// RUN: %library -DANSWER=2 %S/Inputs/loading.c -o %t/classes/resource.so && echo text > %t/text.so
// DEFINE: %{program} = --enable-native-access=ALL-UNNAMED -Dfolder=%t -cp %t/classes Loading
// RUN: %java %{program} > %t.expected
// RUN: jaotc-c -Xint %{program} -o %t/dynamic && %t/dynamic | diff %t.expected -
//
// RUN: not --crash %t/dynamic misuse 2>&1 | FileCheck --check-prefix=MISUSE %s
// MISUSE:      Exception in thread "main" java.io.IOException: described
// MISUSE-NEXT: at Loading.misuse(Native Method)
// MISUSE:      FATAL ERROR in native method: a JNI function was given null as its array
// MISUSE-NEXT: at Loading.misuse
//
// RUN: jaotc-c -Xint --static %{program} -o %t/static && not %t/static misuse 2>&1 | FileCheck --check-prefix=STATIC %s
// STATIC: UnsatisfiedLinkError: {{.*}}misused.so: a program built with --static cannot load native code
import java.lang.ref.Reference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.function.ToIntFunction;

class Loading {
    static final String FOLDER = System.getProperty("folder");
    static volatile int unloaded;

    static native void misuse();

    @SuppressWarnings("unchecked")
    static ToIntFunction<String> newPlugin() throws Exception {
        ClassLoader loader = new URLClassLoader(new URL[] {Path.of(FOLDER, "plugin").toUri().toURL()});
        var constructor = loader.loadClass("Plugin").getDeclaredConstructor();
        constructor.setAccessible(true);
        return (ToIntFunction<String>) constructor.newInstance();
    }

    static void load(ToIntFunction<String> plugin, String path) {
        try {
            System.out.println(plugin.applyAsInt(path));
        } catch (LinkageError | RuntimeException e) {
            System.out.println(e.toString().replaceAll("(text.so: ).*", "$1"));
        }
    }

    static void loadTwice() throws Exception {
        var plugin = newPlugin();
        load(plugin, FOLDER + "/libnet.so");
        load(plugin, FOLDER + "/libnet.so");
        load(newPlugin(), FOLDER + "/libnet.so");
        Reference.reachabilityFence(plugin);
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            System.load(FOLDER + "/misused.so");
            misuse();
        }
        for (String name : new String[] {"absent.so", "text.so", "future.so", "throwing.so"})
            load(newPlugin(), FOLDER + "/" + name);
        loadTwice();
        while (unloaded == 0) {
            System.gc();
            Thread.sleep(5);
        }
        load(newPlugin(), FOLDER + "/libnet.so");
        load(newPlugin(), Loading.class.getResource("resource.so").getPath());
    }
}

class Plugin implements ToIntFunction<String> {
    static native int answer();

    @Override public int applyAsInt(String path) {
        System.load(path);
        return answer();
    }
}
