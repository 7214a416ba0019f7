package java.nio.file;

import java.io.IOException;
import jdk.internal.util.StaticProperty;

/** Names temporary files by random numbers from the kernel, which spares starting the security providers. */
final class TemporaryNames {
    private TemporaryNames() {}

    private static native long random() throws IOException;

    static Path defaultFolder() {
        return Path.of(StaticProperty.javaIoTmpDir());
    }

    static boolean hasPosixPermissions() {
        return FileSystems.getDefault().supportedFileAttributeViews().contains("posix");
    }

    /** Replaces the method of {@code TempFileHelper}. */
    static Path generatePath(String prefix, String suffix, Path folder) throws IOException {
        Path file = folder.getFileSystem().getPath(prefix + Long.toUnsignedString(random()) + suffix);
        if (file.getParent() == null) return folder.resolve(file);
        throw new IllegalArgumentException("Invalid prefix or suffix");
    }
}
