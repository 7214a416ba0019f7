// The natives of System, Shutdown and ProcessEnvironment.
#include "runtime/base/clock.h"
#include "runtime/class/known.h"
#include "runtime/class/native.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/stack/throw.h"
#include "runtime/vm/boot.h"
#include "stdlib/posix/text.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define SYSTEM "java/lang/System"

NATIVE_NOTHING(SYSTEM, "registerNatives");

static void set_in(Object *stream) { set_ref(class_mirror(CLASS(SYSTEM)), FIELD(SYSTEM, "in"), stream); }
static void set_out(Object *stream) { set_ref(class_mirror(CLASS(SYSTEM)), FIELD(SYSTEM, "out"), stream); }
static void set_err(Object *stream) { set_ref(class_mirror(CLASS(SYSTEM)), FIELD(SYSTEM, "err"), stream); }
NATIVE(SYSTEM, "setIn0", "(Ljava/io/InputStream;)V", set_in, NATIVE_LEAF);
NATIVE(SYSTEM, "setOut0", "(Ljava/io/PrintStream;)V", set_out, NATIVE_LEAF);
NATIVE(SYSTEM, "setErr0", "(Ljava/io/PrintStream;)V", set_err, NATIVE_LEAF);

static struct timespec read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now;
}

static jlong current_time_millis(void) {
  struct timespec now = read_clock(CLOCK_REALTIME);
  return now.tv_sec * 1000 + now.tv_nsec / NANOS_PER_MILLI;
}
NATIVE(SYSTEM, "currentTimeMillis", "()J", current_time_millis, NATIVE_LEAF);

NATIVE(SYSTEM, "nanoTime", "()J", monotonic_nanos, NATIVE_LEAF);

// The nanoseconds since a time given in seconds, or -1 if that is 2^32 seconds away or more.
static jlong nano_time_adjustment(jlong since) {
  struct timespec now = read_clock(CLOCK_REALTIME);
  jlong seconds = now.tv_sec - since;
  if (seconds > UINT32_MAX || seconds < -(jlong)UINT32_MAX) return -1;
  return seconds * NANOS_PER_SECOND + now.tv_nsec;
}
NATIVE("jdk/internal/misc/VM", "getNanoTimeAdjustment", "(J)J", nano_time_adjustment, NATIVE_LEAF);

static Object *map_library_name(Object *name) {
  enum { LONGEST_NAME = 240 };
  if (!name) throw_new("java/lang/NullPointerException", NULL);
  if (string_length(name) > LONGEST_NAME) throw_new("java/lang/IllegalArgumentException", "name too long");
  SCOPED_ARENA(arena);
  return string_new(arena_format(&arena, "lib%s.so", string_to_utf8(&arena, name)));
}
NATIVE(SYSTEM, "mapLibraryName", "(Ljava/lang/String;)Ljava/lang/String;", map_library_name, NATIVE_PURE);

NATIVE("java/lang/Shutdown", "beforeHalt", "()V", native_nothing, NATIVE_LEAF);
NATIVE("java/lang/Shutdown", "halt0", "(I)V", vm_exit, 0);

// Names and values in turn. An entry without '=' is left out.
static RefArray *environment(void) {
  jint count = 0;
  for (char **entry = environ; *entry; entry++) count += strchr(*entry, '=') != NULL;
  RefArray *texts = heap_new_array(CLASS("[[B"), 2 * count);
  ROOT(texts);
  jint next = 0;
  for (char **entry = environ; *entry && next < texts->length; entry++) {
    const char *equals = strchr(*entry, '=');
    if (!equals) continue;
    ByteArray *text = byte_array_new(*entry, (size_t)(equals - *entry));
    array_set(texts, next++, text);
    text = byte_array_new(equals + 1, strlen(equals + 1));
    array_set(texts, next++, text);
  }
  return texts;
}
NATIVE("java/lang/ProcessEnvironment", "environ", "()[[B", environment, 0);
