// Path look-up in the archive, and the table of open virtual files.
#include "stdlib/posix/virtual.h"

#include "stdlib/posix/trust_store.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
  ArchiveEntry entry; // ARCHIVE_NONE in a free slot.
  off_t position;
  const char *path;
  Bytes content; // Absent until the first read.
  Arena arena;
} OpenFile;

// Nobody reaches a safepoint while holding the lock, so a running thread may wait for it.
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(OpenFile) open_files;

static int fail(int error) {
  errno = error;
  return -1;
}

static void unlock_table(OpenFile **) { pthread_mutex_unlock(&table_lock); }

static OpenFile *lock_and_find(int fd) {
  pthread_mutex_lock(&table_lock);
  uint32_t index = (uint32_t)(fd - FIRST_VIRTUAL_FD);
  if (index < open_files.count && open_files.items[index].entry) return &open_files.items[index];
  errno = EBADF;
  return NULL;
}

// Declares the open file, or null, and holds the table's lock until the scope ends.
#define LOCKED_FILE(name, fd) __attribute__((cleanup(unlock_table))) OpenFile *name = lock_and_find(fd)

static bool is_under_root(const char *path) {
  size_t length = strlen(VIRTUAL_ROOT);
  return strncmp(path, VIRTUAL_ROOT, length) == 0 && (path[length] == '/' || !path[length]);
}

// The archive has no links, so ".." is resolved by spelling. Once it leaves the root, the rest is the kernel's.
static void normalize(char *path) {
  char *end = path;
  const char *next = path;
  while (*(next += strspn(next, "/"))) {
    size_t length = strcspn(next, "/");
    if (length == 2 && next[0] == '.' && next[1] == '.') {
      while (*--end != '/') {
      }
      if (end == path) {
        const char *rest = next[2] ? next + 2 : "/";
        memmove(path, rest, strlen(rest) + 1);
        if (!is_under_root(path)) return;
        next = path;
        continue;
      }
    } else if (length != 1 || next[0] != '.') {
      *end++ = '/';
      memmove(end, next, length);
      end += length;
    }
    next += length;
  }
  *end = 0;
}

static bool join_to_directory(char *buffer, int directory, const char *path) {
  LOCKED_FILE(file, directory);
  return file && snprintf(buffer, PATH_MAX, "%s/%s", file->path, path) < PATH_MAX;
}

bool virtual_locate(Location *location, int directory, const char *path) {
  location->is_virtual = false;
  location->path = path;
  if (path[0] != '/' && is_virtual_fd(directory)) {
    if (!join_to_directory(location->buffer, directory, path)) return false;
  } else {
    if (!is_under_root(path) || strlen(path) >= PATH_MAX) return false;
    memcpy(location->buffer, path, strlen(path) + 1);
  }
  normalize(location->buffer);
  location->path = location->buffer;
  if (!is_under_root(location->path)) return false;
  location->entry = archive_find_file(location->path);
  if (!location->entry) errno = ENOENT;
  return location->is_virtual = true;
}

// The archive only holds the trust store's place.
static bool is_trust_store(ArchiveEntry entry) {
  return entry == archive_find_file(VIRTUAL_JAVA_HOME "/lib/security/cacerts");
}
static size_t size_of(ArchiveEntry entry) {
  return is_trust_store(entry) ? system_trust_store().size : archive_size(entry);
}

static Bytes content_of(Arena *arena, ArchiveEntry entry) {
  return is_trust_store(entry) ? system_trust_store() : archive_read(arena, entry);
}

int virtual_stat(ArchiveEntry entry, struct statx *status) {
  // The archive keeps no times. Zero would read as "no such file" to users of File.lastModified.
  const struct statx_timestamp year_2000 = {.tv_sec = 946684800};
  if (!entry) return -1;
  bool is_directory = archive_is_directory(entry);
  *status = (struct statx){
      .stx_mask = STATX_BASIC_STATS,
      .stx_mode = is_directory ? S_IFDIR | 0555 : S_IFREG | 0444,
      .stx_ino = entry, // On device 0, which no real file has.
      .stx_nlink = 1,
      .stx_size = is_directory ? 0 : size_of(entry),
      .stx_atime = year_2000,
      .stx_ctime = year_2000,
      .stx_mtime = year_2000,
  };
  return 0;
}

// Needs the table's lock.
static int add_open_file(ArchiveEntry entry, const char *path) {
  uint32_t index = 0;
  while (index < open_files.count && open_files.items[index].entry) index++;
  if (index > INT_MAX - FIRST_VIRTUAL_FD) return fail(EMFILE);
  if (index == open_files.count) VECTOR_PUSH(&open_files, (OpenFile){0});
  OpenFile *file = &open_files.items[index];
  *file = (OpenFile){.entry = entry};
  file->path = arena_text(&file->arena, path);
  return FIRST_VIRTUAL_FD + (int)index;
}

int virtual_open(const Location *location, int flags) {
  if (!location->entry) return fail(flags & O_CREAT ? EROFS : ENOENT);
  if ((flags & O_CREAT) && (flags & O_EXCL)) return fail(EEXIST);
  if ((flags & O_ACCMODE) != O_RDONLY) return fail(archive_is_directory(location->entry) ? EISDIR : EROFS);
  pthread_mutex_lock(&table_lock);
  int fd = add_open_file(location->entry, location->path);
  pthread_mutex_unlock(&table_lock);
  return fd;
}

ArchiveEntry virtual_entry(int fd) {
  LOCKED_FILE(file, fd);
  return file ? file->entry : ARCHIVE_NONE;
}

int virtual_dup(int fd) {
  LOCKED_FILE(file, fd);
  return file ? add_open_file(file->entry, file->path) : -1;
}

int virtual_close(int fd) {
  LOCKED_FILE(file, fd);
  if (!file) return -1;
  arena_free(&file->arena);
  file->entry = ARCHIVE_NONE;
  return 0;
}

ssize_t virtual_read(int fd, void *buffer, size_t size, off_t offset) {
  LOCKED_FILE(file, fd);
  if (!file) return -1;
  if (archive_is_directory(file->entry)) return fail(EISDIR);
  size_t start = (size_t)(offset < 0 ? file->position : offset);
  if (start >= (file->content.data ? file->content.size : size_of(file->entry))) return 0;
  if (!file->content.data) file->content = content_of(&file->arena, file->entry);
  if (!file->content.data) return fail(EIO);
  if (size > file->content.size - start) size = file->content.size - start;
  memcpy(buffer, file->content.data + start, size);
  if (offset < 0) file->position += (off_t)size;
  return (ssize_t)size;
}

off_t virtual_seek(int fd, off_t offset, int whence) {
  LOCKED_FILE(file, fd);
  if (!file) return -1;
  if (whence == SEEK_CUR) offset += file->position;
  if (whence == SEEK_END && !archive_is_directory(file->entry)) offset += (off_t)size_of(file->entry);
  if (offset < 0) return fail(EINVAL);
  return file->position = offset;
}
