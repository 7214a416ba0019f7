// Puts the JDK into the archive. Each part is compressed once, into a pack that the cache keeps.
#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"
#include "compiler/input/jdk.h"

#include <stdlib.h>
#include <unistd.h>

// Changes whenever packs are made differently.
#define PACK_VERSION "pack 1"

static Bytes finish_pack(CacheKey key, ArchiveBuilder *builder) {
  Bytes pack = archive_builder_finish(builder);
  cache_write(key, pack);
  return pack;
}

static int by_path(const void *first, const void *second) {
  const JimageResource *a = *(const JimageResource *const *)first, *b = *(const JimageResource *const *)second;
  int order = strcmp(a->folder, b->folder);
  if (!order) order = strcmp(a->stem, b->stem);
  return order ? order : strcmp(a->extension, b->extension);
}

static Bytes module_pack(Jdk *jdk, JdkModule *module) {
  CacheKey key = cache_key_add_text(cache_key_add_text(jdk->key, PACK_VERSION), module->name);
  Bytes pack = cache_read(key);
  if (pack.data) return pack;
  // Neighbours by name compress well together, and are often loaded together.
  qsort(module->resources.items, module->resources.count, sizeof *module->resources.items, by_path);
  ArchiveBuilder *builder = archive_builder_new();
  VECTOR_EACH (resource, &module->resources) {
    Arena scratch = {0};
    Bytes contents = jimage_read(&scratch, &jdk->image, *resource);
    archive_builder_add_compressed(builder, FILES_ORIGIN, jimage_name(&jdk->arena, *resource), contents);
    arena_free(&scratch);
  }
  return finish_pack(key, builder);
}

typedef struct {
  const char *name;
  Bytes contents;
} LooseFile;

typedef struct {
  VECTOR(LooseFile) files;
  CacheKey key;
} LooseFiles;

static void add_loose_file(LooseFiles *loose, const char *name, const char *path) {
  LooseFile file = {name, file_map(path)};
  if (!file.contents.data) return;
  loose->key = cache_key_add(cache_key_add_text(loose->key, name), file.contents.data, file.contents.size);
  VECTOR_PUSH(&loose->files, file);
}

static void add_loose_folder(LooseFiles *loose, const char *prefix, const char *folder) {
  if (access(folder, F_OK) != 0) return;
  TextList names = folder_list(folder);
  VECTOR_EACH (name, &names)
    add_loose_file(loose, lasting_format("%s%s", prefix, *name), lasting_format("%s/%s", folder, *name));
  free(names.items);
}

static Bytes loose_pack(const LooseFiles *loose) {
  CacheKey key = cache_key_add_text(loose->key, PACK_VERSION);
  Bytes pack = cache_read(key);
  if (pack.data) return pack;
  ArchiveBuilder *builder = archive_builder_new();
  VECTOR_EACH (file, &loose->files) archive_builder_add_compressed(builder, FILES_ORIGIN, file->name, file->contents);
  return finish_pack(key, builder);
}

static void add_data_files(const Jdk *jdk, ArchiveBuilder *builder) {
  static const char *const paths[] = {"release", "lib/tzdb.dat", "lib/security/", "conf/"};
  LooseFiles data = {0};
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    const char *name = lasting_format(VIRTUAL_JAVA_HOME "/%s", paths[i]);
    const char *path = lasting_format("%s/%s", jdk->home, paths[i]);
    (text_ends_with(path, "/") ? add_loose_folder : add_loose_file)(&data, name, path);
  }
  archive_builder_add_pack(builder, FILES_ORIGIN, loose_pack(&data));
}

static void add_omitted_module(const JdkModule *module, ArchiveBuilder *builder) {
  uint16_t origin = archive_builder_add_origin(builder, ORIGIN_OMITTED_MODULE, module->loader, module->name);
  VECTOR_EACH (package, &module->packages)
    archive_builder_add_entry(builder, *package, (EntryRecord){.kind = ENTRY_OMITTED, .origin = origin});
}

CacheKey jdk_pack(Jdk *jdk, ArchiveBuilder *builder) {
  LooseFiles replacements = {0};
  add_loose_folder(&replacements, "", installation_path("classes"));
  VECTOR_EACH (each, &jdk->modules) {
    JdkModule *module = *each;
    if (!module->is_included) {
      add_omitted_module(module, builder);
      continue;
    }
    uint16_t origin = archive_builder_add_origin(builder, ORIGIN_MODULE, module->loader, module->name);
    // A look-up finds the entry that was added first, so these win over the JDK's classes of the same names.
    if (strcmp(module->name, "java.base") == 0) archive_builder_add_pack(builder, origin, loose_pack(&replacements));
    archive_builder_add_pack(builder, origin, module_pack(jdk, module));
  }
  add_data_files(jdk, builder);
  return cache_key_add(jdk->key, &replacements.key, sizeof replacements.key);
}
