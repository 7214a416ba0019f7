// A class option beats package options, of which the innermost wins; both beat -ea and -da. Of equals, the last wins.
// RUN: rm -rf %t && %javac -d %t %s
// DEFINE: %{launch} = -cp %t outer.inner.Status
// RUN: jaotc-vm %{launch} | FileCheck %s -DOWN=false -DSYSTEM=false
// RUN: jaotc-vm -da -ea %{launch} | FileCheck %s -DOWN=true -DSYSTEM=false
// RUN: jaotc-vm -enablesystemassertions %{launch} | FileCheck %s -DOWN=false -DSYSTEM=true
// RUN: jaotc-vm -ea:outer... -da %{launch} | FileCheck %s -DOWN=true -DSYSTEM=false
// RUN: jaotc-vm -da:outer.inner... -ea:outer... -ea:java... %{launch} | FileCheck %s -DOWN=false -DSYSTEM=true
// RUN: jaotc-vm -ea:outer.inner.Status -da:outer.inner... %{launch} | FileCheck %s -DOWN=true -DSYSTEM=false
// RUN: jaotc-vm -ea:out... -ea:outer.inner.Stat -ea:... %{launch} | FileCheck %s -DOWN=false -DSYSTEM=false
// CHECK: own [[OWN]], system [[SYSTEM]]
package outer.inner;

class Status {
    public static void main(String[] args) {
        System.out.println("own " + Status.class.desiredAssertionStatus() + ", system " + String.class.desiredAssertionStatus());
    }
}
