// Decides which file of the class path defines each class, and puts the class path into the archive.
#include "compiler/driver/files.h"
#include "compiler/input/class_path.h"

#include <stdlib.h>
#include <strings.h>

#define DESCRIPTOR "module-info.class"

enum { OLDEST_RELEASE = 8, CURRENT_RELEASE = 25 };

static bool is_continuation(uint8_t byte) { return (byte & 0xC0) == 0x80; }

static char *put_surrogate(char *end, uint32_t unit) {
  return mempcpy(end, (uint8_t[]){0xE0 | unit >> 12, 0x80 | (unit >> 6 & 0x3F), 0x80 | (unit & 0x3F)}, 3);
}

char *modified_utf8(const char *text) {
  char *result = must_allocate(2 * strlen(text) + 1), *end = result;
  for (const uint8_t *at = (const uint8_t *)text; *at;) {
    if (at[0] < 0xF0 || !is_continuation(at[1]) || !is_continuation(at[2]) || !is_continuation(at[3])) {
      *end++ = (char)*at++;
      continue;
    }
    uint32_t beyond = ((at[0] & 7) << 18 | (at[1] & 0x3F) << 12 | (at[2] & 0x3F) << 6 | (at[3] & 0x3F)) - 0x10000;
    end = put_surrogate(put_surrogate(end, 0xD800 | (beyond >> 10 & 0x3FF)), 0xDC00 | (beyond & 0x3FF));
    at += 4;
  }
  return result;
}

typedef struct {
  ClassPath *path;
  bool (*is_hidden)(const char *name, void *context);
  void *context;
  Map module_packages; // To the element that has each.
} Finder;

// Modules come first, and keep their packages to themselves.
static bool claim_package(Finder *finder, const char *name, const PathElement *element) {
  const char *slash = strrchr(name, '/');
  if (!slash) return !element->is_module;
  if (!element->is_module && !finder->module_packages.count) return true;
  char *package = lasting_format("%.*s", (int)(slash - name), name);
  const PathElement *owner = map_get(&finder->module_packages, package);
  if (!owner && element->is_module)
    map_put(&finder->module_packages, package, (void *)element);
  else
    free(package);
  return !owner || owner == element;
}

// The first file of a name wins.
static void offer(Finder *finder, const char *file_name, PathClass class) {
  if (!text_ends_with(file_name, ".class") || text_after(file_name, "META-INF/")) return;
  char *name = modified_utf8(file_name);
  *strrchr(name, '.') = '\0';
  if (strchr(name, '.') || strcmp(name, "module-info") == 0 || map_get(&finder->path->classes_by_name, name) ||
      (!class.element->is_module && finder->is_hidden(name, finder->context)) ||
      !claim_package(finder, name, class.element)) {
    free(name);
    return;
  }
  class.name = name;
  PathClass *kept = memcpy(must_allocate(sizeof class), &class, sizeof class);
  map_put(&finder->path->classes_by_name, name, kept);
  VECTOR_PUSH(&finder->path->classes, kept);
}

static void offer_entries(Finder *finder, const PathElement *element, const char *prefix) {
  VECTOR_EACH (entry, &element->jar.entries) {
    const char *name = text_after(entry->name, prefix);
    if (name && map_get(&element->jar.by_name, entry->name) == entry)
      offer(finder, name, (PathClass){.element = element, .entry = entry});
  }
}

static bool is_multi_release(const PathElement *element) {
  const char *value = manifest_value(&element->manifest, "Multi-Release");
  return element->loader == LOADER_APP && value && strcasecmp(value, "true") == 0;
}

void class_path_find_classes(ClassPath *path, bool (*is_hidden)(const char *name, void *context), void *context) {
  Finder finder = {.path = path, .is_hidden = is_hidden, .context = context};
  VECTOR_EACH (each, &path->elements) {
    const PathElement *element = *each;
    if (element->is_module && !element->is_resolved) continue;
    VECTOR_EACH (file, &element->files) offer(&finder, file->name, (PathClass){.element = element, .file = file});
    if (is_multi_release(element))
      for (int release = CURRENT_RELEASE; release >= OLDEST_RELEASE; release--)
        offer_entries(&finder, element, lasting_format("META-INF/versions/%d/", release));
    offer_entries(&finder, element, "");
  }
  map_free(&finder.module_packages);
}

Bytes class_path_read_descriptor(Arena *arena, const PathElement *module) {
  VECTOR_EACH (file, &module->files)
    if (strcmp(file->name, DESCRIPTOR) == 0) return file->contents;
  const JarEntry *entry = NULL;
  for (int release = CURRENT_RELEASE; !entry && release >= OLDEST_RELEASE && is_multi_release(module); release--)
    entry = map_get(&module->jar.by_name, arena_format(arena, "META-INF/versions/%d/" DESCRIPTOR, release));
  if (!entry) entry = map_get(&module->jar.by_name, DESCRIPTOR);
  return entry ? jar_read(arena, &module->jar, entry) : (Bytes){0};
}

Bytes class_path_read(Arena *arena, const PathClass *class) {
  return class->file ? class->file->contents : jar_read(arena, &class->element->jar, class->entry);
}

typedef struct {
  ArchiveBuilder *builder;
  Map files; // Virtual path to EntryRecord. Elements can overlap.
} Packer;

static EntryRecord embed(Packer *packer, const char *virtual_path, Bytes contents) {
  EntryRecord *record = map_get(&packer->files, virtual_path);
  if (record) return *record;
  record = must_allocate(sizeof *record);
  *record = (EntryRecord){
      .kind = ENTRY_STORED, .position = archive_builder_add_bytes(packer->builder, contents), .size = contents.size};
  archive_builder_add_entry(packer->builder, virtual_path, *record);
  map_put(&packer->files, virtual_path, record);
  return *record;
}

static const char *virtual_path_of(const PathElement *folder, const FolderFile *file) {
  int length = (int)strlen(file->name) - text_ends_with(file->name, "/");
  return lasting_format("%s/%.*s", folder->virtual_path, length, file->name);
}

static void embed_folder(Packer *packer, const PathElement *folder) {
  archive_builder_add_directory(packer->builder, folder->virtual_path);
  VECTOR_EACH (file, &folder->files) {
    if (file->contents.data)
      embed(packer, virtual_path_of(folder, file), file->contents);
    else
      archive_builder_add_directory(packer->builder, virtual_path_of(folder, file));
  }
}

static EntryRecord record_of(Packer *packer, const PathClass *class) {
  const PathElement *element = class->element;
  if (class->file) return embed(packer, virtual_path_of(element, class->file), class->file->contents);
  const JarEntry *entry = class->entry;
  uint32_t position = embed(packer, element->virtual_path, element->jar.bytes).position + entry->position;
  return (EntryRecord){
      .kind = entry->kind, .position = position, .size = entry->size, .packed_size = entry->packed_size};
}

static void index_service(ArchiveBuilder *builder, uint16_t origin, const char *name) {
  if (text_after(name, SERVICES_FOLDER))
    archive_builder_add_entry(builder, name, (EntryRecord){.kind = ENTRY_OMITTED, .origin = origin});
}

void class_path_pack(const ClassPath *path, ArchiveBuilder *builder) {
  Packer packer = {.builder = builder};
  uint32_t next_class = 0;
  VECTOR_EACH (each, &path->elements) {
    const PathElement *element = *each;
    if (element->is_folder)
      embed_folder(&packer, element);
    else
      embed(&packer, element->virtual_path, element->jar.bytes);
    uint16_t origin = archive_builder_add_origin(builder, ORIGIN_CLASS_PATH, element->loader, element->virtual_path);
    VECTOR_EACH (entry, &element->jar.entries) index_service(builder, origin, entry->name);
    VECTOR_EACH (file, &element->files) index_service(builder, origin, file->name);
    while (next_class < path->classes.count && path->classes.items[next_class]->element == element) {
      const PathClass *class = path->classes.items[next_class++];
      EntryRecord record = record_of(&packer, class);
      record.origin = origin;
      archive_builder_add_entry(builder, lasting_format("%s.class", class->name), record);
    }
  }
  map_free(&packer.files);
}
