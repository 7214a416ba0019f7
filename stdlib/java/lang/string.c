// The native of java.lang.String.
#include "runtime/class/native.h"
#include "runtime/heap/strings.h"

NATIVE("java/lang/String", "intern", "()Ljava/lang/String;", string_intern, NATIVE_LEAF | NATIVE_PURE);
