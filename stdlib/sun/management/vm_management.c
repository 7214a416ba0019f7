// What the runtime and class loading beans report, and which optional features the others have.
#include "runtime/base/clock.h"
#include "runtime/class/loader.h"
#include "runtime/class/native.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/vm/image.h"
#include "runtime/vm/options.h"
#include "stdlib/sun/management/beans.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define VM "sun/management/VMManagementImpl"

static Object *management_version(void) { return string_new("4.0"); }
NATIVE(VM, "getVersion0", "()Ljava/lang/String;", management_version, 0);

// The other features stay off: contention times, allocated bytes and commands.
static void init_optional_support(void) {
  FIELD_AT(jboolean, class_mirror(CLASS(VM)), FIELD(VM, "compTimeMonitoringSupport")) = true;
  FIELD_AT(jboolean, class_mirror(CLASS(VM)), FIELD(VM, "objectMonitorUsageSupport")) = true;
  FIELD_AT(jboolean, class_mirror(CLASS(VM)), FIELD(VM, "synchronizerUsageSupport")) = true;
  FIELD_AT(jboolean, class_mirror(CLASS(VM)), FIELD(VM, "currentThreadCpuTimeSupport")) = true;
  FIELD_AT(jboolean, class_mirror(CLASS(VM)), FIELD(VM, "otherThreadCpuTimeSupport")) = true;
}
NATIVE(VM, "initOptionalSupportFields", "()V", init_optional_support, 0);

// The state in which the thread bean starts. It keeps later changes itself.
static jboolean is_enabled(Object *) { return true; }
static jboolean is_disabled(Object *) { return false; }
NATIVE(VM, "isThreadCpuTimeEnabled", "()Z", is_enabled, NATIVE_LEAF);
NATIVE(VM, "isThreadContentionMonitoringEnabled", "()Z", is_disabled, NATIVE_LEAF);
NATIVE(VM, "isThreadAllocatedMemoryEnabled", "()Z", is_disabled, NATIVE_LEAF);

static jboolean logs_classes(Object *) { return vm_options.log_classes; }
static void set_logs_classes(jboolean enabled) { vm_options.log_classes = enabled; }
static jboolean logs_gc(Object *) { return vm_options.log_gc; }
static void set_logs_gc(Object *, jboolean enabled) { vm_options.log_gc = enabled; }
NATIVE(VM, "getVerboseClass", "()Z", logs_classes, NATIVE_LEAF);
NATIVE("sun/management/ClassLoadingImpl", "setVerboseClass", "(Z)V", set_logs_classes, NATIVE_LEAF);
NATIVE(VM, "getVerboseGC", "()Z", logs_gc, NATIVE_LEAF);
NATIVE("sun/management/MemoryImpl", "setVerboseGC", "(Z)V", set_logs_gc, NATIVE_LEAF);

// Beans are polled, so this does not look for the classes that compiled code has used without a trace.
static void count_class(Class *class, void *count) {
  *(jlong *)count += !class->primitive && !class_is_array(class) && !(class->flags & CLASS_UNSEEN);
}

static jlong total_class_count(Object *) {
  jlong count = unloaded_class_count;
  classes_each(count_class, &count);
  for (uint32_t i = 0; vm_image && i <= vm_image->class_mask; i++)
    if (vm_image->classes[i]) count_class(low_pointer(vm_image->classes[i]), &count);
  return count;
}
NATIVE(VM, "getTotalClassCount", "()J", total_class_count, 0);

static jlong unloaded_count(Object *) { return unloaded_class_count; }
NATIVE(VM, "getUnloadedClassCount", "()J", unloaded_count, NATIVE_LEAF);

// All compiling is over before the program starts.
static jlong compile_time(Object *) { return 0; }
NATIVE(VM, "getTotalCompileTime", "()J", compile_time, NATIVE_LEAF);

static jint process_id(Object *) { return getpid(); }
NATIVE(VM, "getProcessId", "()I", process_id, NATIVE_LEAF);

static Object *vm_arguments(Object *) {
  return call_java(METHOD("jdk/internal/misc/VM", "getRuntimeArguments", "()[Ljava/lang/String;")).l;
}
NATIVE(VM, "getVmArguments0", "()[Ljava/lang/String;", vm_arguments, 0);

static jint available_processors(Object *) {
  Object *runtime = call_java(METHOD("java/lang/Runtime", "getRuntime", "()Ljava/lang/Runtime;")).l;
  return call_java(METHOD("java/lang/Runtime", "availableProcessors", "()I"), runtime).i;
}
NATIVE(VM, "getAvailableProcessors", "()I", available_processors, 0);

static jlong millis_since_boot(void) {
  struct timespec now;
  clock_gettime(CLOCK_BOOTTIME, &now);
  return now.tv_sec * 1000 + now.tv_nsec / NANOS_PER_MILLI;
}

// The kernel has noted when the process started, so start-up need not. Without /proc, time counts from now.
static jlong read_start_millis(void) {
  enum { FIELDS_AFTER_NAME = 20 };
  char line[1024] = "";
  FILE *file = fopen("/proc/self/stat", "re");
  if (file) {
    line[fread(line, 1, sizeof line - 1, file)] = '\0';
    (void)fclose(file);
  }
  const char *at = strrchr(line, ')');
  for (int i = 0; at && i < FIELDS_AFTER_NAME; i++) at = strchr(at + 1, ' ');
  return at ? strtoll(at, NULL, 10) * 1000 / sysconf(_SC_CLK_TCK) : millis_since_boot();
}

jlong uptime_millis(void) {
  static _Atomic jlong start;
  if (!start) start = read_start_millis();
  return millis_since_boot() - start;
}
NATIVE(VM, "getUptime0", "()J", uptime_millis, NATIVE_LEAF);

static jlong startup_time(Object *) {
  jlong elapsed = uptime_millis();
  return call_java(METHOD("java/lang/System", "currentTimeMillis", "()J")).j - elapsed;
}
NATIVE(VM, "getStartupTime", "()J", startup_time, 0);
