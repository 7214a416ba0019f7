package jdk.internal.module;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import jdk.internal.access.SharedSecrets;

/** The JDK's modules as the archive holds them. A binary has no run-time image to read them from. */
public final class ArchivedModules {
    private static volatile ModuleFinder systemFinder;

    private ArchivedModules() {}

    /** The size of a class file or resource, or -1 if the module has none of that name. */
    public static native long size(String module, String name);

    /** Its content, or null. */
    public static native byte[] content(String module, String name);

    /** The names of all its class files and resources: none if the module was left out. */
    public static native String[] names(String module);

    /** Replaces {@code SystemModuleFinders.ofSystem}, which looks for the image first. */
    static ModuleFinder ofSystem() {
        ModuleFinder finder = systemFinder;
        if (finder == null) {
            systemFinder = finder = SystemModuleFinders.of(SystemModulesMap.allSystemModules());
        }
        return finder;
    }

    /** What the reference to a system module opens. */
    static final class Reader implements ModuleReader {
        private final String module;
        private volatile boolean closed;

        Reader(String module) {
            this.module = module;
        }

        private void requireOpen() throws IOException {
            if (closed) {
                throw new IOException("ModuleReader is closed");
            }
        }

        private boolean has(String name) throws IOException {
            Objects.requireNonNull(name);
            requireOpen();
            return size(module, name) >= 0;
        }

        @Override
        public Optional<URI> find(String name) throws IOException {
            if (!has(name)) {
                return Optional.empty();
            }
            return Optional.of(SharedSecrets.getJavaNetUriAccess().create("jrt", "/" + module + "/" + name));
        }

        @Override
        public Optional<InputStream> open(String name) throws IOException {
            return has(name) ? Optional.of(new ByteArrayInputStream(content(module, name))) : Optional.empty();
        }

        @Override
        public Optional<ByteBuffer> read(String name) throws IOException {
            return has(name) ? Optional.of(ByteBuffer.wrap(content(module, name))) : Optional.empty();
        }

        @Override
        public Stream<String> list() throws IOException {
            requireOpen();
            return Arrays.stream(names(module));
        }

        @Override
        public void close() {
            closed = true;
        }
    }
}
