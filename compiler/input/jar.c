// Reads the central directory of a zip file. The archive needs each entry's position, so that it can be used in place.
#include "compiler/input/jar.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LOCAL_SIZE = 30, CENTRAL_SIZE = 46, END_SIZE = 22, END64_SIZE = 56, LOCATOR_SIZE = 20 };
enum { METHOD_STORED = 0, METHOD_DEFLATED = 8, FLAG_ENCRYPTED = 1, EXTRA_ZIP64 = 1 };

static uint64_t little_endian(const uint8_t *at, int size) {
  uint64_t value = 0;
  while (size--) value = value << 8 | at[size];
  return value;
}

static bool has_record(Bytes file, uint64_t position, size_t size, const char *signature) {
  return position <= file.size && size <= file.size - position && memcmp(file.data + position, signature, 4) == 0;
}

typedef struct {
  uint64_t start, end;
  uint64_t prefix; // The size of what precedes the archive and is not counted in its offsets.
} Directory;

// The zip64 end record that belongs to the end record at `end`, or else `end`.
static size_t first_end_record(Bytes file, size_t end) {
  if (!has_record(file, end - LOCATOR_SIZE, LOCATOR_SIZE, "PK\6\7")) return end;
  uint64_t adjacent = end - LOCATOR_SIZE - END64_SIZE, stated = little_endian(file.data + end - LOCATOR_SIZE + 8, 8);
  if (has_record(file, stated, END64_SIZE, "PK\6\6")) return stated;
  return has_record(file, adjacent, END64_SIZE, "PK\6\6") ? adjacent : end;
}

static bool read_end_record(Bytes file, size_t position, Directory *directory) {
  if (!has_record(file, position, END_SIZE, "PK\5\6")) return false;
  size_t end = first_end_record(file, position);
  const uint8_t *record = file.data + end;
  uint64_t size = end == position ? little_endian(record + 12, 4) : little_endian(record + 40, 8);
  uint64_t offset = end == position ? little_endian(record + 16, 4) : little_endian(record + 48, 8);
  if (size > end || offset > end - size) return false;
  *directory = (Directory){end - size, end, end - size - offset};
  return size == 0 || has_record(file, directory->start, CENTRAL_SIZE, "PK\1\2");
}

static bool find_directory(Bytes file, Directory *directory) {
  for (size_t comment = 0; comment <= UINT16_MAX && comment + END_SIZE <= file.size; comment++)
    if (read_end_record(file, file.size - END_SIZE - comment, directory)) return true;
  return false;
}

// Values that did not fit their fields follow each other in the zip64 extra field.
static void widen_fields(Bytes extra, uint64_t fields[3]) {
  for (size_t at = 0, size; at + 4 <= extra.size; at += 4 + size) {
    size = little_endian(extra.data + at + 2, 2);
    if (little_endian(extra.data + at, 2) != EXTRA_ZIP64 || at + 4 + size > extra.size) continue;
    for (size_t i = 0, used = 0; i < 3 && used + 8 <= size; i++) {
      if (fields[i] != UINT32_MAX) continue;
      fields[i] = little_endian(extra.data + at + 4 + used, 8);
      used += 8;
    }
  }
}

static JarEntry locate_entry(Bytes file, uint64_t prefix, const uint8_t *record, Bytes extra) {
  uint64_t fields[] = {little_endian(record + 24, 4), little_endian(record + 20, 4), little_endian(record + 42, 4)};
  widen_fields(extra, fields);
  JarEntry damaged = {.kind = ENTRY_DAMAGED}, entry = {.size = fields[0], .packed_size = fields[1]};
  uint64_t local = prefix + fields[2];
  if (!has_record(file, local, LOCAL_SIZE, "PK\3\4")) return damaged;
  entry.position =
      local + LOCAL_SIZE + little_endian(file.data + local + 26, 2) + little_endian(file.data + local + 28, 2);
  entry.kind = little_endian(record + 10, 2) == METHOD_STORED ? ENTRY_STORED : ENTRY_DEFLATED;
  if (entry.position > file.size || entry.packed_size > file.size - entry.position) return damaged;
  return entry.size > (entry.kind == ENTRY_STORED ? entry.packed_size : INT32_MAX) ? damaged : entry;
}

static const char *read_directory(Jar *jar, Directory directory) {
  Bytes index = {jar->bytes.data, directory.end};
  for (size_t at = directory.start; at < directory.end;) {
    if (!has_record(index, at, CENTRAL_SIZE, "PK\1\2")) return "its central directory is corrupt";
    const uint8_t *record = index.data + at, *name = record + CENTRAL_SIZE;
    size_t name_size = little_endian(record + 28, 2), extra_size = little_endian(record + 30, 2);
    at += CENTRAL_SIZE + name_size + extra_size + little_endian(record + 32, 2);
    if (at > directory.end) return "its central directory is corrupt";
    if (little_endian(record + 8, 2) & FLAG_ENCRYPTED) return "it has an encrypted entry";
    uint64_t method = little_endian(record + 10, 2);
    if (method != METHOD_STORED && method != METHOD_DEFLATED) return "it uses a compression method other than deflate";
    JarEntry entry = locate_entry(jar->bytes, directory.prefix, record, (Bytes){name + name_size, extra_size});
    entry.name = arena_copy(&jar->arena, name, name_size);
    VECTOR_PUSH(&jar->entries, entry);
  }
  VECTOR_EACH (entry, &jar->entries) map_put(&jar->by_name, entry->name, entry);
  return NULL;
}

const char *jar_open(Jar *jar, Bytes bytes) {
  *jar = (Jar){.bytes = bytes};
  Directory directory;
  if (find_directory(bytes, &directory)) return read_directory(jar, directory);
  if (bytes.size == 0) return "the file is empty";
  if (has_record(bytes, 0, 4, "PK\3\4")) return "it is truncated or corrupt: its central directory is missing";
  if (has_record(bytes, 0, 4, "\xCA\xFE\xBA\xBE")) return "it is a class file; give its folder with -cp, and its name";
  return "it is not a zip file";
}

void jar_close(Jar *jar) {
  free(jar->entries.items);
  map_free(&jar->by_name);
  arena_free(&jar->arena);
}

Bytes jar_read(Arena *arena, const Jar *jar, const JarEntry *entry) {
  const uint8_t *data = jar->bytes.data + entry->position;
  if (entry->kind == ENTRY_DAMAGED) return (Bytes){0};
  if (entry->kind == ENTRY_STORED) return (Bytes){data, entry->size};
  return archive_inflate(arena, (Bytes){data, entry->packed_size}, entry->size);
}

const JarEntry *jar_manifest(const Jar *jar) {
  const JarEntry *found = NULL;
  VECTOR_EACH (entry, &jar->entries) {
    if (strcasecmp(entry->name, "META-INF/MANIFEST.MF") == 0) found = entry;
  }
  return found;
}
