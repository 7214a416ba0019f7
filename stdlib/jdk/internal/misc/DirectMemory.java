package jdk.internal.misc;

/** The settings for direct buffers, worked out when they are asked for and not at start-up. */
final class DirectMemory {
    private DirectMemory() {}

    /** Replaces {@code VM.maxDirectMemory}. Without a setting, the limit is that of the heap. */
    static long maxDirectMemory() {
        String setting = VM.getSavedProperty("sun.nio.MaxDirectMemorySize");
        long limit = setting == null || setting.isEmpty() ? -1 : Long.parseLong(setting);
        return limit < 0 ? Runtime.getRuntime().maxMemory() : limit;
    }

    /** Replaces {@code VM.isDirectMemoryPageAligned}. */
    static boolean isDirectMemoryPageAligned() {
        return "true".equals(VM.getSavedProperty("sun.nio.PageAlignDirectMemory"));
    }
}
