package jdk.internal.foreign.abi.fallback;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import jdk.internal.foreign.AbstractMemorySegmentImpl;
import jdk.internal.foreign.abi.LinkerOptions;
import jdk.internal.foreign.abi.SharedUtils;

/**
 * Calls of foreign functions of one type. Unlike FallbackLinker's own, they allocate no native memory, pass unions, and
 * return structs into heap segments.
 *
 * <p>A call's operands are the function, the allocator or then the result's segment, any call state, and the arguments.
 */
final class Downcall {
    private static final int FUNCTION = 0, RESULT = 1;

    private final MemorySegment cif;
    private final MemoryLayout result;
    private final MemoryLayout[] segments; // For each operand that is a segment, what it stands for. Otherwise null.
    private final boolean capturesState, allowsHeap;

    private Downcall(FunctionDescriptor function, LinkerOptions options) {
        cif = Signatures.describe(function, options);
        result = function.returnLayout().orElse(null);
        capturesState = options.hasCapturedCallState();
        allowsHeap = options.allowsHeapAccess();
        List<MemoryLayout> layouts = new ArrayList<>();
        layouts.add(ValueLayout.ADDRESS);
        layouts.add(result instanceof GroupLayout ? result : null);
        if (capturesState) layouts.add(ValueLayout.ADDRESS);
        for (MemoryLayout layout : function.argumentLayouts()) {
            layouts.add(layout instanceof ValueLayout value && value.carrier().isPrimitive() ? null : layout);
        }
        segments = layouts.toArray(new MemoryLayout[0]);
    }

    static MethodHandle arrangeDowncall(FallbackLinker linker, MethodType type, FunctionDescriptor function,
            LinkerOptions options) throws ReflectiveOperationException {
        if (options.hasCapturedCallState()) type = type.insertParameterTypes(0, MemorySegment.class);
        type = type.insertParameterTypes(0, MemorySegment.class, SegmentAllocator.class);
        return MethodHandles.lookup()
                .bind(new Downcall(function, options), "invoke", MethodType.methodType(Object.class, Object[].class))
                .asCollector(Object[].class, type.parameterCount()).asType(type);
    }

    private Object invoke(Object[] operands) {
        SharedUtils.checkSymbol((MemorySegment) operands[FUNCTION]);
        SharedUtils.checkNative((MemorySegment) operands[FUNCTION]);
        operands[RESULT] = segments[RESULT] == null ? null : ((SegmentAllocator) operands[RESULT]).allocate(result);
        int acquired = 0;
        try {
            for (; acquired < operands.length; acquired++) {
                if (segments[acquired] != null) acquire((AbstractMemorySegmentImpl) operands[acquired], acquired);
            }
            long bits = call(cif.address(), operands, capturesState, allowsHeap);
            return result instanceof ValueLayout ? Scalars.box(result, bits) : operands[RESULT];
        } finally {
            while (--acquired >= 0) {
                if (segments[acquired] != null) ((AbstractMemorySegmentImpl) operands[acquired]).sessionImpl().release0();
            }
            Reference.reachabilityFence(this);
        }
    }

    private void acquire(AbstractMemorySegmentImpl segment, int index) {
        Objects.requireNonNull(segment);
        if (segments[index] instanceof GroupLayout group) segment.checkAccess(0, group.byteSize(), index != RESULT);
        else if (!allowsHeap) SharedUtils.checkNative(segment);
        segment.sessionImpl().acquire0();
    }

    /** Returns the bits of a result that is no struct. */
    private static native long call(long cif, Object[] operands, boolean capturesState, boolean allowsHeap);
}
