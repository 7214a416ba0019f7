package jdk.internal.module;

import java.io.IOException;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.module.ResolvedModule;
import java.net.URI;
import java.nio.file.Path;

/** Tells the compiler what the boot layer has, in the lines that compiler/input/boot_layer.c reads. */
final class BootLayerReport {
    private BootLayerReport() {}

    static void print() throws IOException {
        String mainModule = System.getProperty("jdk.module.main");
        for (ResolvedModule module : ModuleLayer.boot().configuration().modules()) {
            URI location = module.reference().location().orElseThrow();
            boolean isApplication = location.getScheme().equals("file");
            if (isApplication) {
                System.out.println("module " + Path.of(location));
            }
            if (module.name().equals(mainModule)) {
                System.out.println(mainClassLine(module.reference(), isApplication));
            }
        }
    }

    private static String mainClassLine(ModuleReference module, boolean isApplication) throws IOException {
        String moduleName = module.descriptor().name();
        String name = System.getProperty("jdk.module.main.class", module.descriptor().mainClass().orElse(null));
        if (name == null) {
            return "refused module " + moduleName + " names no main class; give it with: -m " + moduleName + "/MainClass";
        }
        name = name.replace('/', '.');
        boolean isInModule = module.descriptor().packages().contains(name.substring(0, Math.max(name.lastIndexOf('.'), 0)));
        if (isInModule && isApplication) {
            try (ModuleReader reader = module.open()) {
                isInModule = reader.find(name.replace('.', '/') + ".class").isPresent();
            }
        }
        return isInModule ? "main " + name : "refused the main class " + name + " is not in module " + moduleName;
    }
}
