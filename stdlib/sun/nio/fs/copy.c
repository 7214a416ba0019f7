// The copying of a file's content for Files.copy.
#include <sys/sendfile.h>

#include "stdlib/posix/vfs.h"
#include "stdlib/sun/nio/ch/status.h"
#include "stdlib/sun/nio/fs/errors.h"

// Another thread cancels an interruptible copy by setting the int at this address.
static void check_cancelled(jlong flag) {
  if (flag && __atomic_load_n((jint *)as_pointer(flag), __ATOMIC_RELAXED)) throw_unix(ECANCELED);
}

static void buffered_copy(jint target, jint source, jlong buffer, jint size, jlong cancel_flag) {
  for (;;) {
    jint count = check_unix(RESTARTING(vfs_read(source, as_pointer(buffer), (size_t)size)));
    if (count == 0) return;
    check_cancelled(cancel_flag);
    check_unix(vfs_write_all(target, as_pointer(buffer), (size_t)count));
  }
}

static jint direct_copy(jint target, jint source, jlong cancel_flag) {
  if (is_virtual_fd(source)) return IO_UNSUPPORTED_CASE;
  size_t step = cancel_flag ? 1 << 20 : 0x7FFFF000;
  ssize_t count = 0;
  while ((count = SYSCALL(copy_file_range(source, NULL, target, NULL, step, 0))) > 0) check_cancelled(cancel_flag);
  if (count < 0 && !kernel_cannot_copy(errno)) throw_unix(errno);
  // This also follows success, since files such as those in /proc look empty to copy_file_range.
  while ((count = SYSCALL(sendfile(target, source, NULL, step))) > 0) check_cancelled(cancel_flag);
  if (count == 0) return 0;
  if (errno == EAGAIN) return IO_UNAVAILABLE;
  if (!kernel_cannot_copy(errno)) throw_unix(errno);
  return IO_UNSUPPORTED_CASE;
}

static jint advise(jint fd, jlong offset, jlong size, jint advice) {
  return is_virtual_fd(fd) ? 0 : BLOCKING(posix_fadvise(fd, offset, size, advice));
}

NATIVE("sun/nio/fs/UnixFileSystem", "bufferedCopy0", "(IIJIJ)V", buffered_copy, 0);
NATIVE("sun/nio/fs/LinuxNativeDispatcher", "directCopy0", "(IIJ)I", direct_copy, 0);
NATIVE("sun/nio/fs/LinuxNativeDispatcher", "posix_fadvise", "(IJJI)I", advise, 0);
