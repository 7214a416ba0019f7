// The natives of java.lang.ref. Collections stop every thread, so reading a referent needs no barrier.
#include "runtime/class/native.h"
#include "runtime/gc/references.h"
#include "runtime/heap/layout.h"

#define REFERENCE "java/lang/ref/Reference"
#define PHANTOM "java/lang/ref/PhantomReference"

static jboolean refers_to(Object *reference, Object *object) { return *referent_slot(reference) == ref_encode(object); }
NATIVE(REFERENCE, "refersTo0", "(Ljava/lang/Object;)Z", refers_to, NATIVE_LEAF | NATIVE_PURE);
NATIVE(PHANTOM, "refersTo0", "(Ljava/lang/Object;)Z", refers_to, NATIVE_LEAF | NATIVE_PURE);

static void clear(Object *reference) { *referent_slot(reference) = 0; }
NATIVE(REFERENCE, "clear0", "()V", clear, NATIVE_LEAF | NATIVE_PURE);
NATIVE(PHANTOM, "clear0", "()V", clear, NATIVE_LEAF | NATIVE_PURE);

static jboolean has_pending(void) { return references_have_pending(); }
NATIVE(REFERENCE, "hasReferencePendingList", "()Z", has_pending, NATIVE_LEAF);
NATIVE(REFERENCE, "getAndClearReferencePendingList", "()Ljava/lang/ref/Reference;", references_take_pending,
       NATIVE_LEAF);
NATIVE(REFERENCE, "waitForReferencePendingList", "()V", references_await_pending, 0);

static jboolean is_finalization_enabled(void) { return true; }
NATIVE("java/lang/ref/Finalizer", "isFinalizationEnabled", "()Z", is_finalization_enabled, NATIVE_LEAF | NATIVE_PURE);
// Only feeds HotSpot's statistics.
NATIVE("java/lang/ref/Finalizer", "reportComplete", "(Ljava/lang/Object;)V", native_nothing, NATIVE_LEAF);
