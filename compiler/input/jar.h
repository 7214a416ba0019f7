// Reads jars as `java` does: by the central directory alone, whatever precedes the archive, and without checking CRCs.
#pragma once

#include "runtime/archive/format.h"
#include "runtime/base/map.h"

typedef struct {
  const char *name;
  EntryKind kind; // Stored, deflated or damaged.
  size_t position, size, packed_size;
} JarEntry;

typedef struct {
  Bytes bytes;
  VECTOR(JarEntry) entries;
  Map by_name; // Of entries that share a name, the last.
  Arena arena;
} Jar;

// Returns null, or what is wrong with the file.
const char *jar_open(Jar *jar, Bytes bytes);
// Also after a failure.
void jar_close(Jar *jar);
// `data` is null if the entry is damaged.
Bytes jar_read(Arena *arena, const Jar *jar, const JarEntry *entry);
// Null if the jar has none.
const JarEntry *jar_manifest(const Jar *jar);
