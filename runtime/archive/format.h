// The layout of an archive, for the code that reads it and the code that writes it.
// It is used in place, from an address aligned to 4 bytes. Every position is an offset from its start.
#pragma once

#include "runtime/archive/archive.h"

typedef enum : uint8_t {
  ENTRY_STORED,    // `size` bytes at `position`.
  ENTRY_DEFLATED,  // A raw deflate stream of `packed_size` bytes at `position`: a class inside an embedded jar.
  ENTRY_PACKED,    // `size` bytes in the entry of a pack whose number is `position`.
  ENTRY_DAMAGED,   // A jar lists it, but it cannot be read.
  ENTRY_DIRECTORY, // At `position`, the numbers of its `size` children.
  ENTRY_PACKAGE,   // No contents: a package of a JDK module, which may have been left out.
  ENTRY_OMITTED,   // No contents: a class path's service file.
} EntryKind;

typedef struct {
  uint32_t name; // Starts with '/' for a virtual file.
  uint32_t position, size, packed_size;
  uint16_t origin;
  EntryKind kind;
  uint8_t unused;
} EntryRecord;

typedef enum : uint8_t { ORIGIN_FILES, ORIGIN_MODULE, ORIGIN_OMITTED_MODULE, ORIGIN_CLASS_PATH } OriginKind;

// Where entries come from. Origin 0 holds the virtual files.
typedef struct {
  uint32_t name; // Of the module, or the virtual path of the jar or folder.
  OriginKind kind;
  BuiltinLoader loader;
  uint8_t pack; // From 1, of a JDK module. Its entries have no records.
  uint8_t unused;
} OriginRecord;

// An entry of a pack has the pack's number above these bits, and its own in them.
enum { PACK_SHIFT = 24, MOST_PACKS = 255 };

typedef struct {
  uint32_t position;
  uint32_t origin;
} PackRecord;

typedef struct {
  uint32_t entries, entry_count; // Entry 0 is unused.
  uint32_t origins, origin_count;
  // Entry numbers, by hash_text of their names, with linear probing. Entries of different origins may share a name.
  uint32_t slots, slot_mask;
  uint32_t packs, pack_count; // The packs themselves come last, so that others can take their place.
  uint32_t main_class, class_path, options;
} ArchiveHeader;

// The first `size` bytes of a raw deflate stream. `data` is null if the stream is damaged or ends sooner.
Bytes archive_inflate(Arena *arena, Bytes stream, size_t size);
