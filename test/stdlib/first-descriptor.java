// The classes of java.lang.constant need each other, and a VM without an image still starts them in an order that works.
// RUN: rm -rf %t && %javac -d %t %s && jaotc-vm -cp %t Descriptor | FileCheck %s
// CHECK: MethodTypeDesc[(int)void]
import java.lang.constant.MethodTypeDesc;

class Descriptor {
    public static void main(String[] args) {
        Runnable print = () -> System.out.println(MethodTypeDesc.ofDescriptor("(I)V"));
        print.run();
    }
}
