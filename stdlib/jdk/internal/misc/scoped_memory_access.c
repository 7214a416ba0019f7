// Closing a memory session that other threads may be using.
#include "runtime/class/native.h"
NATIVE_NOTHING("jdk/internal/misc/ScopedMemoryAccess", "registerNatives");
