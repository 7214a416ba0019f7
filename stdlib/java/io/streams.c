// FileInputStream, FileOutputStream, RandomAccessFile, and the FileDescriptor that they share.
#include <stdlib.h>

#include "runtime/interp/call.h"
#include "stdlib/posix/text.h"
#include "stdlib/posix/vfs.h"

#define INPUT "java/io/FileInputStream"
#define OUTPUT "java/io/FileOutputStream"
#define RANDOM "java/io/RandomAccessFile"
#define DESCRIPTOR "java/io/FileDescriptor"

static int require_open(const Object *descriptor) {
  int fd = descriptor ? descriptor_get(descriptor) : -1;
  if (fd == -1) throw_new(IO_EXCEPTION, "Stream Closed");
  return fd;
}

static Object *input_descriptor(const Object *stream) { return get_ref(stream, FIELD(INPUT, "fd")); }
static Object *output_descriptor(const Object *stream) { return get_ref(stream, FIELD(OUTPUT, "fd")); }
static Object *random_descriptor(const Object *file) { return get_ref(file, FIELD(RANDOM, "fd")); }
static int input_fd(const Object *stream) { return require_open(input_descriptor(stream)); }
static int random_fd(const Object *file) { return require_open(random_descriptor(file)); }

_Noreturn static void throw_not_found(const char *path, int error) {
  Object *name = platform_string(path);
  ROOT(name);
  Object *reason = platform_string(strerror(error));
  throw_object(
      new_object(METHOD("java/io/FileNotFoundException", "<init>", "(" STRING_TYPE STRING_TYPE ")V"), name, reason));
}

static void open_into(Object *descriptor, Object *name, int flags) {
  ROOT(descriptor);
  SCOPED_ARENA(arena);
  char *path = platform_text(&arena, name);
  for (size_t end = strlen(path); end > 1 && path[end - 1] == '/';) path[--end] = 0;
  int fd = vfs_open(AT_FDCWD, path, flags, 0666);
  if (fd < 0) throw_not_found(path, errno);
  struct statx status;
  if (flags == O_RDONLY && vfs_fstat(fd, &status) == 0 && S_ISDIR(status.stx_mode)) {
    vfs_close(fd);
    throw_not_found(path, EISDIR);
  }
  descriptor_set(descriptor, fd);
  FIELD_AT(jboolean, descriptor, FIELD(DESCRIPTOR, "append")) = (flags & O_APPEND) != 0;
}

// An array can move while a system call waits, so its bytes pass through one of these.
typedef struct {
  void *large;
  char small[8192];
} Staging;

static void staging_free(Staging *staging) { free(staging->large); }

#define SCOPED_STAGING(name) \
  Staging name;              \
  (name).large = NULL;       \
  DEFER(staging_free, &(name))

static void *staging_reserve(Staging *staging, size_t size) {
  if (size <= sizeof staging->small) return staging->small;
  staging->large = malloc(size);
  if (!staging->large) throw_new("java/lang/OutOfMemoryError", NULL);
  return staging->large;
}

static void check_range(const ByteArray *bytes, jint offset, jint length) {
  REQUIRE_NON_NULL(bytes);
  if (offset < 0 || length < 0 || length > bytes->length - offset)
    throw_new("java/lang/IndexOutOfBoundsException", NULL);
}

static jint read_byte(int fd) {
  uint8_t byte = 0;
  return check_io(RESTARTING(vfs_read(fd, &byte, 1))) ? byte : -1;
}

static jint read_staged(int fd, ByteArray *bytes, jint offset, jint length) {
  ROOT(bytes);
  SCOPED_STAGING(staging);
  void *buffer = staging_reserve(&staging, (size_t)length);
  jint count = (jint)check_io(RESTARTING(vfs_read(fd, buffer, (size_t)length)));
  memcpy(bytes->elements + offset, buffer, (size_t)count);
  return count;
}

static jint read_bytes(const Object *descriptor, ByteArray *bytes, jint offset, jint length) {
  check_range(bytes, offset, length);
  if (length == 0) return 0;
  int fd = require_open(descriptor);
  jint count = is_virtual_fd(fd) ? (jint)check_io(virtual_read(fd, bytes->elements + offset, (size_t)length, -1))
                                 : read_staged(fd, bytes, offset, length);
  return count ? count : -1;
}

static void write_byte(const Object *descriptor, jint value) {
  uint8_t byte = (uint8_t)value;
  check_io(vfs_write_all(require_open(descriptor), &byte, 1));
}

static void write_bytes(const Object *descriptor, const ByteArray *bytes, jint offset, jint length) {
  check_range(bytes, offset, length);
  if (length == 0) return;
  int fd = require_open(descriptor);
  SCOPED_STAGING(staging);
  void *buffer = staging_reserve(&staging, (size_t)length);
  memcpy(buffer, bytes->elements + offset, (size_t)length);
  check_io(vfs_write_all(fd, buffer, (size_t)length));
}

static void input_open(Object *stream, Object *name) { open_into(input_descriptor(stream), name, O_RDONLY); }
static jint input_read(Object *stream) { return read_byte(input_fd(stream)); }
static jint input_read_bytes(Object *stream, ByteArray *bytes, jint offset, jint length) {
  return read_bytes(input_descriptor(stream), bytes, offset, length);
}
static jlong input_length(Object *stream) { return check_io(vfs_size(input_fd(stream))); }
static jlong input_position(Object *stream) { return check_io(vfs_seek(input_fd(stream), 0, SEEK_CUR)); }
static jint input_available(Object *stream) { return (jint)check_io(vfs_available(input_fd(stream))); }

static jlong input_skip(Object *stream, jlong count) {
  int fd = input_fd(stream);
  jlong start = check_io(vfs_seek(fd, 0, SEEK_CUR));
  return check_io(vfs_seek(fd, count, SEEK_CUR)) - start;
}

static jboolean input_is_regular(Object *, Object *descriptor) {
  struct statx status;
  return vfs_fstat(descriptor_get(descriptor), &status) == 0 && S_ISREG(status.stx_mode);
}

NATIVE_NOTHING(INPUT, "initIDs");
NATIVE(INPUT, "open0", "(" STRING_TYPE ")V", input_open, 0);
NATIVE(INPUT, "read0", "()I", input_read, 0);
NATIVE(INPUT, "readBytes", "([BII)I", input_read_bytes, 0);
NATIVE(INPUT, "length0", "()J", input_length, 0);
NATIVE(INPUT, "position0", "()J", input_position, 0);
NATIVE(INPUT, "skip0", "(J)J", input_skip, 0);
NATIVE(INPUT, "available0", "()I", input_available, 0);
NATIVE(INPUT, "isRegularFile0", "(" FD_TYPE ")Z", input_is_regular, 0);

static void output_open(Object *stream, Object *name, jboolean append) {
  open_into(output_descriptor(stream), name, O_WRONLY | O_CREAT | (append ? O_APPEND : O_TRUNC));
}
// O_APPEND makes the last parameter of these two needless.
static void output_write(Object *stream, jint value, jboolean) { write_byte(output_descriptor(stream), value); }
static void output_write_bytes(Object *stream, ByteArray *bytes, jint offset, jint length, jboolean) {
  write_bytes(output_descriptor(stream), bytes, offset, length);
}

NATIVE_NOTHING(OUTPUT, "initIDs");
NATIVE(OUTPUT, "open0", "(" STRING_TYPE "Z)V", output_open, 0);
NATIVE(OUTPUT, "write", "(IZ)V", output_write, 0);
NATIVE(OUTPUT, "writeBytes", "([BIIZ)V", output_write_bytes, 0);

static void random_open(Object *file, Object *name, jint mode) {
  enum { MODE_WRITE = 2, MODE_SYNC = 4, MODE_DSYNC = 8 };
  int flags = mode & MODE_WRITE ? O_RDWR | O_CREAT : O_RDONLY;
  if (mode & MODE_SYNC) flags |= O_SYNC;
  if (mode & MODE_DSYNC) flags |= O_DSYNC;
  open_into(random_descriptor(file), name, flags);
}

static jint random_read(Object *file) { return read_byte(random_fd(file)); }
static jint random_read_bytes(Object *file, ByteArray *bytes, jint offset, jint length) {
  return read_bytes(random_descriptor(file), bytes, offset, length);
}
static void random_write(Object *file, jint value) { write_byte(random_descriptor(file), value); }
static void random_write_bytes(Object *file, ByteArray *bytes, jint offset, jint length) {
  write_bytes(random_descriptor(file), bytes, offset, length);
}
static jlong random_position(Object *file) { return check_io(vfs_seek(random_fd(file), 0, SEEK_CUR)); }
static void random_seek(Object *file, jlong position) { check_io(vfs_seek(random_fd(file), position, SEEK_SET)); }
static jlong random_length(Object *file) { return check_io(vfs_size(random_fd(file))); }

static void random_set_length(Object *file, jlong length) {
  int fd = random_fd(file);
  jlong position = check_io(vfs_seek(fd, 0, SEEK_CUR));
  check_io(SYSCALL(ftruncate(fd, length)));
  if (position > length) check_io(vfs_seek(fd, 0, SEEK_END));
}

NATIVE_NOTHING(RANDOM, "initIDs");
NATIVE(RANDOM, "open0", "(" STRING_TYPE "I)V", random_open, 0);
NATIVE(RANDOM, "read0", "()I", random_read, 0);
NATIVE(RANDOM, "readBytes0", "([BII)I", random_read_bytes, 0);
NATIVE(RANDOM, "write0", "(I)V", random_write, 0);
NATIVE(RANDOM, "writeBytes0", "([BII)V", random_write_bytes, 0);
NATIVE(RANDOM, "getFilePointer", "()J", random_position, 0);
NATIVE(RANDOM, "seek0", "(J)V", random_seek, 0);
NATIVE(RANDOM, "length0", "()J", random_length, 0);
NATIVE(RANDOM, "setLength0", "(J)V", random_set_length, 0);

static void descriptor_sync(Object *descriptor) {
  int fd = descriptor_get(descriptor);
  if (!is_virtual_fd(fd) && SYSCALL(fsync(fd)) < 0) throw_new("java/io/SyncFailedException", "sync failed");
}

// Only Windows has handles.
static jlong descriptor_handle(jint) { return -1; }

static jboolean descriptor_appends(jint fd) {
  int flags = fcntl(fd, F_GETFL);
  return flags >= 0 && (flags & O_APPEND);
}

static void descriptor_close(Object *descriptor) {
  int fd = descriptor_get(descriptor);
  if (fd == -1) return;
  // First, so that other threads stop using a number that may soon name another file.
  descriptor_set(descriptor, -1);
  check_io(vfs_close_stream(fd));
}

static void cleanup_close(jint fd, jlong) {
  if (fd != -1) check_io(vfs_close(fd));
}

NATIVE_NOTHING(DESCRIPTOR, "initIDs");
NATIVE(DESCRIPTOR, "sync0", "()V", descriptor_sync, 0);
NATIVE(DESCRIPTOR, "getHandle", "(I)J", descriptor_handle, NATIVE_LEAF | NATIVE_PURE);
NATIVE(DESCRIPTOR, "getAppend", "(I)Z", descriptor_appends, NATIVE_LEAF);
NATIVE(DESCRIPTOR, "close0", "()V", descriptor_close, 0);
NATIVE("java/io/FileCleanable", "cleanupClose0", "(IJ)V", cleanup_close, 0);
