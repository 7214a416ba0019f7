// Follows relocations, as the linker does. A part is a section, or one entry of the tables of natives and known
// members.
#include "compiler/trim/runtime_parts.h"

#include "compiler/driver/files.h"
#include "runtime/archive/pack_format.h"
#include "runtime/base/map.h"

#include <elf.h>

typedef struct {
  VECTOR(Elf64_Rela *) relocations;
  bool is_kept;
} RuntimePart;

typedef struct {
  uint8_t *bytes;
  size_t part_size, part_count;
  RuntimePart *parts;
} Section;

static struct {
  Bytes file;
  Arena arena;
  Section *sections, *natives, *knowns;
  uint32_t section_count;
  const Elf64_Sym *symbols;
  Map globals, used_knowns;
} runtime;

static const Elf64_Sym *target_of(const Elf64_Rela *relocation) {
  return &runtime.symbols[ELF64_R_SYM(relocation->r_info)];
}

// Of the pointer at this offset in a table's entry. Null if the pointer is.
static Elf64_Rela *pointer_in(const Section *table, const RuntimePart *entry, size_t offset) {
  VECTOR_EACH (relocation, &entry->relocations)
    if ((*relocation)->r_offset % table->part_size == offset) return *relocation;
  return NULL;
}

static const char *known_text(const RuntimePart *entry, size_t offset) {
  const Elf64_Rela *pointer = pointer_in(runtime.knowns, entry, offset);
  const Elf64_Sym *symbol = target_of(pointer);
  return (const char *)runtime.sections[symbol->st_shndx].bytes + symbol->st_value + pointer->r_addend;
}

static const char *known_key(const char *class_name, const char *name, const char *descriptor) {
  return arena_format(&runtime.arena, "%s.%s%s", class_name, name, descriptor);
}

static void note_known(RuntimePart *entry) {
  const char *key = known_key(known_text(entry, offsetof(Known, class_name)), known_text(entry, offsetof(Known, name)),
                              known_text(entry, offsetof(Known, descriptor)));
  map_put(&runtime.used_knowns, key, entry);
}

// Null for what another file defines. Outside the tables, the addend does not matter.
static RuntimePart *part_at(const Elf64_Sym *symbol, int64_t addend) {
  if (!symbol || symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= runtime.section_count) return NULL;
  const Section *section = &runtime.sections[symbol->st_shndx];
  size_t index = section->part_count == 1 ? 0 : (symbol->st_value + addend) / section->part_size;
  return index < section->part_count ? &section->parts[index] : NULL;
}

static void keep(RuntimePart *part) {
  enum { PC_RELATIVE_BIAS = 4 }; // An x86 addend can fall this far short of its target.
  if (!part || part->is_kept) return;
  part->is_kept = true;
  if (part >= runtime.knowns->parts && part < runtime.knowns->parts + runtime.knowns->part_count) note_known(part);
  VECTOR_EACH (relocation, &part->relocations) {
    keep(part_at(target_of(*relocation), (*relocation)->r_addend));
    keep(part_at(target_of(*relocation), (*relocation)->r_addend + PC_RELATIVE_BIAS));
  }
}

static void read_section(Section *section, const Elf64_Shdr *header, const char *name) {
  *section = (Section){(uint8_t *)runtime.file.data + header->sh_offset, header->sh_size + 1, 1, NULL};
  if (strcmp(name, "jaotc_natives") == 0) (runtime.natives = section)->part_size = sizeof(NativeBinding);
  if (strcmp(name, "jaotc_known") == 0) (runtime.knowns = section)->part_size = sizeof(Known);
  if (section == runtime.natives || section == runtime.knowns)
    section->part_count = header->sh_size / section->part_size;
  section->parts = ARENA_NEW(&runtime.arena, RuntimePart, section->part_count);
}

static void read_relocations(const Elf64_Shdr *header) {
  Section *section = &runtime.sections[header->sh_info];
  Elf64_Rela *all = (Elf64_Rela *)(runtime.file.data + header->sh_offset);
  for (Elf64_Rela *each = all; each < all + header->sh_size / sizeof *all; each++)
    VECTOR_PUSH(&section->parts[each->r_offset / section->part_size].relocations, each);
}

static void read_symbols(const Elf64_Shdr *header) {
  const char *names = (const char *)runtime.sections[header->sh_link].bytes;
  runtime.symbols = (const Elf64_Sym *)(runtime.file.data + header->sh_offset);
  for (size_t i = header->sh_info; i < header->sh_size / sizeof(Elf64_Sym); i++)
    map_put(&runtime.globals, names + runtime.symbols[i].st_name, (void *)&runtime.symbols[i]);
}

static RuntimePart *native_part(const char *class_name, const char *name, const char *descriptor) {
  const char *symbol = arena_format(&runtime.arena, NATIVE_SYMBOL_PREFIX "%s.%s%s", class_name, name, descriptor);
  return part_at(map_get(&runtime.globals, symbol), 0);
}

static RuntimePart *dropped_code_native(void) {
  return native_part(DROPPED_CODE_CLASS, DROPPED_CODE_METHOD, DROPPED_CODE_DESCRIPTOR);
}

// Those of the linker.
static void keep_roots(const Elf64_Shdr *headers) {
  for (uint32_t i = 0; i < runtime.section_count; i++)
    if (headers[i].sh_type == SHT_INIT_ARRAY || headers[i].sh_type == SHT_FINI_ARRAY) keep(runtime.sections[i].parts);
  for (uint32_t i = 0; i < runtime.globals.capacity; i++) {
    const char *name = runtime.globals.entries[i].key;
    if (name && text_after(name, "JNI_")) runtime_keep_symbol(name);
  }
  runtime_keep_symbol("main");
  keep(dropped_code_native());
}

void runtime_parts_read(const char *path) {
  runtime.file = file_contents(path);
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)runtime.file.data;
  if (runtime.file.size < sizeof *header || header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) > runtime.file.size)
    build_error("%s is damaged", path);
  const Elf64_Shdr *headers = (const Elf64_Shdr *)(runtime.file.data + header->e_shoff);
  const char *names = (const char *)runtime.file.data + headers[header->e_shstrndx].sh_offset;
  runtime.section_count = header->e_shnum;
  runtime.sections = ARENA_NEW(&runtime.arena, Section, runtime.section_count);
  for (uint32_t i = 0; i < runtime.section_count; i++)
    read_section(&runtime.sections[i], &headers[i], names + headers[i].sh_name);
  for (const Elf64_Shdr *each = headers; each < headers + runtime.section_count; each++) {
    if (each->sh_type == SHT_RELA && headers[each->sh_info].sh_flags & SHF_ALLOC) read_relocations(each);
    if (each->sh_type == SHT_SYMTAB) read_symbols(each);
  }
  keep_roots(headers);
}

void runtime_keep_symbol(const char *name) { keep(part_at(map_get(&runtime.globals, name), 0)); }

void runtime_keep_native(const NativeBinding *binding) {
  keep(native_part(binding->class_name, binding->name, binding->descriptor));
}

bool runtime_uses_known(const Known *known) {
  return !runtime.file.data ||
         map_get(&runtime.used_knowns, known_key(known->class_name, known->name, known->descriptor));
}

Bytes runtime_pruned(void) {
  if (!runtime.file.data) return runtime.file;
  const Section *natives = runtime.natives;
  const Elf64_Rela *thrower = pointer_in(natives, dropped_code_native(), offsetof(NativeBinding, function));
  for (size_t i = 0; i < natives->part_count; i++) {
    Elf64_Rela *function = pointer_in(natives, &natives->parts[i], offsetof(NativeBinding, function));
    if (!function || natives->parts[i].is_kept) continue;
    *function = (Elf64_Rela){function->r_offset, thrower->r_info, thrower->r_addend};
    natives->bytes[i * sizeof(NativeBinding) + offsetof(NativeBinding, flags)] &= NATIVE_REPLACES;
  }
  return runtime.file;
}
