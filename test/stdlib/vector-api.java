// The incubating Vector API works, in the library's own Java code.
// RUN: rm -rf %t && %javac --add-modules jdk.incubator.vector -d %t %s
// RUN: jaotc-c -Xint --add-modules=jdk.incubator.vector -cp %t Lanes -o %t/lanes && %t/lanes | FileCheck %s
// CHECK: 30 2.0
import jdk.incubator.vector.*;

class Lanes {
    public static void main(String[] args) {
        IntVector numbers = IntVector.fromArray(IntVector.SPECIES_128, new int[] {1, 2, 3, 4}, 0);
        float root = FloatVector.broadcast(FloatVector.SPECIES_PREFERRED, 8).lanewise(VectorOperators.CBRT).lane(0);
        System.out.println(numbers.mul(numbers).reduceLanes(VectorOperators.ADD) + " " + root);
    }
}
