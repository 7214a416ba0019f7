// File stores: the table of mounts, and the space on each.
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/statvfs.h>

#include "stdlib/posix/text.h"
#include "stdlib/sun/nio/fs/errors.h"

#define UNIX "sun/nio/fs/UnixNativeDispatcher"
#define LINUX "sun/nio/fs/LinuxNativeDispatcher"
#define MOUNT "sun/nio/fs/UnixMountEntry"
#define SPACE "sun/nio/fs/UnixFileStoreAttributes"

static jlong open_mounts(jlong path, jlong mode) {
  return as_address(check_unix_pointer(BLOCKING(setmntent(as_pointer(path), as_pointer(mode)))));
}
static void close_mounts(jlong stream) { endmntent(as_pointer(stream)); }
static void rewind_mounts(jlong stream) { check_unix(fseek(as_pointer(stream), 0, SEEK_SET)); }

// The length of the next line, or -1 at the end.
static jint skip_line(jlong stream) {
  char *line = NULL;
  size_t capacity = 0;
  ssize_t length = BLOCKING(getline(&line, &capacity, as_pointer(stream)));
  free(line);
  return feof(as_pointer(stream)) ? -1 : check_unix(length);
}

static jint next_mount(jlong stream, Object *entry, jlong buffer, jint size) {
  ROOT(entry);
  struct mntent mount;
  if (!BLOCKING(getmntent_r(as_pointer(stream), &mount, as_pointer(buffer), size))) return -1;
  const struct {
    uint32_t offset;
    const char *text;
  } fields[] = {
      {FIELD(MOUNT, "name"), mount.mnt_fsname},
      {FIELD(MOUNT, "dir"), mount.mnt_dir},
      {FIELD(MOUNT, "fstype"), mount.mnt_type},
      {FIELD(MOUNT, "opts"), mount.mnt_opts},
  };
  for (size_t i = 0; i < COUNT_OF(fields); i++) {
    ByteArray *text = byte_array_of_text(fields[i].text);
    set_ref(entry, fields[i].offset, text);
  }
  return 0;
}

static void measure_store(jlong path, Object *space) {
  ROOT(space);
  struct statvfs store;
  check_unix(SYSCALL(statvfs(as_pointer(path), &store)));
  FIELD_AT(jlong, space, FIELD(SPACE, "f_frsize")) = (jlong)store.f_frsize;
  FIELD_AT(jlong, space, FIELD(SPACE, "f_blocks")) = (jlong)store.f_blocks;
  FIELD_AT(jlong, space, FIELD(SPACE, "f_bfree")) = (jlong)store.f_bfree;
  FIELD_AT(jlong, space, FIELD(SPACE, "f_bavail")) = (jlong)store.f_bavail;
}

NATIVE_NOTHING(LINUX, "init");
NATIVE(LINUX, "setmntent0", "(JJ)J", open_mounts, 0);
NATIVE(LINUX, "getmntent0", "(JL" MOUNT ";JI)I", next_mount, 0);
NATIVE(LINUX, "endmntent", "(J)V", close_mounts, 0);
NATIVE(UNIX, "rewind", "(J)V", rewind_mounts, 0);
NATIVE(UNIX, "getlinelen", "(J)I", skip_line, 0);
NATIVE(UNIX, "statvfs0", "(JL" SPACE ";)V", measure_store, 0);
