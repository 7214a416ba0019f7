// The values of sun.nio.ch.IOStatus, which natives of channels return in place of a count.
#pragma once

#include "stdlib/posix/calls.h"

enum { IO_EOF = -1, IO_UNAVAILABLE = -2, IO_INTERRUPTED = -3, IO_UNSUPPORTED = -4, IO_UNSUPPORTED_CASE = -6 };

// The status for the result of a system call. Errors other than "try again" are thrown as `type`.
static inline jlong io_status(jlong result, const char *type) {
  if (LIKELY(result >= 0)) return result;
  if (errno == EAGAIN) return IO_UNAVAILABLE;
  if (errno == EINTR) return IO_INTERRUPTED;
  throw_errno(type);
}

static inline jlong read_status(jlong result, const char *type) { return result ? io_status(result, type) : IO_EOF; }

// Whether the kernel refused to copy between two descriptors that reads and writes can still serve.
static inline bool kernel_cannot_copy(int error) {
  return error == EINVAL || error == EXDEV || error == ENOSYS || error == EOPNOTSUPP || error == ETXTBSY ||
         error == EPERM;
}
