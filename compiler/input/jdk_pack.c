// Puts the JDK into the archive. Each part is compressed once, into a pack that the cache keeps.
#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"
#include "compiler/input/jdk.h"
#include "runtime/archive/pack.h"

#include <stdlib.h>
#include <unistd.h>

const PackEntries *jdk_pack_entries(Jdk *jdk, JdkPack *pack) {
  if (!pack->module || pack->entries.count) return &pack->entries;
  VECTOR_EACH (resource, &pack->module->resources) {
    const char *key = pack_key_of_path(&jdk->arena, jimage_name(&jdk->arena, *resource));
    VECTOR_PUSH(&pack->entries, (PackEntry){.key = key, .contents = jimage_read(&jdk->arena, &jdk->image, *resource)});
  }
  pack_sort(&pack->entries);
  return &pack->entries;
}

typedef struct {
  Jdk *jdk;
  ArchiveBuilder *builder;
} Packer;

// Returns the number of its first entry.
static ArchiveEntry add_pack(const Packer *packer, uint16_t origin, JdkPack pack) {
  pack.key = pack_cache_key(pack.key);
  pack.bytes = cache_read(pack.key);
  if (!pack.bytes.data) {
    pack.bytes = pack_write(jdk_pack_entries(packer->jdk, &pack), packer->jdk->jobs);
    cache_write(pack.key, pack.bytes);
  }
  VECTOR_PUSH(&packer->jdk->packs, pack);
  return archive_builder_add_pack(packer->builder, origin, pack.bytes);
}

static void add_loose_file(JdkPack *loose, const char *name, const char *path) {
  static Arena keys;
  Bytes contents = file_map(path);
  if (!contents.data) return;
  // A binary trusts the certificates of the machine that it runs on. The library only checks that this file exists.
  if (text_ends_with(name, "/lib/security/cacerts")) contents.size = 0;
  loose->key = cache_key_add(cache_key_add_text(loose->key, name), contents.data, contents.size);
  VECTOR_PUSH(&loose->entries, (PackEntry){.key = pack_key_of_path(&keys, name), .contents = contents});
}

static void add_loose_folder(JdkPack *loose, const char *prefix, const char *folder) {
  if (access(folder, F_OK) != 0) return;
  TextList names = folder_list(folder);
  VECTOR_EACH (name, &names)
    add_loose_file(loose, lasting_format("%s%s", prefix, *name), lasting_format("%s/%s", folder, *name));
  free(names.items);
}

// These are few, and have records, so that a look-up need not unpack them.
static void add_loose_pack(const Packer *packer, uint16_t origin, JdkPack loose) {
  pack_sort(&loose.entries);
  ArchiveEntry packed = add_pack(packer, origin, loose);
  VECTOR_EACH (entry, &loose.entries) {
    EntryRecord record = {.kind = ENTRY_PACKED, .origin = origin, .position = packed++, .size = entry->contents.size};
    archive_builder_add_entry(packer->builder, pack_path_of_key(&packer->jdk->arena, entry->key), record);
  }
}

static void add_data_files(const Packer *packer) {
  static const char *const paths[] = {"release", "lib/tzdb.dat", "lib/security/", "conf/"};
  JdkPack data = {0};
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    const char *name = lasting_format(VIRTUAL_JAVA_HOME "/%s", paths[i]);
    const char *path = lasting_format("%s/%s", packer->jdk->home, paths[i]);
    (text_ends_with(path, "/") ? add_loose_folder : add_loose_file)(&data, name, path);
  }
  add_loose_pack(packer, FILES_ORIGIN, data);
}

CacheKey jdk_pack(Jdk *jdk, ArchiveBuilder *builder) {
  Packer packer = {jdk, builder};
  JdkPack replacements = {0};
  add_loose_folder(&replacements, "", installation_path("classes"));
  VECTOR_EACH (each, &jdk->modules) {
    JdkModule *module = *each;
    OriginKind kind = module->is_included ? ORIGIN_MODULE : ORIGIN_OMITTED_MODULE;
    uint16_t origin = archive_builder_add_origin(builder, kind, module->loader, module->name);
    VECTOR_EACH (package, &module->packages)
      archive_builder_add_entry(builder, *package, (EntryRecord){.kind = ENTRY_PACKAGE, .origin = origin});
    if (!module->is_included) continue;
    // A look-up tries the records first, so these win over the JDK's classes of the same names.
    if (strcmp(module->name, "java.base") == 0) add_loose_pack(&packer, origin, replacements);
    add_pack(&packer, origin, (JdkPack){.module = module, .key = cache_key_add_text(jdk->key, module->name)});
  }
  add_data_files(&packer);
  return pack_cache_key(cache_key_add(jdk->key, &replacements.key, sizeof replacements.key));
}
