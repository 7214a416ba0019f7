// Looking at every file takes as long as a small build, so it happens only after an eighth of the limit has been
// written. Builds keep that count together in the size of a file, by appending a byte for each disk block.
#include "compiler/driver/cache_limit.h"

#include "compiler/driver/files.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_SIZE = 4096, SWEEPS_PER_LIMIT = 8 };

typedef struct {
  const char *path;
  time_t used;
  uint64_t blocks;
} CacheFile;

static uint64_t blocks_for(uint64_t size) { return size / BLOCK_SIZE + 1; }

static uint64_t limit_in_blocks(void) {
  static const char units[] = "KMG";
  const char *text = getenv("JAOTC_CACHE_SIZE");
  if (!text || !*text) text = "2G";
  char *end;
  uint64_t size = strtoull(text, &end, 10);
  const char *unit = *end ? strchr(units, *end & ~0x20) : NULL;
  if (*text < '0' || *text > '9' || !unit || !*unit || end[1] || size > UINT32_MAX)
    build_error("JAOTC_CACHE_SIZE is \"%s\", but must be a size such as 500M or 4G", text);
  return (size << 10 * (unit - units + 1)) / BLOCK_SIZE;
}

static int latest_first(const void *first, const void *second) {
  const CacheFile *a = first, *b = second;
  return (a->used < b->used) - (a->used > b->used);
}

// A '*' or '[' in the folder's name must not match other folders.
static const char *entries_pattern(const char *folder) {
  const char *pattern = "";
  for (; *folder; folder++) pattern = lasting_format("%s%s%c", pattern, strchr("*?[\\", *folder) ? "\\" : "", *folder);
  return lasting_format("%s/[0-9a-f][0-9a-f]/*", pattern);
}

static void sweep(const char *folder, uint64_t room) {
  glob_t found;
  if (glob(entries_pattern(folder), GLOB_NOSORT, NULL, &found) != 0) return;
  CacheFile *files = must_allocate(found.gl_pathc * sizeof *files);
  size_t count = 0;
  struct stat status;
  for (size_t i = 0; i < found.gl_pathc; i++)
    if (lstat(found.gl_pathv[i], &status) == 0)
      files[count++] = (CacheFile){found.gl_pathv[i], status.st_mtime, blocks_for(status.st_size)};
  qsort(files, count, sizeof *files, latest_first);
  uint64_t total = 0;
  for (const CacheFile *file = files; file < files + count; file++)
    if ((total += file->blocks) > room) unlink(file->path);
  free(files);
  globfree(&found);
}

// Returns the new count.
static uint64_t count_written(const char *path, uint64_t blocks) {
  int descriptor = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0600);
  if (descriptor < 0) return 0;
  void *zeroes = must_allocate(blocks);
  off_t count = write(descriptor, zeroes, blocks) > 0 ? lseek(descriptor, 0, SEEK_CUR) : 0;
  free(zeroes);
  close(descriptor);
  return count < 0 ? 0 : count;
}

void cache_make_room(const char *folder, size_t size) {
  char counter[PATH_MAX];
  snprintf(counter, sizeof counter, "%s/written", folder);
  uint64_t limit = limit_in_blocks(), slack = limit / SWEEPS_PER_LIMIT, blocks = blocks_for(size);
  // Of builds that find the count too high at once, one removes the file.
  if (count_written(counter, blocks) > slack && unlink(counter) == 0)
    sweep(folder, slack + blocks < limit ? limit - slack - blocks : 0);
}
