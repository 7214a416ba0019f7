package jdk.internal.reflect;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import jdk.internal.misc.Unsafe;
import sun.invoke.util.ValueConversions;
import sun.invoke.util.Wrapper;

/** Takes the place of MethodHandleAccessorFactory, with accessors that generate no classes. */
final class Accessors {
    private Accessors() {}

    static MethodAccessorImpl newMethodAccessor(Method method, boolean callerSensitive) {
        Unsafe.getUnsafe().ensureClassInitialized(method.getDeclaringClass());
        return new PlainMethodAccessor(method);
    }

    static FieldAccessorImpl newFieldAccessor(Field field, boolean isReadOnly) {
        Unsafe.getUnsafe().ensureClassInitialized(field.getDeclaringClass());
        return new PlainFieldAccessor(field, isReadOnly);
    }

    static ConstructorAccessorImpl newConstructorAccessor(Constructor<?> constructor) {
        return newSerializableConstructorAccessor(constructor.getDeclaringClass(), constructor);
    }

    static ConstructorAccessorImpl newSerializableConstructorAccessor(Class<?> instantiated, Constructor<?> constructor) {
        if (!constructor.getDeclaringClass().isAssignableFrom(instantiated)) {
            throw new UnsupportedOperationException(constructor + " not a superclass of " + instantiated.getName());
        }
        Unsafe.getUnsafe().ensureClassInitialized(instantiated);
        return new PlainConstructorAccessor(instantiated, constructor);
    }

    /** What a method handle throws for an argument that does not fit its parameter. Called from C. */
    static RuntimeException mismatch(Class<?> type, Object argument) throws Throwable {
        try {
            if (!type.isPrimitive()) type.cast(argument);
            else if (argument != null) ValueConversions.primitiveConversion(Wrapper.forPrimitiveType(type), argument, false);
            else ValueConversions.unboxWiden(Wrapper.forPrimitiveType(type)).invoke(argument);
        } catch (ClassCastException | NullPointerException refusal) {
            return refusal;
        }
        return new ClassCastException();
    }
}
