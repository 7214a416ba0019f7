// The re-entrant account look-ups, with a buffer that grows until the entry fits.
#include "stdlib/posix/accounts.h"

#include <errno.h>

#include "runtime/thread/thread.h"
#include "stdlib/posix/name_service.h"

#define DEFINE_LOOKUP(name, tag, key_type, function)                                           \
  struct tag *name(Arena *arena, key_type key) {                                               \
    struct tag *entry = ARENA_NEW(arena, struct tag, 1), *found = NULL;                        \
    name_service_prepare();                                                                    \
    int error = ERANGE;                                                                        \
    for (size_t size = 1024; error == ERANGE || error == EINTR; size *= 2)                     \
      error = BLOCKING(function(key, entry, arena_allocate(arena, size), size, &found));       \
    errno = error == ENOENT || error == ESRCH || error == EBADF || error == EPERM ? 0 : error; \
    return found;                                                                              \
  }

DEFINE_LOOKUP(user_by_id, passwd, uid_t, getpwuid_r)
DEFINE_LOOKUP(user_by_name, passwd, const char *, getpwnam_r)
DEFINE_LOOKUP(group_by_id, group, gid_t, getgrgid_r)
DEFINE_LOOKUP(group_by_name, group, const char *, getgrnam_r)
