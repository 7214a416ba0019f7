// The files under VIRTUAL_ROOT, which come from the archive. Natives reach them through vfs.h.
// - An open virtual file has a descriptor number that no kernel hands out, so a system call on it fails with EBADF.
// - Failure is -1 or null, with errno set. Nothing here blocks, collects or throws.
#pragma once

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "runtime/archive/archive.h"

enum { FIRST_VIRTUAL_FD = INT_MAX - 0xFFFFFF };

static inline bool is_virtual_fd(int fd) { return fd >= FIRST_VIRTUAL_FD; }

// What a path leads to. A path that leaves VIRTUAL_ROOT again by ".." is not virtual.
typedef struct {
  bool is_virtual;
  ArchiveEntry entry; // Of a virtual path; ARCHIVE_NONE, with errno set, if there is no such file.
  const char *path;   // Normalised, if it is or was virtual. May point into `buffer`.
  char buffer[PATH_MAX];
} Location;

// As for openat, `directory` is where a relative path starts. Returns `location->is_virtual`.
bool virtual_locate(Location *location, int directory, const char *path);
int virtual_stat(ArchiveEntry entry, struct statx *status);
int virtual_open(const Location *location, int flags);

ArchiveEntry virtual_entry(int fd);
// The new descriptor has a position of its own.
int virtual_dup(int fd);
int virtual_close(int fd);
// An offset of -1 reads at the descriptor's position, and advances it.
ssize_t virtual_read(int fd, void *buffer, size_t size, off_t offset);
off_t virtual_seek(int fd, off_t offset, int whence);
