#include "compiler/llvm/extract.h"

#include "compiler/driver/files.h"
#include "compiler/image/address_map.h"
#include "compiler/llvm/target.h"
#include "runtime/arch/conventions.h"
#include "runtime/classfile/descriptor.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

// A larger frame could step over the reserve at the end of the stack.
enum { LARGEST_FRAME = 16 * 1024 };

typedef struct {
  const uint8_t *base;
  const Elf64_Shdr *sections;
  const Elf64_Sym *symbols;
  const char *symbol_names, *section_names;
  uint32_t *relocations_of; // By section: the section of its relocations, or 0.
  uint32_t *code_of;        // By function number: its section.
  CallRecords *calls_of;    // By function number.
} Elf;

// A part of a section, and where its copy is.
typedef struct {
  uint32_t section, start, size, offset;
} Piece;

typedef struct {
  const Elf *elf;
  AddressMap symbol_numbers;
  Buffer bytes, relocations, names;
  VECTOR(Piece) pieces;
  MachineCode header;
} Extractor;

static const void *contents(const Elf *elf, uint32_t section) { return elf->base + elf->sections[section].sh_offset; }

static bool is_named(const Elf *elf, uint32_t section, const char *prefix) {
  return strncmp(elf->section_names + elf->sections[section].sh_name, prefix, strlen(prefix)) == 0;
}

static uint32_t number_of(const Elf *elf, uint64_t function_symbol) {
  return (uint32_t)strtoul(elf->symbol_names + elf->symbols[function_symbol].st_name + 1, NULL, 10);
}

static void read_group(const Elf *elf, const Elf64_Shdr *group) {
  uint32_t number = number_of(elf, group->sh_info);
  const uint32_t *members = (const uint32_t *)(elf->base + group->sh_offset);
  for (size_t i = 1; i < group->sh_size / sizeof *members; i++) {
    if (elf->sections[members[i]].sh_flags & SHF_EXECINSTR) elf->code_of[number] = members[i];
    if (is_named(elf, members[i], ".gcc_except_table")) elf->calls_of[number].handlers = contents(elf, members[i]);
  }
}

static void read_stack_maps(const Elf *elf, uint32_t section) {
  const struct {
    uint32_t version, function_count, constant_count, record_count;
    struct {
      uint64_t address, frame_size, record_count;
    } functions[];
  } *maps = contents(elf, section);
  const Elf64_Rela *addresses = contents(elf, elf->relocations_of[section]);
  const uint8_t *record =
      (const uint8_t *)(maps->functions + maps->function_count) + maps->constant_count * sizeof(uint64_t);
  for (uint32_t i = 0; i < maps->function_count; i++) {
    CallRecords *calls = &elf->calls_of[number_of(elf, ELF64_R_SYM(addresses[i].r_info))];
    *calls = (CallRecords){record, maps->functions[i].record_count, maps->functions[i].frame_size, calls->handlers};
    for (uint64_t j = 0; j < calls->record_count; j++) record = call_record_skip(record);
  }
}

static Elf elf_read(Arena *arena, Bytes object, uint32_t function_count) {
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)object.data;
  Elf elf = {.base = object.data,
             .sections = (const Elf64_Shdr *)(object.data + header->e_shoff),
             .relocations_of = ARENA_NEW(arena, uint32_t, header->e_shnum),
             .code_of = ARENA_NEW(arena, uint32_t, function_count),
             .calls_of = ARENA_NEW(arena, CallRecords, function_count)};
  elf.section_names = contents(&elf, header->e_shstrndx);
  for (uint32_t i = 0; i < header->e_shnum; i++) {
    if (elf.sections[i].sh_type == SHT_RELA) elf.relocations_of[elf.sections[i].sh_info] = i;
    if (elf.sections[i].sh_type != SHT_SYMTAB) continue;
    elf.symbols = contents(&elf, i);
    elf.symbol_names = contents(&elf, elf.sections[i].sh_link);
  }
  if (!elf.symbols) fatal("LLVM wrote no symbols");
  for (uint32_t i = 0; i < header->e_shnum; i++) {
    if (elf.sections[i].sh_type == SHT_GROUP) read_group(&elf, &elf.sections[i]);
    if (is_named(&elf, i, ".llvm_stackmaps")) read_stack_maps(&elf, i);
  }
  return elf;
}

// Where the copy of this byte of a section is. Constants that functions share are copied one by one.
static uint32_t place(Extractor *self, uint32_t index, uint32_t at) {
  const Elf64_Shdr *section = &self->elf->sections[index];
  bool is_shared = section->sh_flags & SHF_MERGE && !is_named(self->elf, index, ".rodata.table");
  uint32_t size = (uint32_t)(is_shared ? section->sh_entsize : section->sh_size);
  uint32_t start = is_shared ? at / size * size : 0;
  VECTOR_EACH (piece, &self->pieces)
    if (piece->section == index && piece->start == start) return piece->offset + at - start;
  uint32_t alignment = is_shared ? size : (uint32_t)section->sh_addralign;
  if (alignment > self->header.alignment) self->header.alignment = alignment;
  size_t used = self->bytes.size - self->header.aligned_offset;
  buffer_append(&self->bytes, NULL, align_up(used, alignment) - used);
  uint32_t offset = buffer_append(&self->bytes, (const uint8_t *)contents(self->elf, index) + start, size);
  VECTOR_PUSH(&self->pieces, (Piece){index, start, size, offset});
  return offset + at - start;
}

static void refer_to_runtime(Extractor *self, CodeRelocation relocation, const char *name) {
  const uint8_t *known = self->names.size ? memmem(self->names.data, self->names.size, name, strlen(name) + 1) : NULL;
  relocation.target_kind = TARGET_RUNTIME;
  relocation.target =
      known ? (uint32_t)(known - self->names.data) : buffer_append(&self->names, name, strlen(name) + 1);
  buffer_append(&self->relocations, &relocation, sizeof relocation);
}

#define QUOTED(...) #__VA_ARGS__
#define AS_LIST(names) " " QUOTED(names) ","

static void refer_to_library(Extractor *self, CodeRelocation relocation, const char *name) {
  if (!build_target->floats_as_integers) return refer_to_runtime(self, relocation, name);
  char text[32];
  snprintf(text, sizeof text, " %.*s,", (int)strlen(name) - text_ends_with(name, "f"), name);
  bool is_wrapped = strstr(AS_LIST(RISCV64_LIBM_CALLS), text);
  snprintf(text, sizeof text, "arch_%s", name);
  refer_to_runtime(self, relocation, is_wrapped ? text : name);
}

static void copy_relocation(Extractor *self, uint32_t offset, const Elf64_Rela *original) {
  const Elf64_Sym *symbol = &self->elf->symbols[ELF64_R_SYM(original->r_info)];
  const char *name = self->elf->symbol_names + symbol->st_name;
  CodeRelocation relocation = {
      .offset = offset, .addend = (int32_t)original->r_addend, .type = (uint16_t)ELF64_R_TYPE(original->r_info)};
  char *end = NULL;
  uintptr_t identity = name[0] == 's' ? strtoull(name + 1, &end, 16) : 0;
  if (symbol->st_shndx != SHN_UNDEF) {
    // The assembler refers into a shared section through the section's symbol only if the addend says where.
    bool by_addend = ELF64_ST_TYPE(symbol->st_info) == STT_SECTION &&
                     self->elf->sections[symbol->st_shndx].sh_flags & SHF_MERGE && relocation.addend >= 0;
    uint32_t at = by_addend ? (uint32_t)relocation.addend : (uint32_t)symbol->st_value;
    relocation.addend = (by_addend ? 0 : relocation.addend) + (int32_t)place(self, symbol->st_shndx, at);
  } else if (identity && !*end) {
    relocation.target_kind = TARGET_SYMBOL;
    relocation.target = address_map_get(&self->symbol_numbers, (const void *)identity) - 1;
    if (relocation.target == UINT32_MAX) fatal("code refers to a symbol that its unit lacks");
  } else {
    return refer_to_library(self, relocation, name);
  }
  buffer_append(&self->relocations, &relocation, sizeof relocation);
}

// Copying a relocation can add pieces.
static void copy_relocations(Extractor *self) {
  for (uint32_t i = 0; i < self->pieces.count; i++) {
    Piece piece = self->pieces.items[i];
    uint32_t table = self->elf->relocations_of[piece.section];
    const Elf64_Rela *relocations = contents(self->elf, table);
    for (size_t j = 0; table && j < self->elf->sections[table].sh_size / sizeof *relocations; j++)
      copy_relocation(self, piece.offset + (uint32_t)relocations[j].r_offset, &relocations[j]);
  }
}

// A method that calls only the runtime's slow paths cannot start a recursion.
static bool needs_stack_check(const Function *function) {
  EACH_BLOCK (block, function->blocks) {
    EACH_NODE (node, block)
      if (node->op == IR_INITIALIZE ||
          (node->op >= IR_CALL && node->op <= IR_CALL_NATIVE && ir_effects(node) & FX_THROWS))
        return true;
  }
  return false;
}

static uint32_t reference_registers(const Method *method) {
  uint32_t mask = !(method->access & ACC_STATIC);
  uint32_t next = mask;
  EACH_PARAMETER (type, method->descriptor) {
    if (descriptor_kind(type) == 'L') mask |= 1U << MIN(next, build_target->java_integers);
    next += build_target->floats_as_integers || (*type != 'F' && *type != 'D');
  }
  return mask;
}

// Returns its offset.
static uint32_t add_prologue(Extractor *self, CodePiece piece) {
  uint32_t offset = buffer_append(&self->bytes, piece.bytes, piece.size);
  for (size_t i = 0; piece.references[i].runtime_name; i++) {
    piece.references[i].relocation.offset += offset;
    refer_to_runtime(self, piece.references[i].relocation, piece.references[i].runtime_name);
  }
  if (!offset) self->header.entry = piece.entry;
  self->header.aligned_offset += piece.size;
  return offset;
}

// Both versions come before their constants, and each has its sites.
static void add_versions(Extractor *self, uint32_t request, Buffer *sites, Buffer *shapes) {
  const Elf *elf = self->elf;
  bool has_wide = elf->code_of[function_number(request, true)];
  uint32_t check = has_wide ? add_prologue(self, target_wide_check()) : 0;
  for (int is_wide = 0; is_wide <= has_wide; is_wide++) {
    uint32_t number = function_number(request, is_wide);
    uint32_t start = place(self, elf->code_of[number], 0);
    self->header.locals_slot = extract_sites(&elf->calls_of[number], start, sites, shapes);
    CodeRelocation jump = target_aim_wide_check(check, start);
    if (is_wide) buffer_append(&self->relocations, &jump, sizeof jump);
  }
}

static Bytes extract_one(const Elf *elf, const CodeRequest *request, uint32_t index) {
  Extractor self = {.elf = elf, .header.alignment = 1};
  for (uint32_t i = 0; i < request->symbol_count; i++)
    address_map_put(&self.symbol_numbers, symbol_identity(request->symbols[i]), i + 1);
  if (needs_stack_check(request->function))
    add_prologue(&self, build_target->entry_check(reference_registers(request->function->method)));
  Buffer sites = {0};
  Buffer shapes = {0};
  add_versions(&self, index, &sites, &shapes);
  copy_relocations(&self);
  self.header.size = (uint32_t)self.bytes.size;
  self.header.relocation_count = (uint32_t)(self.relocations.size / sizeof(CodeRelocation));
  self.header.site_count = (uint32_t)(sites.size / sizeof(CodeSite));
  self.header.shapes_size = (uint32_t)shapes.size;
  self.header.names_size = (uint32_t)self.names.size;
  Buffer whole = {0};
  buffer_append(&whole, &self.header, sizeof self.header);
  Buffer *parts[] = {&self.relocations, &sites, &shapes, &self.names, &self.bytes};
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    buffer_append(&whole, parts[i]->data, parts[i]->size);
    free(parts[i]->data);
  }
  free(self.pieces.items);
  address_map_free(&self.symbol_numbers);
  return buffer_bytes(&whole);
}

void extract_code(Bytes object, CodeRequest *requests, uint32_t count) {
  Arena arena = {0};
  Elf elf = elf_read(&arena, object, function_number(count, false));
  for (uint32_t i = 0; i < count; i++) {
    const CallRecords *calls = &elf.calls_of[function_number(i, false)];
    bool fits = calls[0].frame_size <= LARGEST_FRAME && calls[1].frame_size <= LARGEST_FRAME;
    requests[i].code = fits ? extract_one(&elf, &requests[i], i) : (Bytes){0};
  }
  arena_free(&arena);
}
