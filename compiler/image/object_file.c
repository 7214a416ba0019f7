// The file holds the ELF header, the contents of the sections in order, and the section headers.
#include "compiler/image/object_file.h"

#include "compiler/driver/build_options.h"
#include "compiler/llvm/target.h"
#include "runtime/base/arena.h"
#include "runtime/base/map.h"

#include <elf.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

struct ObjectSection {
  Elf64_Shdr header;
  const char *name;
  const void *contents;
  VECTOR(Elf64_Rela) relocations;
  ObjectSymbol symbol;
  uint16_t index;
};

struct ObjectFile {
  Arena arena;
  VECTOR(ObjectSection *) sections;
  VECTOR(Elf64_Sym) symbols; // By ObjectSymbol. The file has them in another order.
  VECTOR(char) names;        // Of symbols and sections alike.
  Map imports;
};

static uint32_t add_name(ObjectFile *file, const char *name) {
  uint32_t offset = file->names.count;
  do VECTOR_PUSH(&file->names, *name);
  while (*name++);
  return offset;
}

static ObjectSymbol add_symbol(ObjectFile *file, Elf64_Sym symbol) {
  VECTOR_PUSH(&file->symbols, symbol);
  return file->symbols.count - 1;
}

static ObjectSection *add_section(ObjectFile *file, const char *name, const void *contents, Elf64_Shdr header) {
  ObjectSection *section = ARENA_NEW(&file->arena, ObjectSection, 1);
  header.sh_name = add_name(file, name);
  *section = (ObjectSection){header, arena_text(&file->arena, name), contents, .index = file->sections.count};
  VECTOR_PUSH(&file->sections, section);
  return section;
}

ObjectFile *object_file_new(void) {
  ObjectFile *file = must_allocate(sizeof *file);
  add_section(file, "", NULL, (Elf64_Shdr){0});
  add_symbol(file, (Elf64_Sym){0});
  return file;
}

ObjectSection *object_file_add_section(ObjectFile *file, const char *name, SectionKind kind, size_t alignment,
                                       Bytes contents) {
  static const Elf64_Xword flags[] = {[SECTION_CODE] = SHF_ALLOC | SHF_EXECINSTR,
                                      [SECTION_READ_ONLY] = SHF_ALLOC,
                                      [SECTION_WRITABLE] = SHF_ALLOC | SHF_WRITE,
                                      [SECTION_DEBUG] = 0};
  Elf64_Shdr header = {
      .sh_type = SHT_PROGBITS, .sh_flags = flags[kind], .sh_size = contents.size, .sh_addralign = alignment};
  ObjectSection *section = add_section(file, name, contents.data, header);
  section->symbol =
      add_symbol(file, (Elf64_Sym){.st_info = ELF64_ST_INFO(STB_LOCAL, STT_SECTION), .st_shndx = section->index});
  return section;
}

ObjectSymbol object_section_symbol(const ObjectSection *section) { return section->symbol; }

ObjectSymbol object_file_define(ObjectFile *file, const char *name, ObjectSection *section, size_t offset, size_t size,
                                bool global) {
  unsigned type = section->header.sh_flags & SHF_EXECINSTR ? STT_FUNC : STT_OBJECT;
  return add_symbol(file, (Elf64_Sym){.st_name = add_name(file, name),
                                      .st_info = ELF64_ST_INFO(global ? STB_GLOBAL : STB_LOCAL, type),
                                      .st_shndx = section->index,
                                      .st_value = offset,
                                      .st_size = size});
}

ObjectSymbol object_file_import(ObjectFile *file, const char *name) {
  ObjectSymbol symbol = (uintptr_t)map_get(&file->imports, name);
  if (symbol) return symbol;
  symbol =
      add_symbol(file, (Elf64_Sym){.st_name = add_name(file, name), .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE)});
  map_put(&file->imports, arena_text(&file->arena, name), (void *)(uintptr_t)symbol);
  return symbol;
}

void object_section_relocate(ObjectSection *section, size_t offset, uint32_t type, ObjectSymbol symbol,
                             int64_t addend) {
  VECTOR_PUSH(&section->relocations, (Elf64_Rela){offset, ELF64_R_INFO(symbol, type), addend});
}

// ELF wants the local symbols first. Fills `places` with each symbol's index in the table.
static ObjectSection *add_symbol_table(ObjectFile *file, uint32_t *places) {
  uint32_t count = file->symbols.count, local_count = 0;
  VECTOR_EACH (symbol, &file->symbols) local_count += ELF64_ST_BIND(symbol->st_info) == STB_LOCAL;
  Elf64_Sym *table = ARENA_NEW(&file->arena, Elf64_Sym, count);
  for (uint32_t i = 0, next_local = 0, next_global = local_count; i < count; i++) {
    places[i] = ELF64_ST_BIND(file->symbols.items[i].st_info) == STB_LOCAL ? next_local++ : next_global++;
    table[places[i]] = file->symbols.items[i];
  }
  return add_section(file, ".symtab", table,
                     (Elf64_Shdr){.sh_type = SHT_SYMTAB,
                                  .sh_size = count * sizeof *table,
                                  .sh_info = local_count,
                                  .sh_addralign = 8,
                                  .sh_entsize = sizeof *table});
}

static void add_relocation_table(ObjectFile *file, ObjectSection *section, const ObjectSection *symbol_table,
                                 const uint32_t *places) {
  if (!section->relocations.count) return;
  VECTOR_EACH (relocation, &section->relocations)
    relocation->r_info = ELF64_R_INFO(places[ELF64_R_SYM(relocation->r_info)], ELF64_R_TYPE(relocation->r_info));
  add_section(file, arena_format(&file->arena, ".rela%s", section->name), section->relocations.items,
              (Elf64_Shdr){.sh_type = SHT_RELA,
                           .sh_flags = SHF_INFO_LINK,
                           .sh_size = section->relocations.count * sizeof(Elf64_Rela),
                           .sh_link = symbol_table->index,
                           .sh_info = section->index,
                           .sh_addralign = 8,
                           .sh_entsize = sizeof(Elf64_Rela)});
}

// The table of names comes last.
static void add_tables(ObjectFile *file) {
  uint32_t *places = ARENA_NEW(&file->arena, uint32_t, file->symbols.count);
  ObjectSection *symbol_table = add_symbol_table(file, places);
  for (uint32_t i = 0; i < symbol_table->index; i++)
    add_relocation_table(file, file->sections.items[i], symbol_table, places);
  add_section(file, ".note.GNU-stack", NULL, (Elf64_Shdr){.sh_type = SHT_PROGBITS, .sh_addralign = 1});
  ObjectSection *names = add_section(file, ".strtab", NULL, (Elf64_Shdr){.sh_type = SHT_STRTAB, .sh_addralign = 1});
  names->contents = file->names.items;
  names->header.sh_size = file->names.count;
  symbol_table->header.sh_link = names->index;
}

static Elf64_Ehdr lay_out(ObjectFile *file) {
  size_t end = sizeof(Elf64_Ehdr);
  for (uint32_t i = 1; i < file->sections.count; i++) {
    Elf64_Shdr *header = &file->sections.items[i]->header;
    header->sh_offset = end;
    end = align_up(end + header->sh_size, 8);
  }
  return (Elf64_Ehdr){.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                      .e_type = ET_REL,
                      .e_machine = build_target->elf_machine,
                      .e_flags = build_target->elf_flags,
                      .e_version = EV_CURRENT,
                      .e_shoff = end,
                      .e_ehsize = sizeof(Elf64_Ehdr),
                      .e_shentsize = sizeof(Elf64_Shdr),
                      .e_shnum = file->sections.count,
                      .e_shstrndx = file->sections.count - 1};
}

static bool write_at(FILE *stream, size_t offset, const void *data, size_t size) {
  return size == 0 || (fseeko(stream, offset, SEEK_SET) == 0 && fwrite(data, size, 1, stream) == 1);
}

void object_file_write(ObjectFile *file, const char *path) {
  add_tables(file);
  Elf64_Ehdr header = lay_out(file);
  FILE *stream = fopen(path, "wbe");
  bool written = stream && write_at(stream, 0, &header, sizeof header);
  for (uint32_t i = 0; written && i < file->sections.count; i++) {
    const ObjectSection *section = file->sections.items[i];
    written = write_at(stream, section->header.sh_offset, section->contents, section->header.sh_size) &&
              write_at(stream, header.e_shoff + i * sizeof(Elf64_Shdr), &section->header, sizeof(Elf64_Shdr));
  }
  if (!written || fclose(stream) != 0) build_error("cannot write the object file %s: %s", path, strerror(errno));
}
