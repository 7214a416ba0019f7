// Stream, datagram and Unix domain sockets, each between two ends that this program opens.
import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.concurrent.*;
import jdk.net.ExtendedSocketOptions;

public class Loopback {
    static final InetAddress HOST = InetAddress.getLoopbackAddress();
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(HOST, 0);

    static void show(String label, Callable<?> action) {
        try {
            System.out.println(label + ": " + action.call());
        } catch (Exception e) {
            System.out.println(label + " threw " + e);
        }
    }

    static void streams() throws Exception {
        try (var server = new ServerSocket(0, 1, HOST); var client = new Socket(HOST, server.getLocalPort())) {
            Socket peer = server.accept();
            show("peer", () -> peer.getInetAddress() + " " + (peer.getPort() == client.getLocalPort()));
            show("in use", () -> new ServerSocket(server.getLocalPort(), 1, HOST));
            client.setReceiveBufferSize(8192);
            client.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 77);
            show("options", () -> client.getReceiveBufferSize() + " " + client.getSoLinger() + " "
                    + client.getOption(ExtendedSocketOptions.TCP_KEEPIDLE));
            client.getOutputStream().write(new byte[] {4, 5});
            show("read", () -> peer.getInputStream().read() + " " + peer.getInputStream().available());
            client.setSoTimeout(10);
            show("timeout", client.getInputStream()::read);
            client.setSoTimeout(0);
            peer.setSoLinger(true, 0);
            peer.close();
            show("reset", client.getInputStream()::read);

            Thread acceptor = Thread.ofPlatform().start(() -> show("closed while waiting", () -> {
                try {
                    return server.accept();
                } catch (SocketException e) {
                    return e.getClass();
                }
            }));
            Thread.sleep(50);
            server.close();
            acceptor.join();
        }
        // Bound, so that the port is ours, but not listening.
        try (var deaf = SocketChannel.open().bind(ANY_PORT)) {
            show("refused", () -> SocketChannel.open(deaf.getLocalAddress()));
        }
    }

    static void datagrams() throws IOException {
        try (var receiver = DatagramChannel.open().bind(ANY_PORT); var sender = DatagramChannel.open().bind(ANY_PORT);
                var selector = Selector.open()) {
            receiver.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            ByteBuffer packet = ByteBuffer.allocate(8);
            show("idle", () -> selector.wakeup().select() + " " + receiver.receive(packet));
            sender.send(ByteBuffer.allocate(3), receiver.getLocalAddress());
            show("packet", () -> selector.select() + " " + receiver.receive(packet).equals(sender.getLocalAddress())
                    + " " + packet.position());
            show("disconnect", () -> sender.connect(receiver.getLocalAddress()).disconnect().isConnected());
        }
    }

    static void others() throws Exception {
        var path = UnixDomainSocketAddress.of("socket");
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(path);
                var client = SocketChannel.open(path); var peer = server.accept()) {
            client.write(ByteBuffer.allocate(5));
            show("unix", () -> peer.getLocalAddress() + " " + peer.read(ByteBuffer.allocate(9)));
        }
        try (var server = AsynchronousServerSocketChannel.open().bind(ANY_PORT);
                var client = AsynchronousSocketChannel.open()) {
            client.connect(server.getLocalAddress()).get();
            Future<Integer> count = server.accept().get().read(ByteBuffer.allocate(9));
            client.write(ByteBuffer.allocate(2));
            show("asynchronous", count::get);
        }
        NetworkInterface link = NetworkInterface.getByInetAddress(HOST);
        show("interface", () -> link + " " + link.getInterfaceAddresses() + " " + link.isLoopback() + " "
                + link.getMTU() + " " + link.getHardwareAddress());
    }

    public static void main(String[] args) throws Exception {
        streams();
        datagrams();
        others();
    }
}
