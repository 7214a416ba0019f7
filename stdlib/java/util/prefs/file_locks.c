// The lock files of java.util.prefs. These natives return errno and do not throw.
#include "runtime/heap/heap.h"
#include "stdlib/posix/text.h"
#include "stdlib/posix/vfs.h"

#define OWNER "java/util/prefs/FileSystemPreferences"

static int set_lock(int fd, short type) { return fcntl(fd, F_SETLK, &(struct flock){.l_type = type}); }

static jint change_mode(Object *name, jint mode) {
  SCOPED_ARENA(arena);
  const char *path = platform_text(&arena, name);
  return VFS_CHANGE(AT_FDCWD, path, chmod(path, (mode_t)mode)) < 0 ? errno : 0;
}

// A new file gets exactly `mode`, whatever the umask, since other users lock the system's preferences too.
static int open_for_writing(const char *path, mode_t mode) {
  int fd = vfs_open(AT_FDCWD, path, O_WRONLY | O_CREAT | O_EXCL, mode);
  if (fd >= 0) fchmod(fd, mode);
  return fd < 0 && errno == EEXIST ? vfs_open(AT_FDCWD, path, O_WRONLY, 0) : fd;
}

// The result holds the descriptor, or 0, and then the error.
static IntArray *lock_file(Object *name, jint mode, jboolean shared) {
  SCOPED_ARENA(arena);
  const char *path = platform_text(&arena, name);
  int fd = shared ? vfs_open(AT_FDCWD, path, O_RDONLY, 0) : open_for_writing(path, (mode_t)mode);
  int error = fd < 0 || set_lock(fd, shared ? F_RDLCK : F_WRLCK) < 0 ? errno : 0;
  if (error && fd >= 0) vfs_close(fd);
  IntArray *result = heap_new_array(CLASS("[I"), 2);
  result->elements[0] = error ? 0 : fd;
  result->elements[1] = error;
  return result;
}

// Closing the file releases the lock.
static jint unlock_file(jint fd) { return vfs_close(fd) < 0 ? errno : 0; }

NATIVE(OWNER, "chmod", "(" STRING_TYPE "I)I", change_mode, 0);
NATIVE(OWNER, "lockFile0", "(" STRING_TYPE "IZ)[I", lock_file, 0);
NATIVE(OWNER, "unlockFile0", "(I)I", unlock_file, 0);
