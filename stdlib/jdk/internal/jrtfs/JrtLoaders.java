package jdk.internal.jrtfs;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/** The library reads a JDK that is named by its folder with that JDK's own jrt-fs.jar, which would be interpreted. */
final class JrtLoaders {
    /** For the JDK that java.home names, the built-in file system reads the same image. */
    static URLClassLoader newJrtFsLoader(Path jar) throws IOException, ReflectiveOperationException {
        if (jar.equals(SystemImage.moduleImageFile.resolveSibling("jrt-fs.jar"))) {
            return new URLClassLoader(new URL[0], null);
        }
        return (URLClassLoader) Class.forName("jdk.internal.jrtfs.JrtFileSystemProvider$JrtFsLoader")
                .getDeclaredConstructor(URL[].class).newInstance((Object) new URL[] {jar.toUri().toURL()});
    }
}
