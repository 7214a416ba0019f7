package support;

/** The main class of a jar of random programs extends this. */
public abstract class Batch {
    private static final int[] ARGUMENTS = {3, -1, 12345, 0};

    protected abstract void run(int program, int argument);

    /** Prints one hash for each program from `range[0]` to before `range[1]`. */
    public void runAll(String[] range) {
        for (int program = Integer.parseInt(range[0]); program < Integer.parseInt(range[1]); program++) {
            Trace.hash = 0;
            for (int argument : ARGUMENTS) {
                try {
                    run(program, argument);
                } catch (RuntimeException | ExceptionInInitializerError | NoClassDefFoundError exception) {
                    Trace.caught(exception);
                }
            }
            System.out.println(Trace.hash);
        }
    }
}
