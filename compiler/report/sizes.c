// Divides the binary's bytes among jars and modules, packages, classes and methods, and writes that tree as JSON:
// alone, or inside the page report.html.
#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"
#include "compiler/report/report.h"
#include "runtime/archive/format.h"
#include "runtime/class/names.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define DATA_MARK "@DATA@"

// Its sizes include those of its children.
typedef struct Part {
  const char *name;
  size_t size, code;
  struct Part *parent;
  VECTOR(struct Part *) children;
  Map children_by_name;
} Part;

static Arena arena;

static Part *child(Part *parent, const char *name) {
  Part *part = map_get(&parent->children_by_name, name);
  if (part) return part;
  part = ARENA_NEW(&arena, Part, 1);
  *part = (Part){.name = name, .parent = parent};
  map_put(&parent->children_by_name, name, part);
  VECTOR_PUSH(&parent->children, part);
  return part;
}

static void add(Part *part, size_t size, bool is_code) {
  for (; part; part = part->parent) {
    part->size += size;
    part->code += is_code ? size : 0;
  }
}

static Part *class_part(Part *source, const char *name) {
  size_t length = package_length(name);
  const char *package = length ? dotted_name(&arena, arena_copy(&arena, name, length)) : "(no package)";
  return child(child(source, package), name + length + (length > 0));
}

static void add_code(Part *root, const Unit *unit) {
  const Class *class = unit->method->owner;
  const char *name = report_method_name(unit->method) + strlen(class->name) + 1;
  if (class->flags & CLASS_GENERATED) name = lasting_format("(generated) %s", name);
  while (class->flags & CLASS_GENERATED) class = class->host;
  add(child(class_part(child(root, report_source_name(class)), class->name), name), report_code_size(unit), true);
}

static void add_application(Part *root, Bytes archive, uint32_t origin_number, const char *path) {
  const ArchiveHeader *header = (const ArchiveHeader *)archive.data;
  const EntryRecord *entries = (const EntryRecord *)(archive.data + header->entries);
  Part *source = child(root, strrchr(path, '/') + 1);
  size_t class_bytes = 0, all_bytes = 0;
  for (const EntryRecord *entry = entries + 1; entry < entries + header->entry_count; entry++) {
    if (entry->kind != ENTRY_STORED && entry->kind != ENTRY_DEFLATED) continue;
    const char *name = (const char *)archive.data + entry->name, *below = text_after(name, path);
    size_t size = entry->kind == ENTRY_DEFLATED ? entry->packed_size : entry->size;
    if (below && (!*below || *below == '/')) all_bytes += size;
    if (entry->origin != origin_number || *name == '/' || !text_ends_with(name, ".class")) continue;
    name = arena_copy(&arena, name, strlen(name) - strlen(".class"));
    add(child(class_part(source, name), "(class file)"), size, false);
    class_bytes += size;
  }
  if (all_bytes > class_bytes) add(child(source, "(resources and index)"), all_bytes - class_bytes, false);
}

// The JDK's classes are compressed together, so they have no sizes of their own.
static void add_archive(Part *root, Bytes archive) {
  const ArchiveHeader *header = (const ArchiveHeader *)archive.data;
  const OriginRecord *origins = (const OriginRecord *)(archive.data + header->origins);
  const PackRecord *packs = (const PackRecord *)(archive.data + header->packs);
  for (uint32_t i = 0; i < header->origin_count; i++)
    if (origins[i].kind == ORIGIN_CLASS_PATH)
      add_application(root, archive, i, (const char *)archive.data + origins[i].name);
  for (uint32_t i = 0; i < header->pack_count; i++) {
    const OriginRecord *origin = &origins[packs[i].origin];
    size_t size = (i + 1 < header->pack_count ? packs[i + 1].position : archive.size) - packs[i].position;
    add(origin->kind == ORIGIN_FILES
            ? child(root, "(the JDK's data files)")
            : child(child(root, (const char *)archive.data + origin->name), "(class files and resources)"),
        size, false);
  }
}

// Takes UTF-8, modified or not, and writes only ASCII that means nothing to HTML.
static void write_string(FILE *out, const char *text) {
  fputc('"', out);
  for (const uint8_t *at = (const uint8_t *)text; *at;) {
    uint32_t code = *at++;
    unsigned more = (code >= 0xC0) + (code >= 0xE0) + (code >= 0xF0);
    if (more) code &= 0x3FU >> more;
    for (; more && (*at & 0xC0) == 0x80; more--) code = code << 6 | (*at++ & 0x3F);
    if (code > 0xFFFF)
      fprintf(out, "\\u%04x\\u%04x", 0xD7C0 + (code >> 10), 0xDC00 + (code & 0x3FF));
    else if (code < ' ' || code > '~' || strchr("\"\\<>&", (int)code))
      fprintf(out, "\\u%04x", code);
    else
      fputc((int)code, out);
  }
  fputc('"', out);
}

static int largest_first(const void *a, const void *b) {
  const Part *first = *(Part *const *)a, *second = *(Part *const *)b;
  return first->size != second->size ? (first->size < second->size ? 1 : -1) : strcmp(first->name, second->name);
}

static void write_part(FILE *out, const Part *part) {
  fputs("{\"name\":", out);
  write_string(out, part->name);
  fprintf(out, ",\"size\":%zu,\"code\":%zu", part->size, part->code);
  if (part->children.count) qsort(part->children.items, part->children.count, sizeof(Part *), largest_first);
  VECTOR_EACH (each, &part->children) {
    fputs(each == part->children.items ? ",\"children\":[\n" : ",\n", out);
    write_part(out, *each);
  }
  fputs(part->children.count ? "]}" : "}", out);
}

void report_sizes(const FinishedBuild *build, const char *path) {
  Part root = {.name = basename(build->options->output)};
  VECTOR_EACH (unit, &build->units)
    if ((*unit)->code.data) add_code(&root, *unit);
  add_archive(&root, build->archive);
  add(child(&root, "(ready-made heap and classes)"), build->image_size, false);
  add(child(&root, "(runtime, tables and symbols)"), build->file_size - root.size, false);

  const char *page = text_ends_with(path, ".json") ? DATA_MARK "\n"
                                                   : (const char *)file_contents(installation_path("report.html")).data;
  const char *mark = strstr(page, DATA_MARK);
  FILE *out = fopen(path, "we");
  if (!out) build_error("cannot write %s: %s", path, strerror(errno));
  fwrite(page, 1, mark - page, out);
  write_part(out, &root);
  fputs(mark + strlen(DATA_MARK), out);
  bool failed = ferror(out);
  if (fclose(out) != 0 || failed) build_error("cannot write %s: %s", path, strerror(errno));
}
