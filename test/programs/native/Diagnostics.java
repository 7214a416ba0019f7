// The beans of jdk.management, and the natives of JAAS and RMI.
// options: -Xint -Xmx64m
import com.sun.management.*;
import com.sun.security.auth.module.UnixSystem;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

public class Diagnostics {
    static void say(Object... values) { System.out.println(Arrays.asList(values)); }

    static void everyAttribute() throws JMException {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(null, null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)) throw e;
                }
            }
        }
    }

    static void notifications() throws InterruptedException {
        BlockingQueue<GarbageCollectionNotificationInfo> received = new LinkedBlockingQueue<>();
        var collectors = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class);
        for (var collector : collectors) {
            ((NotificationEmitter) collector).addNotificationListener((notification, handback) ->
                    received.add(GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData())), null, null);
        }
        System.gc();
        GarbageCollectionNotificationInfo info;
        do info = received.take();
        while (!info.getGcCause().equals("System.gc()"));
        GcInfo last = info.getGcInfo();
        say(info.getGcAction(), last.getId(), last.getStartTime() <= last.getEndTime(),
                last.getEndTime() <= ManagementFactory.getRuntimeMXBean().getUptime() + 1,
                last.getMemoryUsageAfterGc().values().stream().anyMatch(usage -> usage.getUsed() > 0));
    }

    static void threadDump(HotSpotDiagnosticMXBean bean) throws Exception {
        CountDownLatch never = new CountDownLatch(1);
        Thread waiter = Thread.ofPlatform().daemon().name("waiter").start(() -> {
            try {
                never.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        while (waiter.getState() != Thread.State.WAITING) Thread.yield();
        Path file = Path.of("dump.txt").toAbsolutePath();
        bean.dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        Files.readAllLines(file).stream().dropWhile(line -> !line.contains("\"waiter\"")).limit(4)
                .forEach(line -> say(line.replaceAll("#\\d+|@\\w+|20\\d\\d-.*", "")));
    }

    public static void main(String[] args) throws Exception {
        notifications();
        everyAttribute();
        var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : List.of("MaxHeapSize", "ObjectAlignmentInBytes", "ThreadStackSize", "UseCompressedOops"))
            say(name, bean.getVMOption(name).getValue(), bean.getVMOption(name).isWriteable());
        threadDump(bean);
        UnixSystem user = new UnixSystem();
        say(user.getUsername(), user.getUid(), user.getGid(), Arrays.toString(user.getGroups()));

        // An object that is not permanent starts RMI's collection thread.
        java.rmi.Remote remote = new java.rmi.Remote() {};
        java.rmi.server.UnicastRemoteObject.exportObject(remote, 0, null, port -> new java.net.ServerSocket(
                port, 1, java.net.InetAddress.getLoopbackAddress()));
        Thread daemon = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("RMI GC Daemon")).findAny().orElseThrow();
        while (daemon.isAlive() && daemon.getState() != Thread.State.TIMED_WAITING) Thread.yield();
        say(daemon.isAlive(), java.rmi.server.UnicastRemoteObject.unexportObject(remote, true));
    }
}
