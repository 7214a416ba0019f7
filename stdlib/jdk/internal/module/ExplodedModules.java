package jdk.internal.module;

import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.function.Supplier;

/** References to modules that are folders. The JDK's hold a Path, which the image cannot: it belongs to a process. */
final class ExplodedModules {
    private ExplodedModules() {}

    /** {@code fileSystem} is null for the default one. */
    private record Opener(FileSystem fileSystem, String folder) implements Supplier<ModuleReader> {
        @Override
        public ModuleReader get() {
            FileSystem owner = fileSystem != null ? fileSystem : FileSystems.getDefault();
            return new ModuleReferences.ExplodedModuleReader(owner.getPath(folder));
        }
    }

    static ModuleReference newExplodedModule(ModuleInfo.Attributes attributes, ModulePatcher patcher, Path folder) {
        FileSystem owner = folder.getFileSystem();
        Opener opener = new Opener(owner == FileSystems.getDefault() ? null : owner, folder.toString());
        ModuleReference module = new ModuleReferenceImpl(attributes.descriptor(), folder.toUri(), opener, null,
                attributes.target(), attributes.recordedHashes(), null, attributes.moduleResolution());
        return patcher != null ? patcher.patchIfNeeded(module) : module;
    }
}
