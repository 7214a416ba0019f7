// What natives that make system calls share: blocking, restarting, and turning errno into an exception.
#pragma once

#include <errno.h>
#include <string.h>

#include "runtime/class/known.h"
#include "runtime/class/native.h"
#include "runtime/diagnose/thread_dump.h"
#include "runtime/stack/throw.h"

// Repeats a call that yields -1 for as long as signals interrupt it.
#define RESTARTING(call)                        \
  ({                                            \
    __typeof__(call) outcome_;                  \
    do outcome_ = (thread_dump_poll(), (call)); \
    while (outcome_ == -1 && errno == EINTR);   \
    outcome_;                                   \
  })

// A system call that may wait. Its arguments must not point into the heap, or read from it.
#define SYSCALL(call) BLOCKING(RESTARTING(call))

#define IO_EXCEPTION "java/io/IOException"

// The message is the system's text for errno.
_Noreturn static inline void throw_errno(const char *type) { throw_new(type, "%s", strerror(errno)); }

// Passes on the result of a system call, or throws if it is negative.
static inline jlong check_call(jlong result, const char *type) {
  if (UNLIKELY(result < 0)) throw_errno(type);
  return result;
}
static inline jlong check_io(jlong result) { return check_call(result, IO_EXCEPTION); }

// Java holds C addresses in longs.
static inline void *as_pointer(jlong address) { return (void *)(uintptr_t)address; }
static inline jlong as_address(const void *pointer) { return (jlong)(uintptr_t)pointer; }

// Binds a static method without parameters that tells a fact about Linux. `type` is "I", "S" or "Z".
#define NATIVE_CONSTANT(class_name, name, type, value) \
  NATIVE_CONSTANT_NAMED(UNIQUE(constant_), class_name, name, type, value)
#define NATIVE_CONSTANT_NAMED(function, class_name, name, type, value) \
  static jint function(void) { return value; }                         \
  NATIVE(class_name, name, "()" type, function, NATIVE_LEAF)

#define FD_TYPE "Ljava/io/FileDescriptor;"
#define STRING_TYPE "Ljava/lang/String;"

// The number in a java.io.FileDescriptor, or -1 once it is closed.
static inline int descriptor_get(const Object *descriptor) {
  return FIELD_AT(jint, descriptor, FIELD("java/io/FileDescriptor", "fd"));
}
static inline void descriptor_set(Object *descriptor, int fd) {
  FIELD_AT(jint, descriptor, FIELD("java/io/FileDescriptor", "fd")) = fd;
}
