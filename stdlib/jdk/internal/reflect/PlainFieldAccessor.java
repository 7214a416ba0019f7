package jdk.internal.reflect;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import jdk.internal.misc.Unsafe;

/**
 * Reads and writes a field of any type through Unsafe. Its superclass, which gets no method handles, supplies the
 * messages. Each typed accessor serves its own type and passes the others on along Java's widening conversions.
 */
final class PlainFieldAccessor extends MethodHandleFieldAccessorImpl {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private final Class<?> owner;
    private final Class<?> type;
    /** The type's descriptor letter, or 'L' for any reference. */
    private final char kind;
    private final boolean isVolatile;
    private final Object staticBase;
    private final long offset;

    PlainFieldAccessor(Field field, boolean isReadOnly) {
        super(field, null, null, isReadOnly, Modifier.isStatic(field.getModifiers()));
        owner = field.getDeclaringClass();
        type = field.getType();
        kind = kindOf(type);
        isVolatile = Modifier.isVolatile(field.getModifiers());
        staticBase = isStatic() ? UNSAFE.staticFieldBase(field) : null;
        offset = isStatic() ? UNSAFE.staticFieldOffset(field) : UNSAFE.objectFieldOffset(field);
    }

    private static char kindOf(Class<?> type) {
        if (!type.isPrimitive()) return 'L';
        if (type == boolean.class) return 'Z';
        if (type == long.class) return 'J';
        return (char) (type.getName().charAt(0) - 'a' + 'A');
    }

    private Object readable(Object object) {
        if (staticBase != null) return staticBase;
        if (owner.isInstance(object)) return object;
        throw object == null ? new NullPointerException() : newGetIllegalArgumentException(object);
    }

    /** Checks a typed write, whose value matters only to the message of a read-only field. */
    private Object writable(Object object) {
        if (staticBase != null) return staticBase;
        if (owner.isInstance(object)) return object;
        if (isReadOnly()) ensureObj(object);
        throw object == null ? new NullPointerException() : newSetIllegalArgumentException(object);
    }

    @Override
    public Object get(Object object) {
        return switch (kind) {
            case 'L' -> UNSAFE.getReferenceVolatile(readable(object), offset);
            case 'Z' -> Boolean.valueOf(getBoolean(object));
            case 'B' -> Byte.valueOf(getByte(object));
            case 'C' -> Character.valueOf(getChar(object));
            case 'S' -> Short.valueOf(getShort(object));
            case 'I' -> Integer.valueOf(getInt(object));
            case 'J' -> Long.valueOf(getLong(object));
            case 'F' -> Float.valueOf(getFloat(object));
            default -> Double.valueOf(getDouble(object));
        };
    }

    @Override
    public boolean getBoolean(Object object) {
        if (kind != 'Z') throw newGetBooleanIllegalArgumentException();
        return UNSAFE.getBooleanVolatile(readable(object), offset);
    }

    @Override
    public byte getByte(Object object) {
        if (kind != 'B') throw newGetByteIllegalArgumentException();
        return UNSAFE.getByteVolatile(readable(object), offset);
    }

    @Override
    public char getChar(Object object) {
        if (kind != 'C') throw newGetCharIllegalArgumentException();
        return UNSAFE.getCharVolatile(readable(object), offset);
    }

    @Override
    public short getShort(Object object) {
        return switch (kind) {
            case 'S' -> UNSAFE.getShortVolatile(readable(object), offset);
            case 'B' -> getByte(object);
            default -> throw newGetShortIllegalArgumentException();
        };
    }

    @Override
    public int getInt(Object object) {
        return switch (kind) {
            case 'I' -> UNSAFE.getIntVolatile(readable(object), offset);
            case 'C' -> getChar(object);
            case 'B', 'S' -> getShort(object);
            default -> throw newGetIntIllegalArgumentException();
        };
    }

    @Override
    public long getLong(Object object) {
        return switch (kind) {
            case 'J' -> UNSAFE.getLongVolatile(readable(object), offset);
            case 'B', 'C', 'S', 'I' -> getInt(object);
            default -> throw newGetLongIllegalArgumentException();
        };
    }

    @Override
    public float getFloat(Object object) {
        return switch (kind) {
            case 'F' -> UNSAFE.getFloatVolatile(readable(object), offset);
            case 'B', 'C', 'S', 'I', 'J' -> (float) getLong(object);
            default -> throw newGetFloatIllegalArgumentException();
        };
    }

    @Override
    public double getDouble(Object object) {
        return switch (kind) {
            case 'D' -> UNSAFE.getDoubleVolatile(readable(object), offset);
            case 'F' -> (double) getFloat(object);
            case 'B', 'C', 'S', 'I', 'J' -> (double) getLong(object);
            default -> throw newGetDoubleIllegalArgumentException();
        };
    }

    @Override
    public void set(Object object, Object value) throws IllegalAccessException {
        ensureObj(object);
        if (isReadOnly()) throwFinalFieldIllegalAccessException(value);
        if (kind == 'L' && (value == null || type.isInstance(value))) setReference(object, value);
        else if (value instanceof Integer boxed && isAmong("IJFD")) setInt(object, boxed);
        else if (value instanceof Long boxed && isAmong("JFD")) setLong(object, boxed);
        else if (value instanceof Boolean boxed && kind == 'Z') setBoolean(object, boxed);
        else if (value instanceof Double boxed && kind == 'D') setDouble(object, boxed);
        else if (value instanceof Float boxed && isAmong("FD")) setFloat(object, boxed);
        else if (value instanceof Character boxed && isAmong("CIJFD")) setChar(object, boxed);
        else if (value instanceof Short boxed && isAmong("SIJFD")) setShort(object, boxed);
        else if (value instanceof Byte boxed && isAmong("BSIJFD")) setByte(object, boxed);
        else throwSetIllegalArgumentException(value);
    }

    private boolean isAmong(String kinds) {
        return kinds.charAt(0) == kind || kinds.indexOf(kind) >= 0;
    }

    private void setReference(Object object, Object value) {
        if (isVolatile) UNSAFE.putReferenceVolatile(writable(object), offset, value);
        else UNSAFE.putReference(writable(object), offset, value);
    }

    @Override
    public void setBoolean(Object object, boolean value) throws IllegalAccessException {
        if (kind != 'Z') throwSetIllegalArgumentException(value);
        Object base = writable(object);
        if (isReadOnly()) throwFinalFieldIllegalAccessException(value);
        if (isVolatile) UNSAFE.putBooleanVolatile(base, offset, value);
        else UNSAFE.putBoolean(base, offset, value);
    }

    @Override
    public void setByte(Object object, byte value) throws IllegalAccessException {
        switch (kind) {
            case 'B' -> {
                Object base = writable(object);
                if (isReadOnly()) throwFinalFieldIllegalAccessException(value);
                if (isVolatile) UNSAFE.putByteVolatile(base, offset, value);
                else UNSAFE.putByte(base, offset, value);
            }
            case 'S', 'I', 'J', 'F', 'D' -> setShort(object, value);
            default -> throwSetIllegalArgumentException(value);
        }
    }

    @Override
    public void setChar(Object object, char value) throws IllegalAccessException {
        switch (kind) {
            case 'C' -> {
                Object base = writable(object);
                if (isReadOnly()) throwFinalFieldIllegalAccessException(value);
                if (isVolatile) UNSAFE.putCharVolatile(base, offset, value);
                else UNSAFE.putChar(base, offset, value);
            }
            case 'I', 'J', 'F', 'D' -> setInt(object, value);
            default -> throwSetIllegalArgumentException(value);
        }
    }

    @Override
    public void setShort(Object object, short value) throws IllegalAccessException {
        switch (kind) {
            case 'S' -> {
                Object base = writable(object);
                if (isReadOnly()) throwFinalFieldIllegalAccessException(value);
                if (isVolatile) UNSAFE.putShortVolatile(base, offset, value);
                else UNSAFE.putShort(base, offset, value);
            }
            case 'I', 'J', 'F', 'D' -> setInt(object, value);
            default -> throwSetIllegalArgumentException(value);
        }
    }

    @Override
    public void setInt(Object object, int value) throws IllegalAccessException {
        switch (kind) {
            case 'I' -> {
                Object base = writable(object);
                if (isReadOnly()) throwFinalFieldIllegalAccessException(value);
                if (isVolatile) UNSAFE.putIntVolatile(base, offset, value);
                else UNSAFE.putInt(base, offset, value);
            }
            case 'J', 'F', 'D' -> setLong(object, value);
            default -> throwSetIllegalArgumentException(value);
        }
    }

    @Override
    public void setLong(Object object, long value) throws IllegalAccessException {
        switch (kind) {
            case 'J' -> {
                Object base = writable(object);
                if (isReadOnly()) throwFinalFieldIllegalAccessException(value);
                if (isVolatile) UNSAFE.putLongVolatile(base, offset, value);
                else UNSAFE.putLong(base, offset, value);
            }
            case 'F' -> setFloat(object, (float) value);
            case 'D' -> setDouble(object, (double) value);
            default -> throwSetIllegalArgumentException(value);
        }
    }

    @Override
    public void setFloat(Object object, float value) throws IllegalAccessException {
        switch (kind) {
            case 'F' -> {
                Object base = writable(object);
                if (isReadOnly()) throwFinalFieldIllegalAccessException(value);
                if (isVolatile) UNSAFE.putFloatVolatile(base, offset, value);
                else UNSAFE.putFloat(base, offset, value);
            }
            case 'D' -> setDouble(object, value);
            default -> throwSetIllegalArgumentException(value);
        }
    }

    @Override
    public void setDouble(Object object, double value) throws IllegalAccessException {
        switch (kind) {
            case 'D' -> {
                Object base = writable(object);
                if (isReadOnly()) throwFinalFieldIllegalAccessException(value);
                if (isVolatile) UNSAFE.putDoubleVolatile(base, offset, value);
                else UNSAFE.putDouble(base, offset, value);
            }
            default -> throwSetIllegalArgumentException(value);
        }
    }
}
