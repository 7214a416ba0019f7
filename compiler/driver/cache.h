// Files that one build leaves for the next, under XDG_CACHE_HOME. Losing any of them costs only time.
// An entry is named by a hash of everything that it was made from. It appears whole or not at all.
#pragma once

#include "runtime/base/base.h"

typedef struct {
  uint8_t bytes[16];
} CacheKey;

// The key of `base` followed by some more input. Start from a zeroed key.
CacheKey cache_key_add(CacheKey base, const void *data, size_t size);
CacheKey cache_key_add_text(CacheKey base, const char *text);

// The result lasts for the life of the process. `data` is null for a missing or damaged entry.
Bytes cache_read(CacheKey key);
// Does nothing if the cache cannot be written.
void cache_write(CacheKey key, Bytes contents);
