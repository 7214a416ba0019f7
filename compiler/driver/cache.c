// The build cache: one file for each entry, which ends in a trailer that shows whether it is whole.
#include "compiler/driver/cache.h"

#include "compiler/driver/files.h"

#include <limits.h>
#include <llvm-c/blake3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

// False if the user has no cache folder.
static bool entry_path(CacheKey key, char path[PATH_MAX]) {
  const char *folder = getenv("XDG_CACHE_HOME"), *below = "";
  if (!folder || *folder != '/') {
    folder = getenv("HOME");
    below = "/.cache";
  }
  if (!folder || !*folder) return false;
  char name[2 * sizeof key.bytes + 1];
  for (size_t i = 0; i < sizeof key.bytes; i++) snprintf(name + 2 * i, 3, "%02x", key.bytes[i]);
  return snprintf(path, PATH_MAX, "%s%s/jaotc-c/%.2s/%s", folder, below, name, name + 2) < PATH_MAX;
}

static CacheKey trailer_of(CacheKey key, Bytes contents) { return cache_key_add(key, contents.data, contents.size); }

Bytes cache_read(CacheKey key) {
  char path[PATH_MAX];
  Bytes file = entry_path(key, path) ? file_map(path) : (Bytes){0};
  if (file.size < sizeof(CacheKey)) return (Bytes){0};
  Bytes contents = {file.data, file.size - sizeof(CacheKey)};
  CacheKey trailer = trailer_of(key, contents);
  return memcmp(contents.data + contents.size, trailer.bytes, sizeof trailer) == 0 ? contents : (Bytes){0};
}

static void make_parent_folders(char *path) {
  for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(path, 0700);
    *slash = '/';
  }
}

void cache_write(CacheKey key, Bytes contents) {
  char path[PATH_MAX], temporary[PATH_MAX + 8];
  if (!entry_path(key, path)) return;
  make_parent_folders(path);
  snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
  int descriptor = mkstemp(temporary);
  FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
  if (!file) return;
  CacheKey trailer = trailer_of(key, contents);
  bool written =
      fwrite(contents.data, 1, contents.size, file) == contents.size && fwrite(&trailer, sizeof trailer, 1, file) == 1;
  if (fclose(file) != 0 || !written || rename(temporary, path) != 0) unlink(temporary);
}
