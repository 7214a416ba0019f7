// Keeps the cache below its size, which JAOTC_CACHE_SIZE sets, by removing the entries that were used longest ago.
#pragma once

#include <stddef.h>

// For an entry of this size that is about to be written.
void cache_make_room(const char *folder, size_t size);
