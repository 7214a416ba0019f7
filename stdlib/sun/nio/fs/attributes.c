// UnixNativeDispatcher's operations on a file's status, permissions, times and extended attributes.
#include <sys/sysmacros.h>
#include <sys/xattr.h>

#include "stdlib/posix/vfs.h"
#include "stdlib/sun/nio/fs/errors.h"

#define OWNER "sun/nio/fs/UnixNativeDispatcher"
#define ATTRIBUTES "sun/nio/fs/UnixFileAttributes"
#define ATTRIBUTE(type, name) FIELD_AT(type, attributes, FIELD(ATTRIBUTES, name))

static void fill_attributes(Object *attributes, const struct statx *status) {
  ATTRIBUTE(jint, "st_mode") = status->stx_mode;
  ATTRIBUTE(jlong, "st_ino") = (jlong)status->stx_ino;
  ATTRIBUTE(jlong, "st_dev") = (jlong)makedev(status->stx_dev_major, status->stx_dev_minor);
  ATTRIBUTE(jlong, "st_rdev") = (jlong)makedev(status->stx_rdev_major, status->stx_rdev_minor);
  ATTRIBUTE(jint, "st_nlink") = (jint)status->stx_nlink;
  ATTRIBUTE(jint, "st_uid") = (jint)status->stx_uid;
  ATTRIBUTE(jint, "st_gid") = (jint)status->stx_gid;
  ATTRIBUTE(jlong, "st_size") = (jlong)status->stx_size;
  ATTRIBUTE(jlong, "st_atime_sec") = status->stx_atime.tv_sec;
  ATTRIBUTE(jlong, "st_atime_nsec") = status->stx_atime.tv_nsec;
  ATTRIBUTE(jlong, "st_mtime_sec") = status->stx_mtime.tv_sec;
  ATTRIBUTE(jlong, "st_mtime_nsec") = status->stx_mtime.tv_nsec;
  ATTRIBUTE(jlong, "st_ctime_sec") = status->stx_ctime.tv_sec;
  ATTRIBUTE(jlong, "st_ctime_nsec") = status->stx_ctime.tv_nsec;
  ATTRIBUTE(jlong, "st_birthtime_sec") = status->stx_btime.tv_sec;
  ATTRIBUTE(jlong, "st_birthtime_nsec") = status->stx_btime.tv_nsec;
  ATTRIBUTE(jboolean, "birthtime_available") = (status->stx_mask & STATX_BTIME) != 0;
}

// Returns errno, or 0.
static jint try_stat(jint directory, jlong path, jint flags, Object *attributes) {
  ROOT(attributes);
  struct statx status;
  if (vfs_stat(directory, as_pointer(path), flags, &status) < 0) return errno;
  fill_attributes(attributes, &status);
  return 0;
}

static void stat_at(jint directory, jlong path, jint flags, Object *attributes) {
  int error = try_stat(directory, path, flags, attributes);
  if (error) throw_unix(error);
}
static jint stat_path(jlong path, Object *attributes) { return try_stat(AT_FDCWD, path, 0, attributes); }
static void stat_link(jlong path, Object *attributes) { stat_at(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, attributes); }

static void stat_fd(jint fd, Object *attributes) {
  ROOT(attributes);
  struct statx status;
  check_unix(vfs_fstat(fd, &status));
  fill_attributes(attributes, &status);
}

NATIVE(OWNER, "stat0", "(JL" ATTRIBUTES ";)I", stat_path, 0);
NATIVE(OWNER, "lstat0", "(JL" ATTRIBUTES ";)V", stat_link, 0);
NATIVE(OWNER, "fstat0", "(IL" ATTRIBUTES ";)V", stat_fd, 0);
NATIVE(OWNER, "fstatat0", "(IJIL" ATTRIBUTES ";)V", stat_at, 0);

static void require_writable(int fd) {
  if (is_virtual_fd(fd)) throw_unix(EROFS);
}

static void change_owner(jlong path, jint user, jint group) {
  check_unix(VFS_CHANGE(AT_FDCWD, as_pointer(path), chown(as_pointer(path), (uid_t)user, (gid_t)group)));
}
static void change_link_owner(jlong path, jint user, jint group) {
  check_unix(VFS_CHANGE(AT_FDCWD, as_pointer(path), lchown(as_pointer(path), (uid_t)user, (gid_t)group)));
}
static void change_fd_owner(jint fd, jint user, jint group) {
  require_writable(fd);
  check_unix(SYSCALL(fchown(fd, (uid_t)user, (gid_t)group)));
}

static void change_mode_at(jint directory, jlong path, jint mode, jint flags) {
  check_unix(VFS_CHANGE(directory, as_pointer(path), fchmodat(directory, as_pointer(path), (mode_t)mode, flags)));
}
static void change_mode(jlong path, jint mode) { change_mode_at(AT_FDCWD, path, mode, 0); }
static void change_fd_mode(jint fd, jint mode) {
  require_writable(fd);
  check_unix(SYSCALL(fchmod(fd, (mode_t)mode)));
}

static struct timespec from_nanoseconds(jlong time) { return (struct timespec){time / 1000000000, time % 1000000000}; }

static void set_fd_times(jint fd, jlong accessed, jlong modified) {
  require_writable(fd);
  struct timespec times[2] = {from_nanoseconds(accessed), from_nanoseconds(modified)};
  check_unix(SYSCALL(futimens(fd, times)));
}

static void set_times_at(jint directory, jlong path, jlong accessed, jlong modified, jint flags) {
  struct timespec times[2] = {from_nanoseconds(accessed), from_nanoseconds(modified)};
  check_unix(VFS_CHANGE(directory, as_pointer(path), utimensat(directory, as_pointer(path), times, flags)));
}

NATIVE(OWNER, "chown0", "(JII)V", change_owner, 0);
NATIVE(OWNER, "lchown0", "(JII)V", change_link_owner, 0);
NATIVE(OWNER, "fchown0", "(III)V", change_fd_owner, 0);
NATIVE(OWNER, "chmod0", "(JI)V", change_mode, 0);
NATIVE(OWNER, "fchmod0", "(II)V", change_fd_mode, 0);
NATIVE(OWNER, "fchmodat0", "(IJII)V", change_mode_at, 0);
// A symbolic link has no mode of its own on Linux.
NATIVE_CONSTANT(OWNER, "fchmodatNoFollowSupported0", "Z", false);
NATIVE(OWNER, "futimens0", "(IJJ)V", set_fd_times, 0);
NATIVE(OWNER, "utimensat0", "(IJJJI)V", set_times_at, 0);

static jint get_extended(jint fd, jlong name, jlong value, jint size) {
  if (is_virtual_fd(fd)) throw_unix(ENODATA);
  return check_unix(SYSCALL(fgetxattr(fd, as_pointer(name), as_pointer(value), (size_t)size)));
}
static void set_extended(jint fd, jlong name, jlong value, jint size) {
  require_writable(fd);
  check_unix(SYSCALL(fsetxattr(fd, as_pointer(name), as_pointer(value), (size_t)size, 0)));
}
static void remove_extended(jint fd, jlong name) {
  require_writable(fd);
  check_unix(SYSCALL(fremovexattr(fd, as_pointer(name))));
}
static jint list_extended(jint fd, jlong names, jint size) {
  return is_virtual_fd(fd) ? 0 : check_unix(SYSCALL(flistxattr(fd, as_pointer(names), (size_t)size)));
}

NATIVE(OWNER, "fgetxattr0", "(IJJI)I", get_extended, 0);
NATIVE(OWNER, "fsetxattr0", "(IJJI)V", set_extended, 0);
NATIVE(OWNER, "fremovexattr0", "(IJ)V", remove_extended, 0);
NATIVE(OWNER, "flistxattr", "(IJI)I", list_extended, 0);
