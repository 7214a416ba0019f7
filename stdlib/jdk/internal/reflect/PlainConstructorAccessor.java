package jdk.internal.reflect;

import java.lang.reflect.Constructor;

/** Has no method handle: accessors.c replaces the step that would call it, and reads these fields. */
final class PlainConstructorAccessor extends DirectConstructorHandleAccessor {
    /** The constructor's class, or for deserialization a subclass of it. */
    final Class<?> instantiated;
    final Constructor<?> constructor;
    final Class<?>[] parameterTypes;

    PlainConstructorAccessor(Class<?> instantiated, Constructor<?> constructor) {
        super(constructor, null);
        this.instantiated = instantiated;
        this.constructor = constructor;
        this.parameterTypes = constructor.getParameterTypes();
    }
}
