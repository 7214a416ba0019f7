package jdk.internal.foreign;

import java.lang.foreign.AddressLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.foreign.ValueLayout.*;
import java.nio.ByteOrder;
import jdk.internal.foreign.abi.SharedUtils;
import jdk.internal.misc.ScopedMemoryAccess;

/** Takes the place of MemorySegment's accessors, which go through a VarHandle that only a JIT compiler sees through. */
final class SegmentAccess {
    private SegmentAccess() {}

    private static ScopedMemoryAccess memory() {
        return ScopedMemoryAccess.getScopedMemoryAccess();
    }

    private static long checked(AbstractMemorySegmentImpl s, ValueLayout layout, long offset, boolean isRead) {
        s.checkEnclosingLayout(offset, layout, isRead);
        return s.unsafeGetOffset() + offset;
    }

    private static long offsetOf(ValueLayout layout, long index) {
        Utils.checkElementAlignment(layout, "Layout alignment greater than its size");
        return index * layout.byteSize();
    }

    private static boolean isBig(ValueLayout layout) {
        return layout.order() == ByteOrder.BIG_ENDIAN;
    }

    private static byte getByte(AbstractMemorySegmentImpl s, ValueLayout layout, long offset) {
        long at = checked(s, layout, offset, true);
        return memory().getByte(s.sessionImpl(), s.unsafeGetBase(), at);
    }

    private static void putByte(AbstractMemorySegmentImpl s, ValueLayout layout, long offset, byte value) {
        long at = checked(s, layout, offset, false);
        memory().putByte(s.sessionImpl(), s.unsafeGetBase(), at, value);
    }

    private static short getShort(AbstractMemorySegmentImpl s, ValueLayout layout, long offset) {
        long at = checked(s, layout, offset, true);
        return memory().getShortUnaligned(s.sessionImpl(), s.unsafeGetBase(), at, isBig(layout));
    }

    private static void putShort(AbstractMemorySegmentImpl s, ValueLayout layout, long offset, short value) {
        long at = checked(s, layout, offset, false);
        memory().putShortUnaligned(s.sessionImpl(), s.unsafeGetBase(), at, value, isBig(layout));
    }

    private static int getInt(AbstractMemorySegmentImpl s, ValueLayout layout, long offset) {
        long at = checked(s, layout, offset, true);
        return memory().getIntUnaligned(s.sessionImpl(), s.unsafeGetBase(), at, isBig(layout));
    }

    private static void putInt(AbstractMemorySegmentImpl s, ValueLayout layout, long offset, int value) {
        long at = checked(s, layout, offset, false);
        memory().putIntUnaligned(s.sessionImpl(), s.unsafeGetBase(), at, value, isBig(layout));
    }

    private static long getLong(AbstractMemorySegmentImpl s, ValueLayout layout, long offset) {
        long at = checked(s, layout, offset, true);
        return memory().getLongUnaligned(s.sessionImpl(), s.unsafeGetBase(), at, isBig(layout));
    }

    private static void putLong(AbstractMemorySegmentImpl s, ValueLayout layout, long offset, long value) {
        long at = checked(s, layout, offset, false);
        memory().putLongUnaligned(s.sessionImpl(), s.unsafeGetBase(), at, value, isBig(layout));
    }

    static boolean get(AbstractMemorySegmentImpl s, OfBoolean layout, long offset) {
        return getByte(s, layout, offset) != 0;
    }

    static void set(AbstractMemorySegmentImpl s, OfBoolean layout, long offset, boolean value) {
        putByte(s, layout, offset, (byte) (value ? 1 : 0));
    }

    static boolean getAtIndex(AbstractMemorySegmentImpl s, OfBoolean layout, long index) {
        return get(s, layout, offsetOf(layout, index));
    }

    static void setAtIndex(AbstractMemorySegmentImpl s, OfBoolean layout, long index, boolean value) {
        set(s, layout, offsetOf(layout, index), value);
    }

    static byte get(AbstractMemorySegmentImpl s, OfByte layout, long offset) {
        return getByte(s, layout, offset);
    }

    static void set(AbstractMemorySegmentImpl s, OfByte layout, long offset, byte value) {
        putByte(s, layout, offset, value);
    }

    static byte getAtIndex(AbstractMemorySegmentImpl s, OfByte layout, long index) {
        return get(s, layout, offsetOf(layout, index));
    }

    static void setAtIndex(AbstractMemorySegmentImpl s, OfByte layout, long index, byte value) {
        set(s, layout, offsetOf(layout, index), value);
    }

    static char get(AbstractMemorySegmentImpl s, OfChar layout, long offset) {
        return (char) getShort(s, layout, offset);
    }

    static void set(AbstractMemorySegmentImpl s, OfChar layout, long offset, char value) {
        putShort(s, layout, offset, (short) value);
    }

    static char getAtIndex(AbstractMemorySegmentImpl s, OfChar layout, long index) {
        return get(s, layout, offsetOf(layout, index));
    }

    static void setAtIndex(AbstractMemorySegmentImpl s, OfChar layout, long index, char value) {
        set(s, layout, offsetOf(layout, index), value);
    }

    static short get(AbstractMemorySegmentImpl s, OfShort layout, long offset) {
        return getShort(s, layout, offset);
    }

    static void set(AbstractMemorySegmentImpl s, OfShort layout, long offset, short value) {
        putShort(s, layout, offset, value);
    }

    static short getAtIndex(AbstractMemorySegmentImpl s, OfShort layout, long index) {
        return get(s, layout, offsetOf(layout, index));
    }

    static void setAtIndex(AbstractMemorySegmentImpl s, OfShort layout, long index, short value) {
        set(s, layout, offsetOf(layout, index), value);
    }

    static int get(AbstractMemorySegmentImpl s, OfInt layout, long offset) {
        return getInt(s, layout, offset);
    }

    static void set(AbstractMemorySegmentImpl s, OfInt layout, long offset, int value) {
        putInt(s, layout, offset, value);
    }

    static int getAtIndex(AbstractMemorySegmentImpl s, OfInt layout, long index) {
        return get(s, layout, offsetOf(layout, index));
    }

    static void setAtIndex(AbstractMemorySegmentImpl s, OfInt layout, long index, int value) {
        set(s, layout, offsetOf(layout, index), value);
    }

    static long get(AbstractMemorySegmentImpl s, OfLong layout, long offset) {
        return getLong(s, layout, offset);
    }

    static void set(AbstractMemorySegmentImpl s, OfLong layout, long offset, long value) {
        putLong(s, layout, offset, value);
    }

    static long getAtIndex(AbstractMemorySegmentImpl s, OfLong layout, long index) {
        return get(s, layout, offsetOf(layout, index));
    }

    static void setAtIndex(AbstractMemorySegmentImpl s, OfLong layout, long index, long value) {
        set(s, layout, offsetOf(layout, index), value);
    }

    static float get(AbstractMemorySegmentImpl s, OfFloat layout, long offset) {
        return Float.intBitsToFloat(getInt(s, layout, offset));
    }

    static void set(AbstractMemorySegmentImpl s, OfFloat layout, long offset, float value) {
        putInt(s, layout, offset, Float.floatToRawIntBits(value));
    }

    static float getAtIndex(AbstractMemorySegmentImpl s, OfFloat layout, long index) {
        return get(s, layout, offsetOf(layout, index));
    }

    static void setAtIndex(AbstractMemorySegmentImpl s, OfFloat layout, long index, float value) {
        set(s, layout, offsetOf(layout, index), value);
    }

    static double get(AbstractMemorySegmentImpl s, OfDouble layout, long offset) {
        return Double.longBitsToDouble(getLong(s, layout, offset));
    }

    static void set(AbstractMemorySegmentImpl s, OfDouble layout, long offset, double value) {
        putLong(s, layout, offset, Double.doubleToRawLongBits(value));
    }

    static double getAtIndex(AbstractMemorySegmentImpl s, OfDouble layout, long index) {
        return get(s, layout, offsetOf(layout, index));
    }

    static void setAtIndex(AbstractMemorySegmentImpl s, OfDouble layout, long index, double value) {
        set(s, layout, offsetOf(layout, index), value);
    }

    static MemorySegment get(AbstractMemorySegmentImpl s, AddressLayout layout, long offset) {
        return Utils.longToAddress(getLong(s, layout, offset), layout);
    }

    static void set(AbstractMemorySegmentImpl s, AddressLayout layout, long offset, MemorySegment value) {
        putLong(s, layout, offset, SharedUtils.unboxSegment(value));
    }

    static MemorySegment getAtIndex(AbstractMemorySegmentImpl s, AddressLayout layout, long index) {
        return get(s, layout, offsetOf(layout, index));
    }

    static void setAtIndex(AbstractMemorySegmentImpl s, AddressLayout layout, long index, MemorySegment value) {
        set(s, layout, offsetOf(layout, index), value);
    }
}
