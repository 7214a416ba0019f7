// java.io.UnixFileSystem, behind java.io.File. Most of its operations report failure only as false or zero.
#include <stdio.h>
#include <sys/statvfs.h>

#include "runtime/heap/heap.h"
#include "stdlib/posix/text.h"
#include "stdlib/posix/vfs.h"

#define OWNER "java/io/UnixFileSystem"
#define FILE_TYPE "Ljava/io/File;"

static char *path_of(Arena *arena, const Object *file) {
  REQUIRE_NON_NULL(file);
  return platform_text(arena, get_ref(file, FIELD("java/io/File", "path")));
}

// Declares the C path of a File, which lasts until the scope ends.
#define SCOPED_PATH(name, file) \
  SCOPED_ARENA(arena);          \
  const char *name = path_of(&arena, file)

static bool stat_file(const Object *file, struct statx *status) {
  SCOPED_PATH(path, file);
  return vfs_stat(AT_FDCWD, path, 0, status) == 0;
}

// Appends names that do not exist to the absolute path `path`, treating "." and ".." by their spelling.
static void append_names(char *path, char *names) {
  size_t end = strcmp(path, "/") == 0 ? 0 : strlen(path);
  for (char *rest = names, *name; (name = strsep(&rest, "/"));) {
    if (strcmp(name, "..") == 0) {
      while (end > 0 && path[--end] != '/') {
      }
    } else if (name[0] && strcmp(name, ".") != 0) {
      path[end++] = '/';
      end = (size_t)(stpcpy(path + end, name) - path);
    }
  }
  if (end == 0) path[end++] = '/';
  path[end] = 0;
}

// Resolves the longest start of the path that exists.
static void resolve_existing(Arena *arena, const char *path, char *resolved) {
  if (vfs_realpath(path, resolved)) return;
  char *start = arena_text(arena, path);
  for (char *slash; (slash = strrchr(start, '/')) && slash != start;) {
    *slash = 0;
    if (vfs_realpath(start, resolved)) {
      append_names(resolved, arena_text(arena, path + (slash - start)));
      return;
    }
    if (errno != ENOENT && errno != ENOTDIR && errno != EACCES) throw_errno(IO_EXCEPTION);
  }
  resolved[0] = 0;
  append_names(resolved, arena_text(arena, path));
}

static Object *canonicalize(Object *, Object *name) {
  SCOPED_ARENA(arena);
  const char *path = platform_text(&arena, name);
  if (strlen(path) > PATH_MAX) throw_new(IO_EXCEPTION, "%s", strerror(ENAMETOOLONG));
  char *resolved = arena_allocate(&arena, (2 * (size_t)PATH_MAX) + 2);
  resolve_existing(&arena, path, resolved);
  return platform_string(resolved);
}

static jint boolean_attributes(Object *, Object *file) {
  enum { EXISTS = 1, REGULAR = 2, DIRECTORY = 4 };
  struct statx status;
  if (!stat_file(file, &status)) return 0;
  return EXISTS | (S_ISREG(status.stx_mode) ? REGULAR : 0) | (S_ISDIR(status.stx_mode) ? DIRECTORY : 0);
}

// Java's access bits are those of access(2), and of the "others" in a file's mode.
static jboolean check_access(Object *, Object *file, jint access) {
  SCOPED_PATH(path, file);
  return vfs_access(path, access) == 0;
}

static jlong last_modified(Object *, Object *file) {
  struct statx status;
  return stat_file(file, &status) ? (status.stx_mtime.tv_sec * 1000) + (status.stx_mtime.tv_nsec / 1000000) : 0;
}

static jlong length(Object *, Object *file) {
  struct statx status;
  return stat_file(file, &status) ? (jlong)status.stx_size : 0;
}

static jboolean set_permission(Object *, Object *file, jint access, jboolean enable, jboolean owner_only) {
  SCOPED_PATH(path, file);
  struct statx status;
  if (vfs_stat(AT_FDCWD, path, 0, &status) < 0) return false;
  mode_t bits = (mode_t)access * (owner_only ? 0100 : 0111);
  return VFS_CHANGE(AT_FDCWD, path, chmod(path, enable ? status.stx_mode | bits : status.stx_mode & ~bits)) == 0;
}

static jboolean set_read_only(Object *self, Object *file) { return set_permission(self, file, W_OK, false, false); }

static jboolean create_exclusively(Object *, Object *name) {
  SCOPED_ARENA(arena);
  const char *path = platform_text(&arena, name);
  int fd = vfs_open(AT_FDCWD, path, O_RDWR | O_CREAT | O_EXCL, 0666);
  if (fd < 0 && (errno == EEXIST || strcmp(path, "/") == 0)) return false;
  check_io(fd);
  check_io(vfs_close(fd));
  return true;
}

static jboolean delete_file(Object *, Object *file) {
  SCOPED_PATH(path, file);
  return VFS_CHANGE(AT_FDCWD, path, remove(path)) == 0;
}

typedef struct Name {
  struct Name *earlier;
  const char *text;
} Name;

static RefArray *list(Object *, Object *file) {
  SCOPED_PATH(path, file);
  Directory *directory = directory_open(path);
  if (!directory) return NULL;
  Name *last = NULL;
  jint count = 0;
  for (const char *text; (text = directory_next(directory));) {
    if (strcmp(text, ".") == 0 || strcmp(text, "..") == 0) continue;
    last = arena_copy(&arena, &(Name){last, arena_text(&arena, text)}, sizeof(Name));
    count++;
  }
  directory_close(directory);

  RefArray *names = heap_new_array(CLASS("[Ljava/lang/String;"), count);
  ROOT(names);
  for (; last; last = last->earlier) {
    Object *name = platform_string(last->text);
    array_set(names, --count, name);
  }
  return names;
}

static jboolean create_directory(Object *, Object *file) {
  SCOPED_PATH(path, file);
  return VFS_CHANGE(AT_FDCWD, path, mkdir(path, 0777)) == 0;
}

static jboolean rename_file(Object *, Object *from, Object *to) {
  ROOT(to);
  SCOPED_PATH(source, from);
  const char *target = path_of(&arena, to);
  return VFS_CHANGE(AT_FDCWD, target, rename(source, target)) == 0;
}

static jboolean set_last_modified(Object *, Object *file, jlong milliseconds) {
  SCOPED_PATH(path, file);
  struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}, {milliseconds / 1000, milliseconds % 1000 * 1000000}};
  return VFS_CHANGE(AT_FDCWD, path, utimensat(AT_FDCWD, path, times, 0)) == 0;
}

static jlong space(Object *, Object *file, jint kind) {
  SCOPED_PATH(path, file);
  struct statvfs store;
  if (SYSCALL(statvfs(path, &store)) < 0) return 0;
  const fsblkcnt_t blocks_by_kind[] = {store.f_blocks, store.f_bfree, store.f_bavail};
  return (jlong)(blocks_by_kind[kind] * store.f_frsize);
}

static jlong name_max(Object *, Object *name) {
  if (!name) return NAME_MAX;
  SCOPED_ARENA(arena);
  const char *path = platform_text(&arena, name);
  long limit = BLOCKING(pathconf(path, _PC_NAME_MAX));
  return limit < 0 ? NAME_MAX : limit;
}

NATIVE_NOTHING(OWNER, "initIDs");
NATIVE(OWNER, "canonicalize0", "(" STRING_TYPE ")" STRING_TYPE, canonicalize, 0);
NATIVE(OWNER, "getBooleanAttributes0", "(" FILE_TYPE ")I", boolean_attributes, 0);
NATIVE(OWNER, "checkAccess0", "(" FILE_TYPE "I)Z", check_access, 0);
NATIVE(OWNER, "getLastModifiedTime0", "(" FILE_TYPE ")J", last_modified, 0);
NATIVE(OWNER, "getLength0", "(" FILE_TYPE ")J", length, 0);
NATIVE(OWNER, "setPermission0", "(" FILE_TYPE "IZZ)Z", set_permission, 0);
NATIVE(OWNER, "setReadOnly0", "(" FILE_TYPE ")Z", set_read_only, 0);
NATIVE(OWNER, "createFileExclusively0", "(" STRING_TYPE ")Z", create_exclusively, 0);
NATIVE(OWNER, "delete0", "(" FILE_TYPE ")Z", delete_file, 0);
NATIVE(OWNER, "list0", "(" FILE_TYPE ")[" STRING_TYPE, list, 0);
NATIVE(OWNER, "createDirectory0", "(" FILE_TYPE ")Z", create_directory, 0);
NATIVE(OWNER, "rename0", "(" FILE_TYPE FILE_TYPE ")Z", rename_file, 0);
NATIVE(OWNER, "setLastModifiedTime0", "(" FILE_TYPE "J)Z", set_last_modified, 0);
NATIVE(OWNER, "getSpace0", "(" FILE_TYPE "I)J", space, 0);
NATIVE(OWNER, "getNameMax0", "(" STRING_TYPE ")J", name_max, 0);
