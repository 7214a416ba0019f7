// Brings the library up from the image. That has the loaders and the boot layer ready; what is left is all that depends
// on the machine or on options, which stdlib/base_heap.txt has reset.
#include "runtime/base/clock.h"
#include "runtime/base/machine.h"
#include "runtime/class/loader.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/stack/records.h"
#include "runtime/thread/signals.h"
#include "runtime/thread/thread.h"
#include "runtime/vm/image.h"
#include "runtime/vm/options.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STATIC_FIELD(type, class_name, name) FIELD_AT(type, class_mirror(CLASS(class_name)), FIELD(class_name, name))

enum { MODULES_READY = 2 }; // A level of jdk.internal.misc.VM.

// The classes that read these were initialised at build time.
static const char *const fixed_properties[] = {
    "java.lang.Integer.IntegerCache.high=",
    "java.lang.invoke.",
    "jdk.invoke.",
    "jdk.methodHandle.dumpMethodHandleInternals=",
    "jdk.system.module.finder.disableFastPath=",
    "jdk.traceVirtualThreadLocals=",
    "org.openjdk.java.util.stream.tripwire=",
};

static void warn_of_fixed_properties(void) {
  for (size_t i = 0; i < COUNT_OF(fixed_properties); i++) {
    const char *rest = options_find_property(fixed_properties[i]);
    if (rest) fprintf(stderr, "Warning: -D%s%s has no effect\n", fixed_properties[i], rest);
  }
}

// It decides only the order in which Set.of and Map.of iterate, so their tables stay valid.
static void choose_salt(void) {
  uint32_t salt = (uint64_t)monotonic_nanos() * 0x9E3779B97F4A7C15U >> 32;
  STATIC_FIELD(jlong, "java/util/ImmutableCollections", "SALT32L") = salt;
  STATIC_FIELD(jboolean, "java/util/ImmutableCollections", "REVERSE") = salt & 1;
}

static void read_machine(void) {
  choose_salt();
  STATIC_FIELD(jint, "jdk/internal/misc/UnsafeConstants", "PAGE_SIZE") = getpagesize();
  // These only size stripes and spins, which is not worth reading the control groups' files for.
  jint processors = machine_allowed_processors();
  STATIC_FIELD(jint, "java/util/concurrent/ConcurrentHashMap", "NCPU") = processors;
  STATIC_FIELD(jint, "java/util/concurrent/atomic/Striped64", "NCPU") = processors;
  STATIC_FIELD(jboolean, "java/util/concurrent/LinkedTransferQueue$DualNode", "isUniprocessor") = processors == 1;
}

// The image has the library's handlers for these in its tables, so initPhase1 does not install them.
static void handle_shutdown_signals(void) {
  static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
  for (size_t i = 0; i < COUNT_OF(numbers); i++) signal_set_handler(numbers[i], HANDLER_JAVA);
}

static void choose_locale(void) {
  const char *old_codes = options_find_property("java.locale.useOldISOCodes=");
  if (old_codes) STATIC_FIELD(jboolean, "sun/util/locale/BaseLocale", "OLD_ISO_CODES") = !strcasecmp(old_codes, "true");
  Object *locale = call_java(METHOD("java/util/Locale", "initDefault", "()Ljava/util/Locale;")).l;
  ref_store(&STATIC_FIELD(Ref, "java/util/Locale", "defaultLocale"), locale);
}

#define BOOTSTRAP "jdk/internal/module/ModuleBootstrap"
#define ADDED_MODULES "jdk.module.addmods."

// The image has the boot layer, so --add-modules can only ask for what is there.
static void require_module(Object *layer, const char *name) {
  if (strcmp(name, "ALL-DEFAULT") == 0) return;
  Object *text = string_new(name);
  Object *found =
      call_java(METHOD("java/lang/ModuleLayer", "findModule", "(Ljava/lang/String;)Ljava/util/Optional;"), layer, text)
          .l;
  if (call_java(METHOD("java/util/Optional", "isPresent", "()Z"), found).i) return;
  fprintf(stderr, "Error: --add-modules %s: it must be given to the compiler\n", name);
  exit(1);
}

static void require_added_modules(Object *layer) {
  SCOPED_ARENA(arena);
  VECTOR_EACH (property, &vm_options.properties) {
    if (strncmp(*property, ADDED_MODULES, strlen(ADDED_MODULES)) != 0) continue;
    char *names = arena_text(&arena, strchr(*property, '=') + 1);
    for (const char *name; (name = strsep(&names, ","));)
      if (*name) require_module(layer, name);
  }
  call_java(METHOD(BOOTSTRAP, "addModules", "()Ljava/util/Set;")); // It removes the properties.
}

// --add-opens and the like change the modules of the image, as they would have changed new ones.
static void apply_module_options(void) {
  Object *layer = ref_decode(STATIC_FIELD(Ref, "java/lang/System", "bootLayer"));
  require_added_modules(layer);
  call_java(METHOD(BOOTSTRAP, "addExtraReads", "(Ljava/lang/ModuleLayer;)V"), layer);
  call_java(METHOD(BOOTSTRAP, "addExtraExportsAndOpens", "(Ljava/lang/ModuleLayer;)V"), layer);
  call_java(METHOD(BOOTSTRAP, "addEnableNativeAccess", "(Ljava/lang/ModuleLayer;)V"), layer);
}

// Programs that open its package reach for the class path by reflection, so it cannot wait for its first use.
static void expose_class_path(void) {
  VECTOR_EACH (option, &vm_options.arguments)
    if (strstr(*option, "=java.base/jdk.internal.loader="))
      call_java(METHOD("jdk/internal/loader/BuiltinClassLoader", "hasClassPath", "()Z"),
                loader_object(loader_builtin(LOADER_APP)));
}

void image_resume_library(void *) {
  warn_of_fixed_properties();
  read_machine();
  thread_create_main_object();
  call_java(METHOD("java/lang/System", "initPhase1", "()V"));
  handle_shutdown_signals();
  choose_locale();
  call_java(METHOD("jdk/internal/misc/VM", "initLevel", "(I)V"), MODULES_READY);
  if (options_find_property("jdk.module.add") || options_find_property("jdk.module.enable.") ||
      options_find_property("jdk.module.illegal."))
    apply_module_options();
  expose_class_path();
  call_java(METHOD("java/lang/System", "initPhase3", "()V"));
}
