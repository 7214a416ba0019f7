// The Vector API runs as the library's own Java code. These are the answers of a VM that has no intrinsics for it.
#include "runtime/class/native.h"
#include "runtime/heap/strings.h"

#define SUPPORT "jdk/internal/vm/vector/VectorSupport"

static jint register_natives(void) { return 0; }
NATIVE(SUPPORT, "registerNatives", "()I", register_natives, NATIVE_LEAF | NATIVE_PURE);

static jint maximum_lane_count(Object *) { return -1; }
NATIVE(SUPPORT, "getMaxLaneCount", "(Ljava/lang/Class;)I", maximum_lane_count, NATIVE_LEAF | NATIVE_PURE);

static Object *cpu_features(void) { return string_new(""); }
NATIVE(SUPPORT, "getCPUFeatures", "()Ljava/lang/String;", cpu_features, NATIVE_PURE);
