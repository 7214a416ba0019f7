// A program's own signal handler runs, and SIGTERM runs the shutdown hooks and sets the exit code.
import java.util.concurrent.CountDownLatch;
import sun.misc.Signal;

public class Signals {
    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        CountDownLatch handled = new CountDownLatch(1);
        Signal.handle(new Signal("USR1"), signal -> {
            System.out.println(signal + " on " + Thread.currentThread().getName());
            handled.countDown();
        });
        Signal.raise(new Signal("USR1"));
        handled.await();
        for (String name : new String[] {"KILL", "SEGV", "NONE"}) {
            try {
                Signal.handle(new Signal(name), signal -> {});
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
        }
        Signal.raise(new Signal("TERM"));
        Thread.sleep(60_000);
    }
}
