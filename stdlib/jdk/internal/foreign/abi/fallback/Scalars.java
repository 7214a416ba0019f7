package jdk.internal.foreign.abi.fallback;

import java.lang.foreign.AddressLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import jdk.internal.foreign.Utils;
import jdk.internal.foreign.abi.SharedUtils;

/** Converts between boxed Java values and the bits of a register. */
final class Scalars {
    private Scalars() {}

    static Object box(MemoryLayout layout, long bits) {
        if (layout instanceof ValueLayout.OfInt) return (int) bits;
        if (layout instanceof ValueLayout.OfLong) return bits;
        if (layout instanceof AddressLayout address) return Utils.longToAddress(bits, address);
        if (layout instanceof ValueLayout.OfDouble) return Double.longBitsToDouble(bits);
        if (layout instanceof ValueLayout.OfFloat) return Float.intBitsToFloat((int) bits);
        if (layout instanceof ValueLayout.OfShort) return (short) bits;
        if (layout instanceof ValueLayout.OfChar) return (char) bits;
        if (layout instanceof ValueLayout.OfByte) return (byte) bits;
        return (byte) bits != 0;
    }

    static long bits(Object boxed) {
        if (boxed instanceof Double value) return Double.doubleToRawLongBits(value);
        if (boxed instanceof Float value) return Float.floatToRawIntBits(value);
        if (boxed instanceof Number value) return value.longValue();
        if (boxed instanceof Character value) return value;
        if (boxed instanceof Boolean value) return value ? 1 : 0;
        return SharedUtils.unboxSegment((MemorySegment) boxed);
    }
}
