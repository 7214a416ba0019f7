// Initialisation of classes (JVMS 5.5). The thread that moves a class to CLASS_INITIALIZING runs its initialiser, and
// the others wait for the outcome on one condition that all classes share.
#include "runtime/class/internal.h"
#include "runtime/class/names.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"

#include <pthread.h>

static pthread_mutex_t outcome_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t outcome_known = PTHREAD_COND_INITIALIZER;

// The classes that this thread is initialising, innermost first. A virtual thread stays on its carrier meanwhile.
typedef struct Initialization {
  const struct Initialization *outer;
  Class *class;
  Object *thrown;
} Initialization;

static _Thread_local const Initialization *underway;

static ClassState state_of(const Class *class) { return __atomic_load_n(&class->state, __ATOMIC_ACQUIRE); }

static void await_outcome(const Class *class) {
  blocking_begin();
  pthread_mutex_lock(&outcome_lock);
  while (state_of(class) == CLASS_INITIALIZING) pthread_cond_wait(&outcome_known, &outcome_lock);
  pthread_mutex_unlock(&outcome_lock);
  blocking_end();
}

static void announce_outcome(Class *class, ClassState state) {
  pthread_mutex_lock(&outcome_lock);
  __atomic_store_n(&class->state, state, __ATOMIC_RELEASE);
  pthread_cond_broadcast(&outcome_known);
  pthread_mutex_unlock(&outcome_lock);
}

static void initialize_interfaces_with_defaults(const Class *class) {
  for (uint32_t i = 0; i < class->interface_count; i++) {
    initialize_interfaces_with_defaults(class->interfaces[i]);
    if (class->interfaces[i]->flags & CLASS_HAS_DEFAULTS) class_initialize(class->interfaces[i]);
  }
}

static void initialize_supertypes(void *context) {
  const Class *class = context;
  if (class->super) class_initialize(class->super);
  initialize_interfaces_with_defaults(class);
}

static void run_initializer(void *context) {
  Class *class = context;
  Known initializer = known_static_method(class, class->initializer_index, "<clinit>", "()V");
  call_java(&initializer);
}

// Later attempts get this as their cause. It describes the exception without keeping it, or its classes, alive.
static void record_failure(void *context) {
  const Initialization *failed = context;
  SCOPED_ARENA(arena);
  const Object *thread_name = get_ref(current_thread->java_thread, FIELD("java/lang/Thread", "name"));
  Object *message =
      string_new(arena_format(&arena, "Exception %s [in thread \"%s\"]", exception_describe(&arena, failed->thrown),
                              string_to_utf8(&arena, thread_name)));
  Object *error =
      new_object(METHOD("java/lang/ExceptionInInitializerError", "<init>", "(Ljava/lang/String;)V"), message);
  ROOT(error);
  set_ref(class_mirror(failed->class), FIELD("java/lang/Class", "vm_initialization_error"), error);
  Object *trace =
      call_java(METHOD("java/lang/Throwable", "getStackTrace", "()[Ljava/lang/StackTraceElement;"), failed->thrown).l;
  set_ref(error, FIELD("java/lang/Throwable", "stackTrace"), trace);
  set_ref(error, FIELD("java/lang/Throwable", "backtrace"), NULL);
  FIELD_AT(jint, error, FIELD("java/lang/Throwable", "depth")) = 0;
}

static void initialize_claimed(Class *class) {
  Initialization self = {underway, class, NULL};
  ROOT(self.thrown);
  underway = &self;
  if (!class_is_interface(class)) self.thrown = try_call(initialize_supertypes, class);
  if (!self.thrown && class->flags & CLASS_HAS_INITIALIZER) self.thrown = try_call(run_initializer, class);
  if (self.thrown && current_thread->java_thread) try_call(record_failure, &self);
  underway = self.outer;
  announce_outcome(class, self.thrown ? CLASS_ERRONEOUS : CLASS_INITIALIZED);
  if (!self.thrown) return;
  if (object_is_instance(self.thrown, CLASS("java/lang/Error"))) throw_object(self.thrown);
  throw_object(
      new_object(METHOD("java/lang/ExceptionInInitializerError", "<init>", "(Ljava/lang/Throwable;)V"), self.thrown));
}

_Noreturn static void throw_erroneous(const Class *class) {
  SCOPED_ARENA(arena);
  const char *message = arena_format(&arena, "Could not initialize class %s", class_external_name(&arena, class));
  Object *cause = get_ref(class_mirror(class), FIELD("java/lang/Class", "vm_initialization_error"));
  if (cause) throw_with_cause("java/lang/NoClassDefFoundError", cause, "%s", message);
  throw_new("java/lang/NoClassDefFoundError", "%s", message);
}

void class_initialize_slow(Class *class) {
  for (const Initialization *mine = underway; mine; mine = mine->outer)
    if (mine->class == class) return;
  Object *mirror = class_mirror(class);
  ROOT(mirror);
  class_see(class);
  class_link(class);
  ClassState linked = CLASS_LINKED;
  if (__atomic_compare_exchange_n(&class->state, &linked, CLASS_INITIALIZING, false, __ATOMIC_ACQUIRE,
                                  __ATOMIC_ACQUIRE)) {
    initialize_claimed(class);
    return;
  }
  if (state_of(class) == CLASS_INITIALIZING) await_outcome(class);
  if (state_of(class) == CLASS_ERRONEOUS) throw_erroneous(class);
}
