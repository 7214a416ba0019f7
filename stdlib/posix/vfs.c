// Sends each file operation to the kernel or to the archive.
#include "stdlib/posix/vfs.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/resource.h>

bool vfs_raise_fd_limit(void) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) < 0 || limit.rlim_cur == limit.rlim_max) return false;
  limit.rlim_cur = limit.rlim_max;
  return setrlimit(RLIMIT_NOFILE, &limit) == 0;
}

int vfs_open(int directory, const char *path, int flags, mode_t mode) {
  Location location;
  if (virtual_locate(&location, directory, path)) return virtual_open(&location, flags);
  for (;;) {
    int fd = SYSCALL(openat(directory, location.path, flags | O_CLOEXEC, mode));
    if (fd >= 0 || errno != EMFILE || !vfs_raise_fd_limit()) return fd;
  }
}

int vfs_stat(int directory, const char *path, int flags, struct statx *status) {
  Location location;
  if (virtual_locate(&location, directory, path)) return virtual_stat(location.entry, status);
  return SYSCALL(statx(directory, location.path, flags, STATX_BASIC_STATS | STATX_BTIME, status));
}

int vfs_access(const char *path, int mode) {
  Location location;
  if (!virtual_locate(&location, AT_FDCWD, path)) return SYSCALL(access(location.path, mode));
  if (!location.entry) return -1;
  if (!(mode & W_OK) && (!(mode & X_OK) || archive_is_directory(location.entry))) return 0;
  errno = mode & W_OK ? EROFS : EACCES;
  return -1;
}

char *vfs_realpath(const char *path, char *resolved) {
  Location location;
  if (!virtual_locate(&location, AT_FDCWD, path)) return BLOCKING(realpath(location.path, resolved));
  return location.entry ? memcpy(resolved, location.path, strlen(location.path) + 1) : NULL;
}

ssize_t vfs_readlink(const char *path, char *target, size_t size) {
  Location location;
  if (!virtual_locate(&location, AT_FDCWD, path)) return SYSCALL(readlink(location.path, target, size));
  if (location.entry) errno = EINVAL;
  return -1;
}

bool vfs_is_read_only(int directory, const char *path) {
  Location location;
  if (!virtual_locate(&location, directory, path)) return false;
  errno = EROFS;
  return true;
}

int vfs_fstat(int fd, struct statx *status) {
  if (is_virtual_fd(fd)) return virtual_stat(virtual_entry(fd), status);
  return SYSCALL(statx(fd, "", AT_EMPTY_PATH, STATX_BASIC_STATS | STATX_BTIME, status));
}

int vfs_dup(int fd) { return is_virtual_fd(fd) ? virtual_dup(fd) : fcntl(fd, F_DUPFD_CLOEXEC, 0); }

int vfs_close(int fd) {
  if (is_virtual_fd(fd)) return virtual_close(fd);
  // Linux releases the descriptor even when a signal interrupts the call.
  return BLOCKING(close(fd)) == 0 || errno == EINTR ? 0 : -1;
}

int vfs_close_stream(int fd) {
  if (fd > STDERR_FILENO) return vfs_close(fd);
  int sink = vfs_open(AT_FDCWD, "/dev/null", O_WRONLY, 0);
  if (sink < 0) return -1;
  if (sink == fd) return 0;
  int result = SYSCALL(dup2(sink, fd));
  close(sink);
  return result < 0 ? -1 : 0;
}

ssize_t vfs_read(int fd, void *buffer, size_t size) {
  return is_virtual_fd(fd) ? virtual_read(fd, buffer, size, -1) : BLOCKING(read(fd, buffer, size));
}

ssize_t vfs_pread(int fd, void *buffer, size_t size, off_t offset) {
  return is_virtual_fd(fd) ? virtual_read(fd, buffer, size, offset) : BLOCKING(pread(fd, buffer, size, offset));
}

ssize_t vfs_readv(int fd, const struct iovec *parts, int count) {
  if (!is_virtual_fd(fd)) return BLOCKING(readv(fd, parts, count));
  ssize_t total = 0;
  for (int i = 0; i < count; i++) {
    ssize_t size = virtual_read(fd, parts[i].iov_base, parts[i].iov_len, -1);
    if (size < 0) return -1;
    total += size;
  }
  return total;
}

ssize_t vfs_read_text(const char *path, char *text, size_t capacity) {
  int fd = vfs_open(AT_FDCWD, path, O_RDONLY, 0);
  if (fd < 0) return -1;
  ssize_t length = RESTARTING(vfs_read(fd, text, capacity - 1));
  vfs_close(fd);
  if (length >= 0) text[length] = 0;
  return length;
}

int vfs_write_all(int fd, const void *buffer, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t written = SYSCALL(write(fd, (const char *)buffer + done, size - done));
    if (written < 0) return -1;
    done += (size_t)written;
  }
  return 0;
}

off_t vfs_seek(int fd, off_t offset, int whence) {
  return is_virtual_fd(fd) ? virtual_seek(fd, offset, whence) : SYSCALL(lseek(fd, offset, whence));
}

static off_t size_by_status(int fd, const struct statx *status) {
  uint64_t size = status->stx_size;
  if (S_ISBLK(status->stx_mode) && ioctl(fd, BLKGETSIZE64, &size) < 0) return -1;
  return (off_t)size;
}

off_t vfs_size(int fd) {
  struct statx status;
  return vfs_fstat(fd, &status) < 0 ? -1 : size_by_status(fd, &status);
}

int vfs_available(int fd) {
  struct statx status;
  if (vfs_fstat(fd, &status) < 0) return -1;
  if (S_ISCHR(status.stx_mode) || S_ISFIFO(status.stx_mode) || S_ISSOCK(status.stx_mode)) {
    int waiting = 0;
    if (RESTARTING(ioctl(fd, FIONREAD, &waiting)) >= 0) return waiting;
  }
  off_t position = vfs_seek(fd, 0, SEEK_CUR);
  off_t size = position < 0 ? -1 : size_by_status(fd, &status);
  if (size < 0) return -1;
  if (size <= position) return 0;
  return size - position > INT_MAX ? INT_MAX : (int)(size - position);
}

// The archive does not align files to pages, so a mapping of one is a private copy of the range.
static void *map_virtual(int fd, off_t offset, size_t size, int protection) {
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return MAP_FAILED;
  if (virtual_read(fd, memory, size, offset) >= 0 && mprotect(memory, size, protection) == 0) return memory;
  munmap(memory, size);
  return MAP_FAILED;
}

void *vfs_mmap(int fd, off_t offset, size_t size, int protection, int flags) {
  if (is_virtual_fd(fd)) return map_virtual(fd, offset, size, protection);
  return BLOCKING(mmap(NULL, size, protection, flags, fd, offset));
}

int vfs_set_blocking(int fd, bool blocking) {
  int non_blocking = !blocking;
  return ioctl(fd, FIONBIO, &non_blocking);
}

struct Directory {
  DIR *stream; // Null for a virtual directory.
  int fd;
  uint32_t next_child;
};

Directory *directory_of_fd(int fd) {
  DIR *stream = NULL;
  if (is_virtual_fd(fd)) {
    ArchiveEntry entry = virtual_entry(fd);
    if (!entry) return NULL;
    errno = ENOTDIR;
    if (!archive_is_directory(entry)) return NULL;
  } else {
    stream = BLOCKING(fdopendir(fd));
    if (!stream) return NULL;
  }
  Directory *directory = must_allocate(sizeof *directory);
  *directory = (Directory){.stream = stream, .fd = fd};
  return directory;
}

Directory *directory_open(const char *path) {
  int fd = vfs_open(AT_FDCWD, path, O_RDONLY | O_DIRECTORY, 0);
  if (fd < 0) return NULL;
  Directory *directory = directory_of_fd(fd);
  if (!directory) vfs_close(fd);
  return directory;
}

const char *directory_next(Directory *directory) {
  errno = 0;
  if (directory->stream) {
    struct dirent *child = BLOCKING(readdir(directory->stream));
    return child ? child->d_name : NULL;
  }
  ArchiveEntry entry = virtual_entry(directory->fd);
  return entry ? archive_child(entry, directory->next_child++) : NULL;
}

void directory_close(Directory *directory) {
  if (directory->stream)
    closedir(directory->stream);
  else
    virtual_close(directory->fd);
  free(directory);
}
