// Files and paths of the build machine.
#include "compiler/driver/files.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

char *lasting_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text;
  if (vasprintf(&text, format, arguments) < 0) build_error("out of memory");
  va_end(arguments);
  return text;
}

void text_split(TextList *pieces, const char *text, const char *separators) {
  char *rest = lasting_format("%s", text);
  for (const char *piece; (piece = strsep(&rest, separators));)
    if (*piece) VECTOR_PUSH(pieces, piece);
}

static Bytes map_descriptor(int descriptor) {
  struct stat status;
  if (fstat(descriptor, &status) != 0) return (Bytes){0};
  if (!S_ISREG(status.st_mode)) {
    errno = S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
    return (Bytes){0};
  }
  if (status.st_size == 0) return (Bytes){(const uint8_t *)"", 0};
  void *data = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  return data == MAP_FAILED ? (Bytes){0} : (Bytes){data, status.st_size};
}

Bytes file_map(const char *path) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return (Bytes){0};
  Bytes contents = map_descriptor(descriptor);
  int error = errno;
  close(descriptor);
  errno = error;
  return contents;
}

// Copies, since a class folder can have more files than a process can have mappings.
Bytes file_contents(const char *path) {
  Bytes mapped = file_map(path);
  if (!mapped.data) build_error("cannot read %s: %s", path, strerror(errno));
  uint8_t *copy = memcpy(must_allocate(mapped.size + 1), mapped.data, mapped.size);
  if (mapped.size) munmap((void *)mapped.data, mapped.size);
  return (Bytes){copy, mapped.size};
}

bool files_are_same(const char *first, const char *second) {
  struct stat a, b;
  return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static int by_name(const FTSENT **a, const FTSENT **b) { return strcmp((*a)->fts_name, (*b)->fts_name); }

TextList folder_list(const char *folder) {
  TextList paths = {0};
  char *roots[] = {lasting_format("%s/.", folder), NULL};
  FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_name);
  if (!walk) build_error("cannot read %s: %s", folder, strerror(errno));
  for (FTSENT *found; (found = fts_read(walk));) {
    if (found->fts_info == FTS_DNR || found->fts_info == FTS_ERR)
      build_error("cannot read %s: %s", found->fts_path, strerror(found->fts_errno));
    if (found->fts_level == FTS_ROOTLEVEL || (found->fts_info != FTS_F && found->fts_info != FTS_D)) continue;
    const char *relative = found->fts_path + strlen(roots[0]) + 1;
    VECTOR_PUSH(&paths, lasting_format("%s%s", relative, found->fts_info == FTS_D ? "/" : ""));
  }
  fts_close(walk);
  return paths;
}
