package jdk.internal.misc;

/** What a JDK method calls, from any module, if the executable was built without its code. */
public final class Dropped {
    private Dropped() {}

    /** Throws an error that names the caller. */
    public static native Error error();
}
