// The user and the groups of this process, for JAAS.
#include "runtime/class/resolve.h"
#include "runtime/heap/heap.h"
#include "stdlib/posix/accounts.h"
#include "stdlib/posix/calls.h"
#include "stdlib/posix/text.h"

#include <unistd.h>

#define OWNER "com/sun/security/auth/module/UnixSystem"

// The class is the platform loader's, which FIELD does not reach.
static uint32_t offset_of(const Object *system, const char *name) {
  return lookup_field(object_class(system), name, NULL)->offset;
}

static LongArray *supplementary_groups(Arena *arena) {
  int capacity = (int)sysconf(_SC_NGROUPS_MAX);
  gid_t *groups = ARENA_NEW(arena, gid_t, capacity);
  LongArray *array =
      heap_new_array(CLASS("[J"), (jint)check_call(getgroups(capacity, groups), "java/lang/InternalError"));
  for (jint i = 0; i < array->length; i++) array->elements[i] = groups[i];
  return array;
}

static void get_unix_info(Object *system) {
  ROOT(system);
  SCOPED_ARENA(arena);
  LongArray *groups = supplementary_groups(&arena);
  set_ref(system, offset_of(system, "groups"), groups);
  const struct passwd *user = user_by_id(&arena, getuid());
  Object *name = user ? platform_string(user->pw_name) : NULL;
  set_ref(system, offset_of(system, "username"), name);
  FIELD_AT(jlong, system, offset_of(system, "uid")) = getuid();
  FIELD_AT(jlong, system, offset_of(system, "gid")) = user ? user->pw_gid : getgid();
}
NATIVE(OWNER, "getUnixInfo", "()V", get_unix_info, 0);
