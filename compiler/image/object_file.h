// Writes the one relocatable ELF file that holds everything of a program but the runtime.
#pragma once

#include "runtime/base/base.h"

typedef struct ObjectFile ObjectFile;
typedef struct ObjectSection ObjectSection;
typedef uint32_t ObjectSymbol;

typedef enum { SECTION_CODE, SECTION_READ_ONLY, SECTION_WRITABLE, SECTION_DEBUG } SectionKind;

ObjectFile *object_file_new(void);
// Borrows the contents until the file is written.
ObjectSection *object_file_add_section(ObjectFile *file, const char *name, SectionKind kind, size_t alignment,
                                       Bytes contents);
ObjectSymbol object_section_symbol(const ObjectSection *section);
ObjectSymbol object_file_define(ObjectFile *file, const char *name, ObjectSection *section, size_t offset, size_t size,
                                bool global);
// A symbol of the runtime. The same name gives the same symbol.
ObjectSymbol object_file_import(ObjectFile *file, const char *name);
// `type` is an ELF relocation type. Symbol 0 has the value 0, which makes the addend an absolute address.
void object_section_relocate(ObjectSection *section, size_t offset, uint32_t type, ObjectSymbol symbol, int64_t addend);
// Ends the build if it cannot.
void object_file_write(ObjectFile *file, const char *path);
