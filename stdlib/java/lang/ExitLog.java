package java.lang;

/** Runtime.exit logs at a level that is off by default. Finding that out must not cost every program the logging system. */
final class ExitLog {
    /** Whether the application brings a LoggerFinder in its jars, or has set up java.util.logging. */
    private static native boolean hasLoggingOfItsOwn();

    private static boolean isSet(String property) {
        return System.getProperty(property) != null;
    }

    static void logRuntimeExit(int status) {
        if (hasLoggingOfItsOwn() || isSet("java.util.logging.config.file") || isSet("java.util.logging.config.class")
                || isSet("jdk.system.logger.level") || isSet("java.system.class.loader") || isSet("jdk.module.path")) {
            log(status);
        }
    }

    private static void log(int status) {
        String call = "Runtime.exit(" + status + ")";
        try {
            System.Logger logger = System.getLogger("java.lang.Runtime");
            if (!logger.isLoggable(System.Logger.Level.DEBUG)) return;
            logger.log(System.Logger.Level.DEBUG, "Runtime.exit() called with status: " + status, new Throwable(call));
        } catch (Throwable failure) {
            try {
                System.err.println(call + " logging failed: " + failure.getMessage());
            } catch (Throwable ignored) {
                // Nothing may keep the program from exiting.
            }
        }
    }
}
