package jdk.internal.foreign.abi.fallback;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import jdk.internal.foreign.MemorySessionImpl;
import jdk.internal.foreign.SegmentFactories;
import jdk.internal.foreign.abi.AbstractLinker;
import jdk.internal.foreign.abi.LinkerOptions;
import jdk.internal.foreign.abi.SharedUtils;
import jdk.internal.misc.Unsafe;

/** The Java side of one upcall stub. The stub keeps it alive. */
final class Upcall {
    private final MemorySegment cif;
    private final MemoryLayout result;
    private final MemoryLayout[] parameters;
    private final MethodHandle target; // Takes and gives boxed values.

    private Upcall(MemorySegment cif, FunctionDescriptor function, MethodHandle target) {
        this.cif = cif;
        result = function.returnLayout().orElse(null);
        parameters = function.argumentLayouts().toArray(new MemoryLayout[0]);
        this.target = target.asFixedArity().asType(target.type().generic()).asSpreader(Object[].class, parameters.length);
    }

    static AbstractLinker.UpcallStubFactory arrangeUpcall(FallbackLinker linker, MethodType type,
            FunctionDescriptor function, LinkerOptions options) {
        MemorySegment cif = Signatures.describe(function, options);
        return (target, arena) -> new Upcall(cif, function, target).makeStub(MemorySessionImpl.toMemorySession(arena));
    }

    private MemorySegment makeStub(MemorySessionImpl session) {
        session.checkValidState();
        long stub = newStub(cif.address()), address = stubAddress(stub);
        session.addOrCleanupIfFail(new MemorySessionImpl.ResourceList.ResourceCleanup() {
            @Override
            public void cleanup() {
                freeStub(stub);
            }
        });
        return SegmentFactories.makeNativeSegmentUnchecked(address, 0, session);
    }

    /** Takes where the result goes, and an array of the arguments' addresses. Struct arguments live as long as it runs. */
    private void run(long resultAddress, long addresses) {
        Unsafe unsafe = Unsafe.getUnsafe();
        Arena structs = null;
        try {
            Object[] arguments = new Object[parameters.length];
            for (int i = 0; i < arguments.length; i++) {
                long address = unsafe.getAddress(addresses + (long) i * unsafe.addressSize());
                if (parameters[i] instanceof GroupLayout group) {
                    if (structs == null) structs = Arena.ofConfined();
                    arguments[i] = SegmentFactories.makeNativeSegmentUnchecked(
                            address, group.byteSize(), MemorySessionImpl.toMemorySession(structs));
                } else {
                    // Each scalar has a whole register or stack slot.
                    arguments[i] = Scalars.box(parameters[i], unsafe.getLong(address));
                }
            }
            store((Object) target.invokeExact(arguments), resultAddress);
            if (structs != null) structs.close();
        } catch (Throwable thrown) {
            SharedUtils.handleUncaughtException(thrown);
        }
    }

    private void store(Object value, long address) {
        if (result instanceof GroupLayout) {
            MemorySegment destination = SegmentFactories.makeNativeSegmentUnchecked(address, result.byteSize());
            MemorySegment.copy((MemorySegment) value, 0, destination, 0, result.byteSize());
        } else if (result != null) {
            Unsafe.getUnsafe().putLong(address, Scalars.bits(value));
        }
    }

    private native long newStub(long cif);

    private static native long stubAddress(long stub);

    private static native void freeStub(long stub);
}
