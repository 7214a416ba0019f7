#include "runtime/base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct ArenaChunk {
  struct ArenaChunk *previous;
  size_t size;
  char data[];
};

enum { FIRST_CHUNK = 2048, LARGEST_CHUNK = 64 * 1024 };

static void add_chunk(Arena *arena, size_t needed) {
  size_t size = arena->chunks ? 2 * arena->chunks->size : FIRST_CHUNK;
  if (size > LARGEST_CHUNK) size = LARGEST_CHUNK;
  if (size < needed) size = needed;
  struct ArenaChunk *chunk = must_allocate(sizeof *chunk + size);
  *chunk = (struct ArenaChunk){arena->chunks, size};
  *arena = (Arena){chunk, chunk->data, chunk->data + size};
}

void *arena_allocate(Arena *arena, size_t size) {
  size = align_up(size, 8);
  if (!arena->chunks || size > (size_t)(arena->end - arena->next)) add_chunk(arena, size);
  void *memory = arena->next;
  arena->next += size;
  return memory;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
  void *copy = arena_allocate(arena, size + 1);
  return size ? memcpy(copy, data, size) : copy;
}

char *arena_text(Arena *arena, const char *text) { return arena_copy(arena, text, strlen(text)); }

char *arena_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = arena_allocate(arena, size);
  va_start(arguments, format);
  vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}

void arena_free(Arena *arena) {
  for (struct ArenaChunk *chunk = arena->chunks, *previous; chunk; chunk = previous) {
    previous = chunk->previous;
    free(chunk);
  }
  *arena = (Arena){0};
}
