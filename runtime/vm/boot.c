#include "runtime/vm/boot.h"

#include "runtime/class/loader.h"
#include "runtime/class/names.h"
#include "runtime/heap/heap.h"
#include "runtime/interp/call.h"
#include "runtime/stack/backtrace.h"
#include "runtime/stack/throw.h"
#include "runtime/vm/image.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

VmRoots vm_roots;
const Image *vm_image;

// Runs no Java code, since the library is not up.
static void print_early_exception(const char *heading, const Object *exception) {
  SCOPED_ARENA(arena);
  fprintf(stderr, "%s%s\n", heading, exception_describe(&arena, exception));
  const Object *backtrace = get_ref(exception, FIELD("java/lang/Throwable", "backtrace"));
  for (jint i = 0; backtrace && i < backtrace_depth(backtrace); i++) {
    JavaFrame frame = backtrace_frame(backtrace, i);
    fprintf(stderr, "\tat %s.%s\n", class_external_name(&arena, frame.owner), frame_method(&frame)->name);
  }
  const Object *cause = get_ref(exception, FIELD("java/lang/Throwable", "cause"));
  if (cause && cause != exception) print_early_exception("Caused by: ", cause);
}

void boot_step(void (*step)(void *context)) {
  const Object *thrown = try_call(step, NULL);
  if (!thrown) return;
  print_early_exception("Error occurred during initialization of VM\n", thrown);
  exit(1);
}

// Their initialiser sets them to zero, only so that javac does not fold them.
static void set_unsafe_constants(void) {
  Class *class = CLASS("jdk/internal/misc/UnsafeConstants");
  class_initialize(class);
  Object *statics = class_mirror(class);
  FIELD_AT(jint, statics, FIELD("jdk/internal/misc/UnsafeConstants", "ADDRESS_SIZE0")) = sizeof(void *);
  FIELD_AT(jint, statics, FIELD("jdk/internal/misc/UnsafeConstants", "PAGE_SIZE")) = getpagesize();
  FIELD_AT(jboolean, statics, FIELD("jdk/internal/misc/UnsafeConstants", "UNALIGNED_ACCESS")) = true;
}

// The VM makes instances of these without `new`, or the library expects them to be ready.
static void start_core_classes(void *) {
  classes_bootstrap();
  set_unsafe_constants();
  class_initialize(CLASS("java/lang/String"));
  class_initialize(CLASS("java/lang/System"));
  class_initialize(CLASS("java/lang/Class"));
  thread_create_main_object();
  class_initialize(CLASS("java/lang/Module"));
  class_initialize(CLASS("java/lang/reflect/Method"));
  class_initialize(CLASS("java/lang/ref/Reference"));
  class_initialize(CLASS("java/lang/ref/Finalizer"));
}

static void start_system(void *) { call_java(METHOD("java/lang/System", "initPhase1", "()V")); }

static void start_modules(void *) {
  if (call_java(METHOD("java/lang/System", "initPhase2", "(ZZ)I"), false, false).i != 0) exit(1);
  class_initialize(CLASS("jdk/internal/loader/ClassLoaders"));
  const Object *statics = class_mirror(CLASS("jdk/internal/loader/ClassLoaders"));
  vm_roots.loaders[LOADER_PLATFORM] =
      FIELD_AT(Ref, statics, FIELD("jdk/internal/loader/ClassLoaders", "PLATFORM_LOADER"));
  vm_roots.loaders[LOADER_APP] = FIELD_AT(Ref, statics, FIELD("jdk/internal/loader/ClassLoaders", "APP_LOADER"));
}

static void start_system_loader(void *) { call_java(METHOD("java/lang/System", "initPhase3", "()V")); }

// These are thrown where there is no stack or heap left to initialise them.
static void prepare_errors(void *) {
  class_initialize(CLASS("java/lang/OutOfMemoryError"));
  class_initialize(CLASS("java/lang/StackOverflowError"));
}

// This class and PrimitiveClassDescImpl need each other, and fail unless this one starts. Under HotSpot the first
// lambda sees to that.
static void prepare_constants(void *) { class_initialize(CLASS("java/lang/constant/ConstantDescs")); }

void vm_boot(void *base_frame) {
  heap_start();
  thread_start_main(base_frame);
  if (vm_image) {
    vm_roots = vm_image->roots;
    boot_step(image_resume_library);
    return;
  }
  boot_step(start_core_classes);
  boot_step(start_system);
  boot_step(prepare_errors);
  boot_step(prepare_constants);
  boot_step(start_modules);
  boot_step(start_system_loader);
}
