// The natives of sun.nio.fs report errno as a UnixException, which Java code translates.
#pragma once

#include "runtime/interp/call.h"
#include "stdlib/posix/calls.h"

_Noreturn static inline void throw_unix(int error) {
  throw_object(new_object(METHOD("sun/nio/fs/UnixException", "<init>", "(I)V"), error));
}

// Passes on the result of a system call, or throws if it is negative.
static inline jint check_unix(jlong result) {
  if (UNLIKELY(result < 0)) throw_unix(errno);
  return (jint)result;
}

static inline void *check_unix_pointer(void *result) {
  if (UNLIKELY(!result)) throw_unix(errno);
  return result;
}
