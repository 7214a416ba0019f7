package jdk.internal.loader;

import java.net.MalformedURLException;
import java.net.URL;

/** Resolves the Class-Path of a jar. That of an embedded jar leads only to what the compiler embedded with it. */
final class ClassPathReferences {
    private static final String VIRTUAL_ROOT = "/.jaotc/";
    private static final String VIRTUAL_DISK = VIRTUAL_ROOT + "disk";

    private ClassPathReferences() {}

    @SuppressWarnings("deprecation")
    static URL tryResolveFile(URL jar, String reference) throws MalformedURLException {
        URL resolved = new URL(jar, reference);
        if (!resolved.getProtocol().equalsIgnoreCase("file")) {
            return null;
        }
        boolean leavesArchive = jar.getPath().startsWith(VIRTUAL_ROOT) && !resolved.getPath().startsWith(VIRTUAL_ROOT);
        return leavesArchive ? new URL(jar, VIRTUAL_DISK + resolved.getPath()) : resolved;
    }
}
