package jdk.internal.foreign.abi.fallback;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SequenceLayout;
import java.lang.foreign.StructLayout;
import java.lang.foreign.UnionLayout;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import jdk.internal.foreign.abi.LinkerOptions;

/** Describes functions to libffi. */
final class Signatures {
    private Signatures() {}

    /** An ffi_cif, which is freed once the segment is unreachable. */
    static MemorySegment describe(FunctionDescriptor function, LinkerOptions options) {
        Arena arena = Arena.ofAuto();
        List<MemoryLayout> parameters = function.argumentLayouts();
        MemorySegment types = arena.allocate(ValueLayout.ADDRESS, parameters.size());
        for (int i = 0; i < parameters.size(); i++) types.setAtIndex(ValueLayout.ADDRESS, i, type(parameters.get(i), arena));
        MemorySegment result =
                function.returnLayout().isPresent() ? type(function.returnLayout().get(), arena) : LibFallback.voidType();
        if (!options.isVariadicFunction()) return LibFallback.prepCif(result, parameters.size(), types, FFIABI.DEFAULT, arena);
        return LibFallback.prepCifVar(result, options.firstVariadicArgIndex(), parameters.size(), types, FFIABI.DEFAULT, arena);
    }

    private static MemorySegment type(MemoryLayout layout, Arena arena) {
        if (layout.byteSize() == 0) throw new IllegalArgumentException("An empty layout cannot be passed by value: " + layout);
        return FFIType.toFFIType(expressible(layout), FFIABI.DEFAULT, arena);
    }

    /** A layout that is passed in the same way, and has neither unions nor empty members, which libffi lacks. */
    private static MemoryLayout expressible(MemoryLayout layout) {
        return switch (layout) {
            case UnionLayout union -> asCells(union);
            case StructLayout struct -> MemoryLayout.structLayout(struct.memberLayouts().stream()
                    .filter(member -> member.byteSize() > 0).map(Signatures::expressible).toArray(MemoryLayout[]::new));
            case SequenceLayout sequence ->
                    MemoryLayout.sequenceLayout(sequence.elementCount(), expressible(sequence.elementLayout()));
            default -> layout;
        };
    }

    /** Cuts a union into cells the size of its alignment. A cell is floating-point unless it overlaps an integer. */
    private static StructLayout asCells(UnionLayout union) {
        int size = (int) union.byteAlignment();
        MemoryLayout[] cells = new MemoryLayout[Math.toIntExact(union.byteSize() / size)];
        Arrays.fill(cells, size == Double.BYTES ? ValueLayout.JAVA_DOUBLE : ValueLayout.JAVA_FLOAT);
        markIntegers(union, 0, cells, size);
        return MemoryLayout.structLayout(cells);
    }

    private static void markIntegers(MemoryLayout layout, long offset, MemoryLayout[] cells, int cellSize) {
        if (layout instanceof GroupLayout group) {
            for (MemoryLayout member : group.memberLayouts()) {
                markIntegers(member, offset, cells, cellSize);
                if (group instanceof StructLayout) offset += member.byteSize();
            }
        } else if (layout instanceof SequenceLayout sequence) {
            MemoryLayout element = sequence.elementLayout();
            for (long i = 0; i < sequence.elementCount(); i++) markIntegers(element, offset + i * element.byteSize(), cells, cellSize);
        } else if (layout instanceof ValueLayout value && value.carrier() != float.class && value.carrier() != double.class) {
            cells[(int) (offset / cellSize)] = FFIType.layoutFor(cellSize);
        }
    }
}
