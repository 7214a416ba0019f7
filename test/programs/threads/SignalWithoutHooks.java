// With no hook to run, SIGTERM still ends the process by exiting with 143.
import sun.misc.Signal;

public class SignalWithoutHooks {
    public static void main(String[] args) throws Exception {
        System.out.println("started");
        Signal.raise(new Signal("TERM"));
        Thread.sleep(60_000);
        System.out.println("survived");
    }
}
