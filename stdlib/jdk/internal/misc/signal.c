// The natives of Signal, and the two ways to register a shutdown hook, after which signals need the dispatcher thread.
#include "runtime/class/native.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/stack/records.h"
#include "runtime/thread/signals.h"

#include <signal.h>
#include <string.h>

#define SIGNAL "jdk/internal/misc/Signal"

// clang-format off
#define NAMED(name) {#name, SIG##name}
static const struct {
  char name[7];
  uint8_t number;
} signal_names[] = {
  NAMED(ABRT), NAMED(ALRM), NAMED(BUS), NAMED(CHLD), NAMED(CLD), NAMED(CONT), NAMED(FPE), NAMED(HUP), NAMED(ILL),
  NAMED(INT), NAMED(IO), NAMED(IOT), NAMED(KILL), NAMED(PIPE), NAMED(POLL), NAMED(PROF), NAMED(PWR), NAMED(QUIT),
  NAMED(SEGV), NAMED(STKFLT), NAMED(STOP), NAMED(SYS), NAMED(TERM), NAMED(TRAP), NAMED(TSTP), NAMED(TTIN), NAMED(TTOU),
  NAMED(URG), NAMED(USR1), NAMED(USR2), NAMED(VTALRM), NAMED(WINCH), NAMED(XCPU), NAMED(XFSZ),
};
// clang-format on

static jint find_signal(Object *name) {
  SCOPED_ARENA(arena);
  const char *text = string_to_utf8(&arena, name);
  for (size_t i = 0; i < COUNT_OF(signal_names); i++)
    if (strcmp(text, signal_names[i].name) == 0) return signal_names[i].number;
  return -1;
}
NATIVE(SIGNAL, "findSignal0", "(Ljava/lang/String;)I", find_signal, NATIVE_LEAF | NATIVE_PURE);

// The library installs its own handlers before it reaches its first level.
static bool library_is_starting(void) {
  return FIELD_AT(jint, class_mirror(CLASS("jdk/internal/misc/VM")), FIELD("jdk/internal/misc/VM", "initLevel")) == 0;
}

static jlong handle(jint number, jlong handler) {
  if (handler == HANDLER_JAVA && !library_is_starting()) signals_start_dispatcher();
  return signal_set_handler(number, handler);
}
NATIVE(SIGNAL, "handle0", "(IJ)J", handle, 0);

static void raise_signal(jint number) { raise(number); }
NATIVE(SIGNAL, "raise0", "(I)V", raise_signal, NATIVE_LEAF);

static void add_application_hook(Object *, Object *hook) {
  ROOT(hook);
  signals_start_dispatcher();
  call_java(METHOD("java/lang/ApplicationShutdownHooks", "add", "(Ljava/lang/Thread;)V"), hook);
}
NATIVE("java/lang/Runtime", "addShutdownHook", "(Ljava/lang/Thread;)V", add_application_hook, NATIVE_REPLACES);

static void add_system_hook(Object *, jint slot, jboolean even_during_shutdown, Object *hook) {
  ROOT(hook);
  signals_start_dispatcher();
  call_java(METHOD("java/lang/Shutdown", "add", "(IZLjava/lang/Runnable;)V"), slot, even_during_shutdown, hook);
}
NATIVE("java/lang/System$1", "registerShutdownHook", "(IZLjava/lang/Runnable;)V", add_system_hook, NATIVE_REPLACES);
