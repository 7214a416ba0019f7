// The natives behind FileChannel. Buffers arrive as addresses of C memory.
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>

#include "runtime/thread/mapped_faults.h"
#include "stdlib/posix/vfs.h"
#include "stdlib/sun/nio/ch/status.h"

#define OWNER "sun/nio/ch/UnixFileDispatcherImpl"
#define LINUX "sun/nio/ch/FileDispatcherImpl"

static jint read_buffer(Object *descriptor, jlong buffer, jint size) {
  return (jint)read_status(vfs_read(descriptor_get(descriptor), as_pointer(buffer), (size_t)size), IO_EXCEPTION);
}
static jint read_buffer_at(Object *descriptor, jlong buffer, jint size, jlong offset) {
  int fd = descriptor_get(descriptor);
  return (jint)read_status(vfs_pread(fd, as_pointer(buffer), (size_t)size, offset), IO_EXCEPTION);
}
static jlong read_parts(Object *descriptor, jlong parts, jint count) {
  return read_status(vfs_readv(descriptor_get(descriptor), as_pointer(parts), count), IO_EXCEPTION);
}

static jint write_buffer(Object *descriptor, jlong buffer, jint size) {
  int fd = descriptor_get(descriptor);
  return (jint)io_status(BLOCKING(write(fd, as_pointer(buffer), (size_t)size)), IO_EXCEPTION);
}
static jint write_buffer_at(Object *descriptor, jlong buffer, jint size, jlong offset) {
  int fd = descriptor_get(descriptor);
  return (jint)io_status(BLOCKING(pwrite(fd, as_pointer(buffer), (size_t)size, offset)), IO_EXCEPTION);
}
static jlong write_parts(Object *descriptor, jlong parts, jint count) {
  int fd = descriptor_get(descriptor);
  return io_status(BLOCKING(writev(fd, as_pointer(parts), count)), IO_EXCEPTION);
}

NATIVE(OWNER, "read0", "(" FD_TYPE "JI)I", read_buffer, 0);
NATIVE(OWNER, "pread0", "(" FD_TYPE "JIJ)I", read_buffer_at, 0);
NATIVE(OWNER, "readv0", "(" FD_TYPE "JI)J", read_parts, 0);
NATIVE(OWNER, "write0", "(" FD_TYPE "JI)I", write_buffer, 0);
NATIVE(OWNER, "pwrite0", "(" FD_TYPE "JIJ)I", write_buffer_at, 0);
NATIVE(OWNER, "writev0", "(" FD_TYPE "JI)J", write_parts, 0);

static jint force(Object *descriptor, jboolean with_metadata) {
  int fd = descriptor_get(descriptor);
  return is_virtual_fd(fd) ? 0 : (jint)io_status(BLOCKING(with_metadata ? fsync(fd) : fdatasync(fd)), IO_EXCEPTION);
}

// A negative offset asks for the position.
static jlong seek(Object *descriptor, jlong offset) {
  int fd = descriptor_get(descriptor);
  return check_io(offset < 0 ? vfs_seek(fd, 0, SEEK_CUR) : vfs_seek(fd, offset, SEEK_SET));
}

static jint truncate_to(Object *descriptor, jlong size) {
  int fd = descriptor_get(descriptor);
  return (jint)io_status(BLOCKING(ftruncate(fd, size)), IO_EXCEPTION);
}

static jlong size_of(Object *descriptor) { return check_io(vfs_size(descriptor_get(descriptor))); }

static jint available(Object *descriptor) {
  int count = vfs_available(descriptor_get(descriptor));
  return count < 0 ? 0 : count;
}

static jboolean is_other(Object *descriptor) {
  struct statx status;
  check_io(vfs_fstat(descriptor_get(descriptor), &status));
  return !S_ISREG(status.stx_mode) && !S_ISDIR(status.stx_mode) && !S_ISLNK(status.stx_mode);
}

static void fill_key(Object *descriptor, LongArray *key) {
  ROOT(key);
  struct statx status;
  check_io(vfs_fstat(descriptor_get(descriptor), &status));
  key->elements[0] = (jlong)makedev(status.stx_dev_major, status.stx_dev_minor);
  key->elements[1] = (jlong)status.stx_ino;
}

static void close_number(jint fd) {
  if (fd != -1) check_io(vfs_close(fd));
}

// Returns the block size.
static jint set_direct(Object *descriptor) {
  int fd = descriptor_get(descriptor);
  check_io(fcntl(fd, F_SETFL, (int)check_io(fcntl(fd, F_GETFL)) | O_DIRECT));
  struct statvfs store;
  check_io(SYSCALL(fstatvfs(fd, &store)));
  return (jint)store.f_frsize;
}

NATIVE(OWNER, "force0", "(" FD_TYPE "Z)I", force, 0);
NATIVE(OWNER, "seek0", "(" FD_TYPE "J)J", seek, 0);
NATIVE(OWNER, "truncate0", "(" FD_TYPE "J)I", truncate_to, 0);
NATIVE(OWNER, "size0", "(" FD_TYPE ")J", size_of, 0);
NATIVE(OWNER, "available0", "(" FD_TYPE ")I", available, 0);
NATIVE(OWNER, "isOther0", "(" FD_TYPE ")Z", is_other, 0);
NATIVE(OWNER, "closeIntFD", "(I)V", close_number, 0);
NATIVE(OWNER, "setDirect0", "(" FD_TYPE ")I", set_direct, 0);
NATIVE("sun/nio/ch/FileKey", "init", "(" FD_TYPE "[J)V", fill_key, 0);

// Nobody can write a virtual file, so a shared lock on it always holds.
static int set_lock(int fd, int command, short type, jlong start, jlong size) {
  struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = start, .l_len = size == INT64_MAX ? 0 : size};
  return is_virtual_fd(fd) ? 0 : BLOCKING(fcntl(fd, command, &range));
}

static jint lock(Object *descriptor, jboolean wait, jlong start, jlong size, jboolean shared) {
  enum { NO_LOCK = -1, LOCKED = 0, INTERRUPTED = 2 };
  if (set_lock(descriptor_get(descriptor), wait ? F_SETLKW : F_SETLK, shared ? F_RDLCK : F_WRLCK, start, size) == 0)
    return LOCKED;
  if (!wait && (errno == EAGAIN || errno == EACCES)) return NO_LOCK;
  if (errno == EINTR) return INTERRUPTED;
  throw_errno(IO_EXCEPTION);
}

static void release(Object *descriptor, jlong start, jlong size) {
  check_io(set_lock(descriptor_get(descriptor), F_SETLK, F_UNLCK, start, size));
}

NATIVE(OWNER, "lock0", "(" FD_TYPE "ZJJZ)I", lock, 0);
NATIVE(OWNER, "release0", "(" FD_TYPE "JJ)V", release, 0);

static jlong page_size(void) { return getpagesize(); }

static jlong map(Object *descriptor, jint mode, jlong offset, jlong size, jboolean synchronous) {
  enum { MODE_READ_ONLY = 0, MODE_PRIVATE = 2 };
  int protection = mode == MODE_READ_ONLY ? PROT_READ : PROT_READ | PROT_WRITE;
  int flags = mode == MODE_PRIVATE ? MAP_PRIVATE : MAP_SHARED;
  if (synchronous) flags |= MAP_SYNC | MAP_SHARED_VALIDATE;
  mapped_faults_watch();
  void *memory = vfs_mmap(descriptor_get(descriptor), offset, (size_t)size, protection, flags);
  if (memory != MAP_FAILED) return as_address(memory);
  if (synchronous && errno == ENOTSUP) throw_new(IO_EXCEPTION, "map with mode MAP_SYNC unsupported");
  // FileChannel answers this one by collecting, and trying again.
  if (errno == ENOMEM) throw_new("java/lang/OutOfMemoryError", "Map failed");
  throw_errno(IO_EXCEPTION);
}

static jint unmap(jlong address, jlong size) {
  mapped_faults_restore();
  return (jint)check_io(BLOCKING(munmap(as_pointer(address), (size_t)size)));
}

NATIVE(OWNER, "allocationGranularity0", "()J", page_size, NATIVE_LEAF);
NATIVE(OWNER, "map0", "(" FD_TYPE "IJJZ)J", map, 0);
NATIVE(OWNER, "unmap0", "(JJ)I", unmap, 0);

static jlong transfer_status(ssize_t count) {
  return count < 0 && kernel_cannot_copy(errno) ? IO_UNSUPPORTED_CASE : io_status(count, IO_EXCEPTION);
}

static jlong transfer_to(Object *from, jlong position, jlong size, Object *to, jboolean append) {
  int source = descriptor_get(from), target = descriptor_get(to);
  if (append || is_virtual_fd(source)) return IO_UNSUPPORTED_CASE;
  off_t offset = position;
  ssize_t count = BLOCKING(copy_file_range(source, &offset, target, NULL, (size_t)size, 0));
  if (count < 0 && kernel_cannot_copy(errno)) count = BLOCKING(sendfile(target, source, &offset, (size_t)size));
  return transfer_status(count);
}

static jlong transfer_from(Object *from, Object *to, jlong position, jlong size, jboolean append) {
  int source = descriptor_get(from), target = descriptor_get(to);
  if (append || is_virtual_fd(source)) return IO_UNSUPPORTED_CASE;
  off_t offset = position;
  return transfer_status(BLOCKING(copy_file_range(source, NULL, target, &offset, (size_t)size, 0)));
}

NATIVE_NOTHING(LINUX, "init0");
NATIVE(LINUX, "transferTo0", "(" FD_TYPE "JJ" FD_TYPE "Z)J", transfer_to, 0);
NATIVE(LINUX, "transferFrom0", "(" FD_TYPE FD_TYPE "JJZ)J", transfer_from, 0);
