package jdk.internal.jrtfs;

import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.internal.jimage.ImageReader;
import jdk.internal.jimage.ImageReader.Node;
import jdk.internal.module.ArchivedModules;

/** The tree that the jrt file system shows, made from the modules in the archive. It never changes once made. */
final class ArchiveImage extends SystemImage {
    private final Map<String, Entry> entries = new HashMap<>();
    private final BasicFileAttributes attributes;

    /** Replaces {@code SystemImage.open}. If java.home names a real JDK, its image is shown instead. */
    static SystemImage open() throws IOException {
        return modulesImageExists ? new OnDisk(ImageReader.open(moduleImageFile)) : new ArchiveImage();
    }

    private ArchiveImage() throws IOException {
        attributes = Files.readAttributes(Path.of(RUNTIME_HOME), BasicFileAttributes.class);
        entries.put("/", new Entry("/"));
        for (ModuleReference reference : ModuleFinder.ofSystem().findAll()) {
            addModule(reference.descriptor().name());
        }
    }

    private void addModule(String module) {
        String folder = "/modules/" + module;
        for (String name : ArchivedModules.names(module)) {
            Entry file = entry(folder + "/" + name);
            file.module = module;
            file.resource = name;
        }
        Entry contents = entries.get(folder); // Null if the module was left out.
        if (contents != null) {
            linkPackages(module, contents, contents);
        }
    }

    /** As in a real image, every directory counts as a package, even one that only leads to others. */
    private void linkPackages(String module, Entry contents, Entry directory) {
        for (Node child : directory.children) {
            String path = child.getName().substring(contents.getName().length() + 1);
            if (child.isDirectory() && !path.equals("META-INF")) {
                entry("/packages/" + path.replace('/', '.') + "/" + module).target = contents;
                linkPackages(module, contents, (Entry) child);
            }
        }
    }

    /** Finds or makes an entry, and the directories above it. */
    private Entry entry(String path) {
        Entry entry = entries.get(path);
        if (entry == null) {
            entries.put(path, entry = new Entry(path));
            entry(path.substring(0, Math.max(path.lastIndexOf('/'), 1))).children.add(entry);
        }
        return entry;
    }

    @Override
    Node findNode(String path) {
        Entry entry = entries.get(path);
        if (entry != null || !path.startsWith("/packages/")) {
            return entry;
        }
        // A path through the link /packages/<package>/<module>.
        String[] parts = path.split("/", 5);
        Entry link = parts.length == 5 ? entries.get("/packages/" + parts[2] + "/" + parts[3]) : null;
        return link == null ? null : entries.get(link.target.getName() + "/" + parts[4]);
    }

    @Override
    byte[] getResource(Node node) {
        Entry file = (Entry) node;
        return ArchivedModules.content(file.module, file.resource);
    }

    @Override
    void close() {}

    /** A file if it has a resource, a link if it has a target, and otherwise a directory. */
    private final class Entry extends Node {
        final List<Node> children = new ArrayList<>();
        String module, resource;
        Entry target;

        Entry(String path) {
            super(path, attributes);
        }

        @Override
        public boolean isResource() {
            return resource != null;
        }

        @Override
        public boolean isLink() {
            return target != null;
        }

        @Override
        public boolean isDirectory() {
            return !isResource() && !isLink();
        }

        @Override
        public Node resolveLink(boolean recursive) {
            return isLink() ? target : this;
        }

        @Override
        public List<Node> getChildren() {
            return children;
        }

        @Override
        public long size() {
            return isResource() ? ArchivedModules.size(module, resource) : 0;
        }
    }

    private static final class OnDisk extends SystemImage {
        private final ImageReader reader;

        OnDisk(ImageReader reader) throws IOException {
            this.reader = reader;
            reader.getRootDirectory(); // The reader finds no node before it has made this one.
        }

        @Override
        Node findNode(String path) throws IOException {
            return reader.findNode(path);
        }

        @Override
        byte[] getResource(Node node) throws IOException {
            return reader.getResource(node);
        }

        @Override
        void close() throws IOException {
            reader.close();
        }
    }
}
