// The system's users and groups. These may ask a name service, so they block, and may collect.
#pragma once

#include <grp.h>
#include <pwd.h>

#include "runtime/base/arena.h"

// Each result is in the arena. Null has errno set, to 0 if there is no such account.
struct passwd *user_by_id(Arena *arena, uid_t key);
struct passwd *user_by_name(Arena *arena, const char *key);
struct group *group_by_id(Arena *arena, gid_t key);
struct group *group_by_name(Arena *arena, const char *key);
