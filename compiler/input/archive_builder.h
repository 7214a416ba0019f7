// Puts an archive together. A builder borrows all the names and bytes that it is given, until it is finished.
#pragma once

#include "runtime/archive/format.h"

typedef struct ArchiveBuilder ArchiveBuilder;

enum { FILES_ORIGIN = 0 };

ArchiveBuilder *archive_builder_new(void);
// Every start reads this. Set first, it shares a page with the header.
void archive_builder_set_program(ArchiveBuilder *builder, const ArchiveProgram *program);
uint16_t archive_builder_add_origin(ArchiveBuilder *builder, OriginKind kind, BuiltinLoader loader, const char *name);

// Returns the position that the bytes will have.
uint32_t archive_builder_add_bytes(ArchiveBuilder *builder, Bytes bytes);

// Fills in the record's name. A virtual file brings the directories above it with it.
void archive_builder_add_entry(ArchiveBuilder *builder, const char *name, EntryRecord record);
void archive_builder_add_directory(ArchiveBuilder *builder, const char *path);
// Returns the number of the pack's first entry. Look-ups search a module's last pack; other entries need records.
ArchiveEntry archive_builder_add_pack(ArchiveBuilder *builder, uint16_t origin, Bytes pack);

// Frees the builder.
Bytes archive_builder_finish(ArchiveBuilder *builder);

// A copy of an archive with other packs, whose entries have the same names. They are given in the order of the first.
Bytes archive_with_packs(Bytes archive, const Bytes *packs);
