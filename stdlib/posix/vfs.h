// File operations that work alike on real files and on the archive's virtual ones.
// - Each is the system call of the same name: failure is -1 or null, with errno set.
// - They block the calling Java thread while they wait, so they may collect, and take no pointer into the heap.
// - Only the reads and writes can fail with EINTR.
#pragma once

#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include "stdlib/posix/calls.h"
#include "stdlib/posix/virtual.h"

// `java` lifts the soft limit on descriptors at start-up; here that waits until it matters. Returns whether it rose.
bool vfs_raise_fd_limit(void);

int vfs_open(int directory, const char *path, int flags, mode_t mode);
int vfs_stat(int directory, const char *path, int flags, struct statx *status);
int vfs_access(const char *path, int mode);
// `resolved` has PATH_MAX bytes.
char *vfs_realpath(const char *path, char *resolved);
ssize_t vfs_readlink(const char *path, char *target, size_t size);

// True, with errno set to EROFS, for a virtual path.
bool vfs_is_read_only(int directory, const char *path);
// Makes a system call that changes the file at `path`.
#define VFS_CHANGE(directory, path, call) (vfs_is_read_only(directory, path) ? -1 : SYSCALL(call))

int vfs_fstat(int fd, struct statx *status);
int vfs_dup(int fd);
int vfs_close(int fd);
// Leaves /dev/null in the place of a standard stream, so that no later file gets its number.
int vfs_close_stream(int fd);
ssize_t vfs_read(int fd, void *buffer, size_t size);
ssize_t vfs_pread(int fd, void *buffer, size_t size, off_t offset);
ssize_t vfs_readv(int fd, const struct iovec *parts, int count);
// Reads the start of a file into `text`, and puts a zero byte after it. Returns its length.
ssize_t vfs_read_text(const char *path, char *text, size_t capacity);
// Writes everything, through signals and short writes.
int vfs_write_all(int fd, const void *buffer, size_t size);
off_t vfs_seek(int fd, off_t offset, int whence);
// Also of a block device.
off_t vfs_size(int fd);
// How many bytes can be read without waiting, at most INT_MAX.
int vfs_available(int fd);
// Fails with MAP_FAILED. The result is released by munmap.
void *vfs_mmap(int fd, off_t offset, size_t size, int protection, int flags);
// Never collects.
int vfs_set_blocking(int fd, bool blocking);

typedef struct Directory Directory;

Directory *directory_open(const char *path);
// Takes over the descriptor if it succeeds.
Directory *directory_of_fd(int fd);
// The next name, which may be "." or "..". At the end it is null, and errno is 0.
const char *directory_next(Directory *directory);
// Never collects.
void directory_close(Directory *directory);
