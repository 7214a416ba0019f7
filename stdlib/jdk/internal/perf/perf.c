// The library's performance counters. They live in private memory, as under -XX:+PerfDisableSharedMem.
#include "runtime/base/clock.h"
#include "runtime/class/native.h"
#include "runtime/interp/call.h"

#define PERF "jdk/internal/perf/Perf"

NATIVE_NOTHING(PERF, "registerNatives");

// A buffer in the heap, which unlike a direct one can be part of the image.
static Object *create_long(Object *, Object *, jint, jint, jlong value) {
  Object *buffer =
      call_java(METHOD("java/nio/ByteBuffer", "allocate", "(I)Ljava/nio/ByteBuffer;"), (jint)sizeof value).l;
  ByteArray *bytes = get_ref(buffer, FIELD("java/nio/ByteBuffer", "hb"));
  __builtin_memcpy(bytes->elements, &value, sizeof value);
  return buffer;
}
NATIVE(PERF, "createLong", "(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;", create_long, NATIVE_PURE);

static jlong counter(Object *) { return monotonic_nanos(); }
static jlong frequency(Object *) { return NANOS_PER_SECOND; }
NATIVE(PERF, "highResCounter", "()J", counter, NATIVE_LEAF);
NATIVE(PERF, "highResFrequency", "()J", frequency, NATIVE_LEAF);
