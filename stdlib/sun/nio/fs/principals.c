// UnixNativeDispatcher's look-ups of users and groups.
#include "stdlib/posix/accounts.h"
#include "stdlib/posix/text.h"
#include "stdlib/sun/nio/fs/errors.h"

#define OWNER "sun/nio/fs/UnixNativeDispatcher"

static ByteArray *user_name(jint id) {
  SCOPED_ARENA(arena);
  const struct passwd *user = user_by_id(&arena, (uid_t)id);
  if (!user) throw_unix(errno ? errno : ENOENT);
  return byte_array_of_text(user->pw_name);
}

static ByteArray *group_name(jint id) {
  SCOPED_ARENA(arena);
  const struct group *group = group_by_id(&arena, (gid_t)id);
  if (!group) throw_unix(errno ? errno : ENOENT);
  return byte_array_of_text(group->gr_name);
}

static jint user_id(jlong name) {
  SCOPED_ARENA(arena);
  const struct passwd *user = user_by_name(&arena, as_pointer(name));
  if (!user && errno) throw_unix(errno);
  return user ? (jint)user->pw_uid : -1;
}

static jint group_id(jlong name) {
  SCOPED_ARENA(arena);
  const struct group *group = group_by_name(&arena, as_pointer(name));
  if (!group && errno) throw_unix(errno);
  return group ? (jint)group->gr_gid : -1;
}

NATIVE(OWNER, "getpwuid", "(I)[B", user_name, 0);
NATIVE(OWNER, "getgrgid", "(I)[B", group_name, 0);
NATIVE(OWNER, "getpwnam0", "(J)I", user_id, 0);
NATIVE(OWNER, "getgrnam0", "(J)I", group_id, 0);
