package sun.net.www.protocol.jrt;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import jdk.internal.module.ArchivedModules;
import sun.net.www.ParseUtil;
import sun.net.www.URLConnection;

/** A connection to {@code jrt:/module/name} that reads from the archive. */
final class ArchiveConnection extends URLConnection {
    private final String module;
    private final String name; // Null if the URL names no more than a module.

    private ArchiveConnection(URL url, String path) {
        super(url);
        int slash = path.indexOf('/');
        module = slash < 0 ? path : path.substring(0, slash);
        name = slash < 0 ? null : ParseUtil.decode(path.substring(slash + 1));
    }

    /** Replaces {@code Handler.openConnection}. */
    static java.net.URLConnection openConnection(Handler handler, URL url) throws IOException {
        if (!url.getPath().startsWith("/")) {
            throw new MalformedURLException(url + " missing path or /");
        }
        return new ArchiveConnection(url, url.getPath().substring(1));
    }

    @Override
    public void connect() throws IOException {
        if (name == null) {
            throw new IOException("cannot connect to jrt:/" + module);
        }
        if (getContentLengthLong() < 0) {
            throw new IOException(module + "/" + name + " not found");
        }
        connected = true;
    }

    @Override
    public InputStream getInputStream() throws IOException {
        connect();
        return new ByteArrayInputStream(ArchivedModules.content(module, name));
    }

    @Override
    public long getContentLengthLong() {
        return name == null ? -1 : ArchivedModules.size(module, name);
    }

    @Override
    public int getContentLength() {
        return (int) getContentLengthLong();
    }
}
