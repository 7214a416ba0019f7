// A class option beats package options, of which the innermost wins; both beat -ea and -da. Of equals, the last wins.
// RUN: rm -rf %t && %javac -d %t %s
// DEFINE: %{run} = -cp %t outer.inner.Status
// RUN: jaotc-vm %{run} | FileCheck %s -DOWN=false -DSYSTEM=false
// RUN: jaotc-vm -da -ea %{run} | FileCheck %s -DOWN=true -DSYSTEM=false
// RUN: jaotc-vm -enablesystemassertions %{run} | FileCheck %s -DOWN=false -DSYSTEM=true
// RUN: jaotc-vm -ea:outer... -da %{run} | FileCheck %s -DOWN=true -DSYSTEM=false
// RUN: jaotc-vm -da:outer.inner... -ea:outer... -ea:java... %{run} | FileCheck %s -DOWN=false -DSYSTEM=true
// RUN: jaotc-vm -ea:outer.inner.Status -da:outer.inner... %{run} | FileCheck %s -DOWN=true -DSYSTEM=false
// RUN: jaotc-vm -ea:out... -ea:outer.inner.Stat -ea:... %{run} | FileCheck %s -DOWN=false -DSYSTEM=false
// CHECK: own [[OWN]], system [[SYSTEM]]
package outer.inner;

class Status {
    public static void main(String[] args) {
        System.out.println("own " + Status.class.desiredAssertionStatus() + ", system " + String.class.desiredAssertionStatus());
    }
}
