#include "runtime/gc/references.h"

#include "runtime/heap/layout.h"
#include "runtime/thread/futex.h"
#include "runtime/thread/park.h"
#include "runtime/thread/threads.h"

typedef VECTOR(Object *) ReferenceList;

// Soft references that are due to be cleared are among the weak ones.
static ReferenceList weak_references, final_references, phantom_references;

static uint32_t discovery_lock; // Workers discover references side by side.

static Object *pending;
static uint32_t pending_event;
static bool finalizers_due;

static jlong soft_idle_limit;
static bool kept_soft;

void references_begin(jlong soft_idle_millis) {
  soft_idle_limit = soft_idle_millis;
  kept_soft = false;
}

bool references_kept_soft(void) { return kept_soft; }

// The time of the last collection, which SoftReference.get copies into the reference.
static jlong *soft_clock(void) {
  return &FIELD_AT(jlong, class_mirror(CLASS("java/lang/ref/SoftReference")),
                   FIELD("java/lang/ref/SoftReference", "clock"));
}

static bool is_kept_softly(const Object *reference) {
  // While objects are being copied, the clock cannot be read.
  if (soft_idle_limit == KEEP_SOFT_REFERENCES) return true;
  return *soft_clock() - FIELD_AT(jlong, reference, FIELD("java/lang/ref/SoftReference", "timestamp")) <=
         soft_idle_limit;
}

// Not null once a final reference has been found dead, after which it holds its referent for the finalizer.
static Ref *next_slot(Object *reference) { return &FIELD_AT(Ref, reference, FIELD("java/lang/ref/Reference", "next")); }

static bool discover(Object *reference) {
  switch (object_class(reference)->layout) {
  case LAYOUT_SOFT_REFERENCE:
    if (is_kept_softly(reference)) {
      kept_soft = true;
      return false;
    }
    [[fallthrough]];
  case LAYOUT_WEAK_REFERENCE: VECTOR_PUSH(&weak_references, reference); return true;
  case LAYOUT_FINAL_REFERENCE:
    if (*next_slot(reference)) return false;
    VECTOR_PUSH(&final_references, reference);
    return true;
  default: VECTOR_PUSH(&phantom_references, reference); return true;
  }
}

bool references_discover(Object *reference) {
  if (!*referent_slot(reference)) return false;
  futex_lock(&discovery_lock);
  bool taken = discover(reference);
  futex_unlock(&discovery_lock);
  return taken;
}

static void make_pending(Object *reference) {
  ref_store(discovered_slot(reference), pending);
  pending = reference;
}

// Without a queue, the handler would do nothing with it.
static bool has_queue(const Object *reference) {
  const Object *queue = get_ref(reference, FIELD("java/lang/ref/Reference", "queue"));
  return queue && object_class(queue) != CLASS("java/lang/ref/ReferenceQueue$Null");
}

static Object *visit_referent(RootVisitor *visitor, Object *reference) {
  return visitor->visit(visitor, ref_decode(*referent_slot(reference)));
}

static void clear_dead(ReferenceList *list, Tracer *tracer) {
  VECTOR_EACH (reference, list) {
    Object *referent = visit_referent(&tracer->if_alive, *reference);
    ref_store(referent_slot(*reference), referent);
    if (!referent && has_queue(*reference)) make_pending(*reference);
  }
  list->count = 0;
}

// Keeping an object alive traces nothing until the drain, so objects that refer to each other are finalized together.
static void revive_finalizable(Tracer *tracer) {
  VECTOR_EACH (reference, &final_references) {
    if (!visit_referent(&tracer->if_alive, *reference)) {
      ref_store(next_slot(*reference), *reference);
      make_pending(*reference);
      finalizers_due = true;
    }
    ref_store(referent_slot(*reference), visit_referent(&tracer->keep_alive, *reference));
  }
  final_references.count = 0;
  tracer->drain();
}

void references_process(Tracer *tracer) {
  // Reviving objects can discover more references.
  clear_dead(&weak_references, tracer);
  while (final_references.count) {
    revive_finalizable(tracer);
    clear_dead(&weak_references, tracer);
  }
  clear_dead(&phantom_references, tracer);
  roots_visit_weak(&tracer->if_alive);
}

void references_end(void) {
  static jlong first_collection;
  if (!first_collection) first_collection = monotonic_nanos();
  if (kept_soft) *soft_clock() = (monotonic_nanos() - first_collection) / NANOS_PER_MILLI;
  if (!pending) return;
  thread_wake_service(SERVICE_REFERENCE_HANDLER);
  thread_wake_service(SERVICE_CLEANER);
  if (finalizers_due) thread_wake_service(SERVICE_FINALIZER);
  event_signal(&pending_event);
}

void references_visit_pending(RootVisitor *visitor) { visit_pointer(visitor, &pending); }

bool references_have_pending(void) { return __atomic_load_n(&pending, __ATOMIC_RELAXED); }

Object *references_take_pending(void) { return __atomic_exchange_n(&pending, NULL, __ATOMIC_RELAXED); }

void references_await_pending(void) {
  while (!references_have_pending()) event_wait(&pending_event, NO_DEADLINE);
}
