// What all channels do with descriptors: IOUtil, closing, and waking a thread that waits in a system call.
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "stdlib/posix/vfs.h"
#include "stdlib/sun/nio/ch/status.h"

#define UTIL "sun/nio/ch/IOUtil"
#define DISPATCHER "sun/nio/ch/UnixDispatcher"
#define THREAD "sun/nio/ch/NativeThread"

// The read end is in the high half.
static jlong make_pipe(jboolean blocking) {
  int ends[2];
  check_io(pipe2(ends, O_CLOEXEC | (blocking ? 0 : O_NONBLOCK)));
  return ((jlong)ends[0] << 32) | ends[1];
}

static jint write_one(jint fd, jbyte byte) { return (jint)io_status(BLOCKING(write(fd, &byte, 1)), IO_EXCEPTION); }

static jint drain_one(jint fd) {
  char byte = 0;
  jint status = (jint)io_status(BLOCKING(read(fd, &byte, 1)), IO_EXCEPTION);
  return status == IO_UNAVAILABLE ? 0 : status;
}

// Returns whether there was anything to read.
static jboolean drain(jint fd) {
  char discarded[128];
  for (bool any = false;; any = true) {
    jlong count = io_status(SYSCALL(read(fd, discarded, sizeof discarded)), IO_EXCEPTION);
    if (count < (jlong)sizeof discarded) return any || count > 0;
  }
}

static void configure_blocking(Object *descriptor, jboolean blocking) {
  check_io(vfs_set_blocking(descriptor_get(descriptor), blocking));
}

static void prepare_for_channels(void) { vfs_raise_fd_limit(); }

static jint fd_limit(void) {
  struct rlimit limit;
  check_io(getrlimit(RLIMIT_NOFILE, &limit));
  return limit.rlim_max > INT_MAX ? INT_MAX : (jint)limit.rlim_max;
}

static jlong max_gathered_size(void) { return INT_MAX; }

NATIVE(UTIL, "initIDs", "()V", prepare_for_channels, NATIVE_LEAF);
NATIVE(UTIL, "makePipe", "(Z)J", make_pipe, 0);
NATIVE(UTIL, "write1", "(IB)I", write_one, 0);
NATIVE(UTIL, "drain", "(I)Z", drain, 0);
NATIVE(UTIL, "drain1", "(I)I", drain_one, 0);
NATIVE(UTIL, "configureBlocking", "(" FD_TYPE "Z)V", configure_blocking, 0);
NATIVE(UTIL, "fdVal", "(" FD_TYPE ")I", descriptor_get, NATIVE_LEAF);
NATIVE(UTIL, "setfdVal", "(" FD_TYPE "I)V", descriptor_set, NATIVE_LEAF);
NATIVE(UTIL, "fdLimit", "()I", fd_limit, 0);
NATIVE_CONSTANT(UTIL, "iovMax", "I", IOV_MAX);
NATIVE(UTIL, "writevMax", "()J", max_gathered_size, NATIVE_LEAF | NATIVE_PURE);

static void close_channel(Object *descriptor) {
  int fd = descriptor_get(descriptor);
  if (fd != -1) check_io(vfs_close(fd));
}

// Closes the file but keeps its number taken, by a socket without a peer, while other threads may still use it.
static void pre_close(Object *descriptor) {
  static VmLock lock;
  static int dead_socket = -1;
  int fd = descriptor_get(descriptor);
  {
    SCOPED_LOCK(&lock);
    if (dead_socket < 0) {
      int ends[2];
      check_io(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends));
      close(ends[1]);
      dead_socket = ends[0];
    }
  }
  check_io(SYSCALL(dup3(dead_socket, fd, O_CLOEXEC)));
}

NATIVE_NOTHING(DISPATCHER, "init");
NATIVE(DISPATCHER, "close0", "(" FD_TYPE ")V", close_channel, 0);
NATIVE(DISPATCHER, "preClose0", "(" FD_TYPE ")V", pre_close, 0);

static void ignore_signal(int) {}
static jlong current_native_thread(void) { return (jlong)pthread_self(); }

// A handler without SA_RESTART makes the thread's system call fail with EINTR.
static void wake_thread(jlong thread) {
  int wake_signal = SIGRTMAX - 2;
  check_io(sigaction(wake_signal, &(struct sigaction){.sa_handler = ignore_signal}, NULL));
  errno = pthread_kill((pthread_t)thread, wake_signal);
  if (errno) throw_errno(IO_EXCEPTION);
}

NATIVE_NOTHING(THREAD, "init");
NATIVE(THREAD, "current0", "()J", current_native_thread, NATIVE_LEAF);
NATIVE(THREAD, "signal0", "(J)V", wake_thread, 0);
NATIVE_CONSTANT(THREAD, "supportPendingSignals0", "Z", false);
