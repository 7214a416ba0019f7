// Finds the name of the machine's time zone, from TZ or else from /etc/localtime.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "stdlib/posix/text.h"
#include "stdlib/posix/vfs.h"

#define LOCAL_ZONE "/etc/localtime"
#define ZONE_FOLDER "/usr/share/zoneinfo"

enum { MAX_ZONE_SIZE = 1 << 20 };

static const char *name_in_path(const char *path) {
  const char *folder = strstr(path, "zoneinfo/");
  return folder ? folder + strlen("zoneinfo/") : NULL;
}

static Bytes read_zone(Arena *arena, const char *path, size_t size) {
  int fd = vfs_open(AT_FDCWD, path, O_RDONLY, 0);
  if (fd < 0) return (Bytes){0};
  uint8_t *data = arena_allocate(arena, size);
  bool complete = RESTARTING(vfs_read(fd, data, size)) == (ssize_t)size;
  vfs_close(fd);
  return complete ? (Bytes){data, size} : (Bytes){0};
}

// Names that Java does not know, though they are copies of zones that it does.
static bool is_alias(const char *name) {
  return name[0] == '.' || !strcmp(name, "ROC") || !strcmp(name, "posixrules") || !strcmp(name, "localtime");
}

// The path of a file with this content, at or under `path`.
static const char *find_copy(Arena *arena, const char *path, Bytes zone) {
  struct statx status;
  if (vfs_stat(AT_FDCWD, path, 0, &status) < 0) return NULL;
  if (S_ISREG(status.stx_mode)) {
    Bytes content = status.stx_size == zone.size ? read_zone(arena, path, zone.size) : (Bytes){0};
    return content.data && memcmp(content.data, zone.data, zone.size) == 0 ? path : NULL;
  }
  Directory *directory = directory_open(path);
  if (!directory) return NULL;
  const char *found = NULL;
  for (const char *name; !found && (name = directory_next(directory));)
    if (!is_alias(name)) found = find_copy(arena, arena_format(arena, "%s/%s", path, name), zone);
  directory_close(directory);
  return found;
}

static const char *local_zone_name(Arena *arena) {
  struct statx status;
  if (vfs_stat(AT_FDCWD, LOCAL_ZONE, AT_SYMLINK_NOFOLLOW, &status) < 0) return NULL;
  if (S_ISLNK(status.stx_mode)) {
    char *target = arena_allocate(arena, PATH_MAX);
    if (vfs_readlink(LOCAL_ZONE, target, PATH_MAX - 1) > 0 && name_in_path(target)) return name_in_path(target);
    if (vfs_stat(AT_FDCWD, LOCAL_ZONE, 0, &status) < 0) return NULL;
  }
  Bytes zone = status.stx_size <= MAX_ZONE_SIZE ? read_zone(arena, LOCAL_ZONE, status.stx_size) : (Bytes){0};
  static const char *const likeliest_first[] = {ZONE_FOLDER "/UTC", ZONE_FOLDER "/GMT", ZONE_FOLDER};
  for (size_t i = 0; zone.data && i < COUNT_OF(likeliest_first); i++) {
    const char *path = find_copy(arena, likeliest_first[i], zone);
    if (path) return name_in_path(path);
  }
  return NULL;
}

static Object *system_zone_id(Object *) {
  SCOPED_ARENA(arena);
  const char *name = getenv("TZ");
  if (!name || !name[0]) name = local_zone_name(&arena);
  if (!name) return NULL;
  if (name[0] == ':') name++;
  if (strncmp(name, "posix/", strlen("posix/")) == 0) name += strlen("posix/");
  return platform_string(name);
}

static Object *system_offset_id(void) {
  time_t now = time(NULL);
  struct tm local;
  char id[32] = "GMT";
  if (localtime_r(&now, &local) && local.tm_gmtoff) {
    long minutes = labs(local.tm_gmtoff) / 60;
    snprintf(id, sizeof id, "GMT%c%02ld:%02ld", local.tm_gmtoff < 0 ? '-' : '+', minutes / 60, minutes % 60);
  }
  return platform_string(id);
}

NATIVE("java/util/TimeZone", "getSystemTimeZoneID", "(" STRING_TYPE ")" STRING_TYPE, system_zone_id, 0);
NATIVE("java/util/TimeZone", "getSystemGMTOffsetID", "()" STRING_TYPE, system_offset_id, 0);
