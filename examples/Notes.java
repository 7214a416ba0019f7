import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;

/** An HTTP service on this machine that keeps notes in memory: PUT, GET or DELETE /NAME. The argument is the port. */
public class Notes {
    private static final int LONGEST_NOTE = 1 << 20;
    private static final Map<String, byte[]> notes = new ConcurrentHashMap<>();

    public static void main(String[] args) throws IOException {
        int port = args.length > 0 ? Integer.parseInt(args[0]) : 8080;
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        server.createContext("/", Notes::handle);
        server.setExecutor(Executors.newCachedThreadPool());
        server.start();
        System.out.println("Listening on http://127.0.0.1:" + server.getAddress().getPort());
    }

    private static void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String name = exchange.getRequestURI().getPath();
            switch (exchange.getRequestMethod()) {
                case "GET" -> get(exchange, name);
                case "PUT" -> put(exchange, name);
                case "DELETE" -> exchange.sendResponseHeaders(notes.remove(name) == null ? 404 : 204, -1);
                default -> exchange.sendResponseHeaders(405, -1);
            }
        }
    }

    private static void get(HttpExchange exchange, String name) throws IOException {
        byte[] note = notes.get(name);
        exchange.sendResponseHeaders(note == null ? 404 : 200, note == null ? -1 : note.length);
        if (note != null) exchange.getResponseBody().write(note);
    }

    private static void put(HttpExchange exchange, String name) throws IOException {
        byte[] note = exchange.getRequestBody().readNBytes(LONGEST_NOTE + 1);
        int status = note.length > LONGEST_NOTE ? 413 : notes.put(name, note) == null ? 201 : 204;
        exchange.sendResponseHeaders(status, -1);
    }
}
