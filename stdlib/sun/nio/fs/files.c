// UnixNativeDispatcher's operations on names, descriptors and directories. Paths arrive as addresses of C text.
#include "stdlib/posix/vfs.h"

#include <stdio.h>

#include "stdlib/posix/text.h"
#include "stdlib/sun/nio/fs/errors.h"

#define OWNER "sun/nio/fs/UnixNativeDispatcher"

static jint capabilities(void) {
  enum { SUPPORTS_OPENAT = 1 << 1, SUPPORTS_XATTR = 1 << 3, SUPPORTS_BIRTHTIME = 1 << 16 };
  return SUPPORTS_OPENAT | SUPPORTS_XATTR | SUPPORTS_BIRTHTIME;
}

static ByteArray *error_text(jint error) { return byte_array_of_text(strerror(error)); }

static ByteArray *working_directory(void) {
  char path[PATH_MAX + 1];
  return byte_array_of_text(check_unix_pointer(getcwd(path, sizeof path)));
}

NATIVE(OWNER, "init", "()I", capabilities, NATIVE_LEAF | NATIVE_PURE);
NATIVE(OWNER, "strerror", "(I)[B", error_text, 0);
NATIVE(OWNER, "getcwd", "()[B", working_directory, 0);

// Two flags differ between processors. The class files have the values of their own JDK's, which are either x86-64's or
// AArch64's. No other flag of theirs has any of these four bits.
static int open_flags(jint flags) {
  enum { JAVA_DIRECT = 040000 | 0200000, JAVA_NOFOLLOW = 0400000 | 0100000 };
  return (flags & ~(JAVA_DIRECT | JAVA_NOFOLLOW)) | (flags & JAVA_DIRECT ? O_DIRECT : 0) |
         (flags & JAVA_NOFOLLOW ? O_NOFOLLOW : 0);
}

static jint open_at(jint directory, jlong path, jint flags, jint mode) {
  return check_unix(vfs_open(directory, as_pointer(path), open_flags(flags), (mode_t)mode));
}
static jint open_path(jlong path, jint flags, jint mode) { return open_at(AT_FDCWD, path, flags, mode); }
static jint duplicate(jint fd) { return check_unix(vfs_dup(fd)); }
static void close_fd(jint fd) { check_unix(vfs_close(fd)); }
static jint read_fd(jint fd, jlong buffer, jint size) {
  return check_unix(RESTARTING(vfs_read(fd, as_pointer(buffer), (size_t)size)));
}
static jint write_fd(jint fd, jlong buffer, jint size) {
  return check_unix(SYSCALL(write(fd, as_pointer(buffer), (size_t)size)));
}

NATIVE(OWNER, "open0", "(JII)I", open_path, 0);
NATIVE(OWNER, "openat0", "(IJII)I", open_at, 0);
NATIVE(OWNER, "dup", "(I)I", duplicate, 0);
NATIVE(OWNER, "close0", "(I)V", close_fd, 0);
NATIVE(OWNER, "read0", "(IJI)I", read_fd, 0);
NATIVE(OWNER, "write0", "(IJI)I", write_fd, 0);

static void make_link(jlong existing, jlong path) {
  if (vfs_is_read_only(AT_FDCWD, as_pointer(existing))) throw_unix(EXDEV);
  check_unix(VFS_CHANGE(AT_FDCWD, as_pointer(path), link(as_pointer(existing), as_pointer(path))));
}
static void make_symbolic_link(jlong target, jlong path) {
  check_unix(VFS_CHANGE(AT_FDCWD, as_pointer(path), symlink(as_pointer(target), as_pointer(path))));
}
static void make_node(jlong path, jint mode, jlong device) {
  check_unix(VFS_CHANGE(AT_FDCWD, as_pointer(path), mknod(as_pointer(path), (mode_t)mode, (dev_t)device)));
}
static void make_directory(jlong path, jint mode) {
  Location location;
  if (virtual_locate(&location, AT_FDCWD, as_pointer(path))) throw_unix(location.entry ? EEXIST : EROFS);
  check_unix(SYSCALL(mkdir(location.path, (mode_t)mode)));
}
static void unlink_at(jint directory, jlong path, jint flags) {
  check_unix(VFS_CHANGE(directory, as_pointer(path), unlinkat(directory, as_pointer(path), flags)));
}
static void unlink_path(jlong path) { unlink_at(AT_FDCWD, path, 0); }
static void remove_directory(jlong path) { unlink_at(AT_FDCWD, path, AT_REMOVEDIR); }

static void rename_at(jint from_directory, jlong from, jint to_directory, jlong to) {
  if (vfs_is_read_only(from_directory, as_pointer(from))) throw_unix(EROFS);
  check_unix(VFS_CHANGE(to_directory, as_pointer(to),
                        renameat(from_directory, as_pointer(from), to_directory, as_pointer(to))));
}
static void rename_path(jlong from, jlong to) { rename_at(AT_FDCWD, from, AT_FDCWD, to); }

static ByteArray *read_link(jlong path) {
  char target[PATH_MAX];
  return byte_array_new(target, (size_t)check_unix(vfs_readlink(as_pointer(path), target, sizeof target)));
}

static ByteArray *real_path(jlong path) {
  char resolved[PATH_MAX];
  return byte_array_of_text(check_unix_pointer(vfs_realpath(as_pointer(path), resolved)));
}

static jint access_error(jlong path, jint mode) { return vfs_access(as_pointer(path), mode) < 0 ? errno : 0; }

NATIVE(OWNER, "link0", "(JJ)V", make_link, 0);
NATIVE(OWNER, "symlink0", "(JJ)V", make_symbolic_link, 0);
NATIVE(OWNER, "mknod0", "(JIJ)V", make_node, 0);
NATIVE(OWNER, "mkdir0", "(JI)V", make_directory, 0);
NATIVE(OWNER, "unlink0", "(J)V", unlink_path, 0);
NATIVE(OWNER, "unlinkat0", "(IJI)V", unlink_at, 0);
NATIVE(OWNER, "rmdir0", "(J)V", remove_directory, 0);
NATIVE(OWNER, "rename0", "(JJ)V", rename_path, 0);
NATIVE(OWNER, "renameat0", "(IJIJ)V", rename_at, 0);
NATIVE(OWNER, "readlink0", "(J)[B", read_link, 0);
NATIVE(OWNER, "realpath0", "(J)[B", real_path, 0);
NATIVE(OWNER, "access0", "(JI)I", access_error, 0);

static jlong open_directory(jlong path) { return as_address(check_unix_pointer(directory_open(as_pointer(path)))); }
static jlong open_directory_fd(jint fd) { return as_address(check_unix_pointer(directory_of_fd(fd))); }
static void close_directory(jlong directory) { directory_close(as_pointer(directory)); }

static ByteArray *read_directory(jlong directory) {
  const char *name = directory_next(as_pointer(directory));
  if (!name && errno) throw_unix(errno);
  return name ? byte_array_of_text(name) : NULL;
}

NATIVE(OWNER, "opendir0", "(J)J", open_directory, 0);
NATIVE(OWNER, "fdopendir", "(I)J", open_directory_fd, 0);
NATIVE(OWNER, "readdir0", "(J)[B", read_directory, 0);
NATIVE(OWNER, "closedir", "(J)V", close_directory, 0);
