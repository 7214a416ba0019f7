// Call sites, and the natives of java.lang.invoke that involve no MemberName.
// Bootstrap methods get their arguments resolved, and lambda classes are not archived, so the library never calls
// copyOutBootstrapArguments or the natives of LambdaProxyClassArchive.
#include "runtime/class/known.h"
#include "runtime/class/native.h"
#include "runtime/stack/throw.h"

#define NATIVES "java/lang/invoke/MethodHandleNatives"

NATIVE_NOTHING(NATIVES, "registerNatives");

// No code assumes a call site's target, so changing it is only a store.
static void set_target(Object *site, Object *target) {
  __atomic_thread_fence(__ATOMIC_RELEASE);
  set_ref(site, FIELD("java/lang/invoke/CallSite", "target"), target);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
NATIVE(NATIVES, "setCallSiteTargetNormal", "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V", set_target,
       NATIVE_LEAF | NATIVE_PURE);
NATIVE(NATIVES, "setCallSiteTargetVolatile", "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V",
       set_target, NATIVE_LEAF | NATIVE_PURE);

// With system assertions on, the library asks for the VM's named constants until one has no name. Only debugging builds
// of a VM list any.
static jint named_constant(jint, Object *) { return 0; }
NATIVE(NATIVES, "getNamedCon", "(I[Ljava/lang/Object;)I", named_constant, NATIVE_LEAF | NATIVE_PURE);

// Only reflection reaches the declarations themselves.
static Object *refuse_invoke(Object *, Object *) {
  throw_new("java/lang/UnsupportedOperationException", "cannot reflectively invoke MethodHandle");
}
NATIVE("java/lang/invoke/MethodHandle", "invoke", "([Ljava/lang/Object;)Ljava/lang/Object;", refuse_invoke, 0);
NATIVE("java/lang/invoke/MethodHandle", "invokeExact", "([Ljava/lang/Object;)Ljava/lang/Object;", refuse_invoke, 0);
