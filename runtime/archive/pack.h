// Finds and reads the entries of packs. Any thread may call these: no holder of their lock waits for anything.
#pragma once

#include "runtime/archive/pack_format.h"
#include "runtime/base/arena.h"

enum { PACK_ABSENT = -1 };

// The number of the entry with this key, even if it was dropped.
int32_t pack_find(const PackHeader *pack, const char *key);
bool pack_has_dropped(const PackHeader *pack, uint32_t entry);
const char *pack_key(Arena *arena, const PackHeader *pack, uint32_t entry);
// Absent for an entry that was dropped.
Bytes pack_read(Arena *arena, const PackHeader *pack, uint32_t entry);

// These convert between a file's path in its module and its key.
const char *pack_key_of_path(Arena *arena, const char *path);
const char *pack_path_of_key(Arena *arena, const char *key);

// For the compiler, which comes back to most blocks many times.
void pack_keep_all_blocks(void);
