// The linker ends the file with the symbols, the sections' names, the symbols' names and the section headers. Those
// four are written again; a file that ends otherwise stays as it is.
#include "compiler/driver/symbol_table.h"

#include "compiler/driver/files.h"
#include "runtime/base/buffer.h"
#include "runtime/base/map.h"
#include "runtime/class/native.h"

#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static bool is_worth_keeping(const Elf64_Sym *symbol, const char *name) {
  if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC || *name == '$') return true; // Those mark code for disassemblers.
  return ELF64_ST_BIND(symbol->st_info) != STB_LOCAL && !text_after(name, NATIVE_SYMBOL_PREFIX);
}

// Appends the symbols that stay, and returns how many of those are local.
static uint32_t copy_symbols(Buffer *tail, Buffer *names, const Elf64_Sym *symbols, size_t count,
                             const char *old_names) {
  Map offsets = {0};
  uint32_t local_count = 1;
  buffer_append(tail, NULL, sizeof *symbols);
  buffer_append(names, NULL, 1);
  for (size_t i = 1; i < count; i++) {
    Elf64_Sym symbol = symbols[i];
    const char *name = old_names + symbol.st_name;
    if (!is_worth_keeping(&symbol, name)) continue;
    if (!map_get(&offsets, name))
      map_put(&offsets, name, (void *)(uintptr_t)buffer_append(names, name, strlen(name) + 1));
    symbol.st_name = (uintptr_t)map_get(&offsets, name);
    buffer_append(tail, &symbol, sizeof symbol);
    local_count += ELF64_ST_BIND(symbol.st_info) == STB_LOCAL;
  }
  map_free(&offsets);
  return local_count;
}

// Returns the new size of the file.
static size_t prune(uint8_t *file, size_t size) {
  Elf64_Ehdr *header = (Elf64_Ehdr *)file;
  if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_shnum < 3) return size;
  Elf64_Shdr *sections = (Elf64_Shdr *)(file + header->e_shoff), *symbols = sections + header->e_shnum - 3;
  Elf64_Shdr *section_names = symbols + 1, *names = symbols + 2;
  if (symbols->sh_type != SHT_SYMTAB || sections + symbols->sh_link != names) return size;

  Buffer tail = {0}, new_names = {0};
  size_t start = symbols->sh_offset;
  symbols->sh_info = copy_symbols(&tail, &new_names, (const Elf64_Sym *)(file + start),
                                  symbols->sh_size / sizeof(Elf64_Sym), (const char *)file + names->sh_offset);
  symbols->sh_size = tail.size;
  section_names->sh_offset = start + buffer_append(&tail, file + section_names->sh_offset, section_names->sh_size);
  names->sh_offset = start + buffer_append(&tail, new_names.data, new_names.size);
  names->sh_size = new_names.size;
  buffer_align(&tail, alignof(Elf64_Shdr));
  header->e_shoff = start + buffer_append(&tail, sections, header->e_shnum * sizeof *sections);
  memcpy(file + start, tail.data, tail.size);
  free(tail.data);
  free(new_names.data);
  return start + tail.size;
}

void symbol_table_prune(int binary) {
  size_t size = lseek(binary, 0, SEEK_END);
  uint8_t *file = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, binary, 0);
  if (file == MAP_FAILED) build_error("cannot map the linked binary: %s", strerror(errno));
  size_t new_size = prune(file, size);
  munmap(file, size);
  if (ftruncate(binary, new_size) != 0) build_error("cannot shorten the linked binary: %s", strerror(errno));
}
