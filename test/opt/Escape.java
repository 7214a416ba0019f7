// RUN: rm -rf %t && %javac -d %t %s
// DEFINE: %{opt} = jaotc-opt -cp %t --method='Escape.[a-z]*' --passes=simplify,inline,simplify,inline,simplify
// RUN: %{opt},fresh-fields | FileCheck %s --check-prefixes=CHECK,FIELDS
// RUN: %{opt},scalars | FileCheck %s --check-prefixes=CHECK,SCALARS
class Escape {
    static Object sink;

    static class Cell { int value; Cell next; }
    static class Finalized { int value; @SuppressWarnings("removal") protected void finalize() { sink = this; } }
    record Fixed(int value) {}

    static native void unknown();

    // CHECK-LABEL: func Escape.vanishes(
    // CHECK:     [[X:%[0-9]+]]: i32 = parameter
    // CHECK-NOT: = new
    // CHECK:     return [[X]]
    static int vanishes(int x) { Cell c = new Cell(); c.value = x; unknown(); return c.value; }

    // CHECK-LABEL: func Escape.nestedVanishes(
    // CHECK-NOT: = new
    // CHECK:     return
    static int nestedVanishes(int x) { Cell c = new Cell(); c.next = new Cell(); c.next.value = x; return c.next.value; }

    // CHECK-LABEL: func Escape.storedInLoop(
    // FIELDS:      = new
    // SCALARS-NOT: = new
    // SCALARS:     set_variable 0
    // SCALARS:     get_variable
    static int storedInLoop(int n) { Cell c = new Cell(); while (n-- > 0) c.value += n; return c.value; }

    // The store may or may not have happened when the handler runs.
    // CHECK-LABEL: func Escape.readInHandler(
    // CHECK:   catch
    // FIELDS:  load_field
    // SCALARS: get_variable
    static int readInHandler() {
        Cell c = new Cell();
        try { unknown(); c.value = 1; unknown(); return 2; } catch (Throwable e) { return c.value; }
    }

    // CHECK-LABEL: func Escape.published(
    // CHECK: = new
    // CHECK: call Escape.unknown
    // CHECK: load_field Escape$Cell.value
    static int published(int x) { Cell c = new Cell(); c.value = x; sink = c; unknown(); return c.value; }

    // CHECK-LABEL: func Escape.publishedRecord(
    // CHECK:     = new
    // CHECK-NOT: load_field
    // CHECK:     return
    static int publishedRecord(int x) { Fixed f = new Fixed(x); sink = f; unknown(); return f.value; }

    // Two objects from one allocation are alive at once.
    // CHECK-LABEL: func Escape.outlivesIteration(
    // CHECK-NOT: set_variable
    // CHECK:     = new
    static int outlivesIteration(Cell last, int n) {
        while (n-- > 0) { Cell c = new Cell(); c.value = n; c.value += last.value; last = c; }
        return last.value;
    }

    // CHECK-LABEL: func Escape.finalized(
    // CHECK: = new Escape$Finalized
    static int finalized() { return new Finalized().value; }

    // CHECK-LABEL: func Escape.elementIsNarrowed(
    // CHECK-NOT: new_array
    // CHECK:     narrow.B
    static int elementIsNarrowed(int x) { byte[] a = new byte[2]; a[1] = (byte) x; return a[1]; }

    // CHECK-LABEL: func Escape.unknownIndex(
    // CHECK: new_array
    static int unknownIndex(int i) { int[] a = {1, 2}; return a[i]; }

    // CHECK-LABEL: func Escape.lengthMayBeNegative(
    // CHECK: new_array
    static void lengthMayBeNegative(int n) { int[] a = new int[n]; }

    // CHECK-LABEL: func Escape.privateLock(
    // CHECK-NOT: monitor_
    static int privateLock(int x) { synchronized (new Cell()) { return x; } }
}
