package jdk.internal.reflect;

import java.lang.reflect.Method;

/** Has no method handle: accessors.c replaces the step that would call it, and reads these fields. */
final class PlainMethodAccessor extends DirectMethodHandleAccessor {
    final Method method;
    final Class<?>[] parameterTypes;

    PlainMethodAccessor(Method method) {
        super(method, null, false);
        this.method = method;
        this.parameterTypes = method.getParameterTypes();
    }
}
