// An arena hands out zeroed memory that is freed all at once. It is empty when zeroed, and not thread-safe.
#pragma once

#include "runtime/base/base.h"

typedef struct {
  struct ArenaChunk *chunks;
  char *next;
  char *end;
} Arena;

// Aligned to 8 bytes. Never null.
void *arena_allocate(Arena *arena, size_t size);
#define ARENA_NEW(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (size_t)(count)))

// Copies `size` bytes, and puts a zero byte after them.
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_text(Arena *arena, const char *text);
char *arena_format(Arena *arena, const char *format, ...) PRINTF(2);

// Frees everything, and leaves the arena empty.
void arena_free(Arena *arena);
