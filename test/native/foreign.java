// The foreign function API gives what it gives under `java`.
// RUN: rm -rf %t && %javac -d %t %s && %library %S/Inputs/foreign.c -o %t/libforeign.so
// DEFINE: %{program} = --enable-native-access=ALL-UNNAMED -Dlibrary=%t/libforeign.so -cp %t Foreign
// RUN: %java %{program} > %t.expected
// RUN: jaotc-c %{program} -o %t/compiled && %t/compiled | diff %t.expected -
// RUN: env JAOTC_OPTIONS=-XX:CollectEvery=200 %t/compiled | diff %t.expected -
//
// RUN: jaotc-c -Xint --static %{program} -o %t/static && not %t/static 2>&1 | FileCheck %s
// CHECK: UnsatisfiedLinkError: snprintf: a program built with --static cannot load native code
import static java.lang.foreign.MemoryLayout.*;
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

class Foreign {
    static final Linker LINKER = Linker.nativeLinker();
    static final Arena ARENA = Arena.global();
    static final StructLayout SMALL = structLayout(JAVA_BYTE, paddingLayout(3), JAVA_FLOAT, JAVA_DOUBLE);
    static final StructLayout LARGE = structLayout(sequenceLayout(3, JAVA_LONG), SMALL);
    static SymbolLookup library;
    static final List<Thread> callers = new ArrayList<>();

    interface Action {
        Object run() throws Throwable;
    }

    static void show(String label, Action action) {
        try {
            System.out.println(label + ": " + action.run());
        } catch (Throwable e) {
            System.out.println(label + " threw " + e.getClass());
        }
    }

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(library.findOrThrow(name), type, options);
    }

    static MemorySegment stub(String name, FunctionDescriptor type, Arena arena) throws ReflectiveOperationException {
        return LINKER.upcallStub(MethodHandles.lookup().findStatic(Foreign.class, name, type.toMethodType()), type, arena);
    }

    static MemorySegment small(MemorySegment small, int tag, float weight, double value) {
        small.set(JAVA_BYTE, 0, (byte) tag);
        small.set(JAVA_FLOAT, 4, weight);
        small.set(JAVA_DOUBLE, 8, value);
        return small;
    }

    static List<?> parts(MemorySegment small) {
        return List.of(small.get(JAVA_BYTE, 0), small.get(JAVA_FLOAT, 4), small.get(JAVA_DOUBLE, 8));
    }

    static MemorySegment change(MemorySegment small) {
        System.gc();
        return small(MemorySegment.ofArray(new long[2]), -1, (float) small.get(JAVA_DOUBLE, 8), small.get(JAVA_FLOAT, 4));
    }

    static byte narrow(short number, float factor) { return (byte) (number / 10 * factor); }

    static void noteCaller() {
        callers.add(Thread.currentThread());
        System.gc();
    }

    static void scalars() {
        show("byte", () -> (byte) function("negate", FunctionDescriptor.of(JAVA_BYTE, JAVA_BYTE)).invokeExact((byte) 5));
        show("char", () -> (int) (char) function("complement", FunctionDescriptor.of(JAVA_CHAR, JAVA_CHAR)).invokeExact('a'));
        show("boolean", () -> (boolean) function("is_odd", FunctionDescriptor.of(JAVA_BOOLEAN, JAVA_LONG)).invokeExact(7L));
        show("many", () -> function("sum", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_BYTE, JAVA_SHORT, JAVA_INT, JAVA_LONG,
                JAVA_FLOAT, JAVA_DOUBLE, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE,
                JAVA_DOUBLE, JAVA_DOUBLE, JAVA_FLOAT))
                .invoke((byte) -1, (short) -2, -4, 1L << 33, .5f, .25, 8, 16, 32, 64., 128., 256., 512., 1024., 2048., .125f));
    }

    static void structures() throws Throwable {
        MethodHandle scale = function("scale", FunctionDescriptor.of(SMALL, SMALL, JAVA_INT));
        MemorySegment small = small(ARENA.allocate(SMALL), 3, 1.5f, -2);
        show("in registers", () -> parts((MemorySegment) scale.invoke(ARENA, small, 3)));
        show("in the heap", () -> parts((MemorySegment) scale.invoke(
                SegmentAllocator.prefixAllocator(MemorySegment.ofArray(new long[2])), change(small), 2)));
        show("too short", () -> scale.invoke(ARENA, small.asSlice(8), 2));
        MemorySegment large = ARENA.allocateFrom(JAVA_LONG, 1, 2, 3, 0, 0);
        small(large.asSlice(24), 1, 2, 3);
        MemorySegment rotated = (MemorySegment) function("rotate", FunctionDescriptor.of(LARGE, LARGE, ADDRESS))
                .invoke(ARENA, large, stub("change", FunctionDescriptor.of(SMALL, SMALL), ARENA));
        show("in memory", () -> Arrays.toString(rotated.asSlice(0, 24).toArray(JAVA_LONG)) + parts(rotated.asSlice(24)));

        UnionLayout word = unionLayout(JAVA_FLOAT, JAVA_INT);
        show("union", () -> ((MemorySegment) function("next_word", FunctionDescriptor.of(word, word))
                .invoke(ARENA, ARENA.allocateFrom(JAVA_FLOAT, 1f))).get(JAVA_FLOAT, 0));
        StructLayout mixed = structLayout(unionLayout(sequenceLayout(2, JAVA_FLOAT), JAVA_DOUBLE),
                unionLayout(sequenceLayout(3, JAVA_BYTE), JAVA_SHORT, paddingLayout(4)), paddingLayout(4));
        show("unions", () -> {
            var next = (MemorySegment) function("next_mixed", FunctionDescriptor.of(mixed, mixed))
                    .invoke(ARENA, ARENA.allocateFrom(JAVA_LONG, Double.doubleToLongBits(1.5), 41));
            return next.get(JAVA_DOUBLE, 0) + " " + next.get(JAVA_SHORT, 8);
        });
    }

    static void pointers() {
        FunctionDescriptor type = FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT);
        Linker.Option errno = Linker.Option.captureCallState("errno");
        show("critical", () -> {
            int[] numbers = new int[5], state = new int[1];
            function("fill", type, Linker.Option.critical(true), errno)
                    .invoke(MemorySegment.ofArray(state), MemorySegment.ofArray(numbers).asSlice(4), 3);
            return Arrays.toString(numbers) + state[0];
        });
        show("errno", () -> {
            MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout());
            return function("fill", type, errno).invoke(state, MemorySegment.NULL, 0) + " " + state.get(JAVA_INT, 0);
        });
        MethodHandle fill = function("fill", type);
        show("heap", () -> fill.invoke(MemorySegment.ofArray(new int[1]), 1));
        show("null", () -> fill.invoke(null, 1));
        show("no function", () -> LINKER.downcallHandle(type).invoke(MemorySegment.NULL, MemorySegment.NULL, 0));
        Arena closed = Arena.ofConfined();
        MemorySegment gone = closed.allocate(4);
        closed.close();
        show("closed", () -> fill.invoke(gone, 1));
    }

    static Arena inUse;

    static byte closeInUse(short number, float factor) {
        show("closing during a call", () -> { inUse.close(); return "closed"; });
        return 0;
    }

    static void upcalls() throws Throwable {
        FunctionDescriptor narrow = FunctionDescriptor.of(JAVA_BYTE, JAVA_SHORT, JAVA_FLOAT);
        MethodHandle callNarrow = function("call_narrow", FunctionDescriptor.of(JAVA_LONG, ADDRESS));
        try (Arena arena = inUse = Arena.ofConfined()) {
            show("narrow", () -> callNarrow.invoke(stub("narrow", narrow, arena)));
            callNarrow.invoke(stub("closeInUse", narrow, arena));
            function("call_on_thread", FunctionDescriptor.ofVoid(ADDRESS))
                    .invoke(stub("noteCaller", FunctionDescriptor.ofVoid(), arena));
        }
        Thread caller = callers.getFirst();
        show("foreign thread", () -> List.of(caller == callers.getLast(), caller.isDaemon(), caller.getState()));
    }

    public static void main(String[] args) throws Throwable {
        MemorySegment text = ARENA.allocate(32);
        LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow("snprintf"),
                FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_DOUBLE, JAVA_LONG),
                Linker.Option.firstVariadicArg(3)).invoke(text, 32L, ARENA.allocateFrom("%.2f %ld"), 2.5, -1L << 40);
        show("variadic", () -> text.getString(0));
        show("default lookup", () -> List.of("cos", "dlopen", "deflate", "JNI_GetCreatedJavaVMs").stream()
                .map(name -> LINKER.defaultLookup().find(name).isPresent()).toList());
        show("absent library", () -> SymbolLookup.libraryLookup("libabsent.so", ARENA));
        System.load(System.getProperty("library"));
        library = SymbolLookup.libraryLookup(Path.of(System.getProperty("library")), ARENA);
        show("loader lookup", () -> SymbolLookup.loaderLookup().find("fill").equals(library.find("fill")));
        scalars();
        structures();
        pointers();
        upcalls();
    }
}
