// The build cache: one file for each entry, which ends in a trailer that shows whether it is whole.
// A file's modification time is its last use. No lock is taken, and any file may vanish at any time.
#include "compiler/driver/cache.h"

#include "compiler/driver/cache_limit.h"
#include "compiler/driver/installation.h"

#include <fcntl.h>
#include <limits.h>
#include <llvm-c/blake3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// A use is recorded only if the last is this old, so that builds in a row write nothing.
enum { USE_RESOLUTION_SECONDS = 600 };

CacheKey cache_key_add(CacheKey base, const void *data, size_t size) {
  llvm_blake3_hasher hasher;
  llvm_blake3_hasher_init(&hasher);
  llvm_blake3_hasher_update(&hasher, base.bytes, sizeof base.bytes);
  llvm_blake3_hasher_update(&hasher, data, size);
  CacheKey key;
  llvm_blake3_hasher_finalize(&hasher, key.bytes, sizeof key.bytes);
  return key;
}

CacheKey cache_key_add_text(CacheKey base, const char *text) { return cache_key_add(base, text, strlen(text)); }

// These return false if the user has no cache folder.
static bool folder_path(char path[PATH_MAX]) {
  const char *folder = getenv("XDG_CACHE_HOME"), *below = "";
  if (!folder || *folder != '/') {
    folder = getenv("HOME");
    below = "/.cache";
  }
  return folder && *folder && snprintf(path, PATH_MAX, "%s%s/jaotc-c", folder, below) < PATH_MAX - NAME_MAX;
}

static void append_name(CacheKey key, char path[PATH_MAX]) {
  char *end = path + strlen(path);
  for (size_t i = 0; i < sizeof key.bytes; i++) end += sprintf(end, i < 2 ? "/%02x" : "%02x", key.bytes[i]);
}

static bool entry_path(CacheKey key, char path[PATH_MAX]) {
  if (!folder_path(path)) return false;
  append_name(key, path);
  return true;
}

static CacheKey trailer_of(CacheKey key, Bytes contents) { return cache_key_add(key, contents.data, contents.size); }

static bool read_whole(int descriptor, uint8_t *bytes, size_t size) {
  for (ssize_t count; size; bytes += count, size -= count)
    if ((count = read(descriptor, bytes, size)) <= 0) return false;
  return true;
}

// It copies: a mapping would change if the file were damaged later, and a process can have only so many.
static Bytes read_entry(int descriptor, CacheKey key) {
  struct stat status;
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size < (off_t)sizeof key)
    return (Bytes){0};
  uint8_t *bytes = malloc(status.st_size);
  Bytes contents = {bytes, status.st_size - sizeof key};
  if (!bytes || !read_whole(descriptor, bytes, status.st_size) ||
      memcmp(bytes + contents.size, trailer_of(key, contents).bytes, sizeof key) != 0) {
    free(bytes);
    return (Bytes){0};
  }
  if (labs(time(NULL) - status.st_mtime) > USE_RESOLUTION_SECONDS) futimens(descriptor, NULL);
  return contents;
}

static Bytes read_file(const char *path, CacheKey key) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return (Bytes){0};
  Bytes contents = read_entry(descriptor, key);
  close(descriptor);
  return contents;
}

// An installation comes with entries, which are only ever read.
Bytes cache_read(CacheKey key) {
  static const char *installed;
  char path[PATH_MAX];
  Bytes contents = entry_path(key, path) ? read_file(path, key) : (Bytes){0};
  if (!installed) installed = installation_path("precompiled");
  if (contents.data || snprintf(path, PATH_MAX, "%s", installed) >= PATH_MAX - NAME_MAX) return contents;
  append_name(key, path);
  return read_file(path, key);
}

static void make_parent_folders(char *path) {
  for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(path, 0700);
    *slash = '/';
  }
}

static int create_beside(const char *path, char temporary[PATH_MAX]) {
  strcpy(stpcpy(temporary, path), ".XXXXXX");
  return mkostemp(temporary, O_CLOEXEC);
}

void cache_write(CacheKey key, Bytes contents) {
  char path[PATH_MAX], temporary[PATH_MAX];
  if (!entry_path(key, path)) return;
  int descriptor = create_beside(path, temporary);
  if (descriptor < 0) {
    make_parent_folders(path);
    descriptor = create_beside(path, temporary);
  }
  FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
  if (!file) return;
  // First, so that what a killed build leaves behind is counted too.
  char folder[PATH_MAX];
  if (folder_path(folder)) cache_make_room(folder, contents.size + sizeof key);
  CacheKey trailer = trailer_of(key, contents);
  bool written =
      fwrite(contents.data, 1, contents.size, file) == contents.size && fwrite(&trailer, sizeof trailer, 1, file) == 1;
  if (fclose(file) != 0 || !written || rename(temporary, path) != 0) unlink(temporary);
}
