// With --trim, the JDK keeps what the program's code can reach. Otherwise it loses only the optional parts, and only if
// the application stays within classes that are known not to lead there.
#include "compiler/trim/trim.h"

#include "compiler/driver/files.h"
#include "compiler/trim/roots.h"
#include "compiler/trim/rules.h"
#include "compiler/trim/survey.h"
#include "runtime/base/buffer.h"

#include <stdlib.h>

typedef struct {
  Arena arena;
  Map names; // The texts of all constant pools.
  ClassFiles files;
} Application;

// Copies the pack's entries, for the caller to drop from.
static PackEntries entries_of(Jdk *jdk, JdkPack *pack) {
  PackEntries copy = {0};
  const PackEntries *entries = jdk_pack_entries(jdk, pack);
  VECTOR_EACH (entry, entries) VECTOR_PUSH(&copy, *entry);
  return copy;
}

// Frees the entries.
static Bytes repack(const Jdk *jdk, const JdkPack *pack, PackEntries entries) {
  Buffer choices = {0};
  bool is_changed = false;
  VECTOR_EACH (entry, &entries) {
    buffer_append(&choices, &(uint8_t){!entry->contents.data ? 0 : entry->keeps_code ? 1 : 2}, 1);
    if (entry->keeps_code) buffer_append(&choices, entry->keeps_code, entry->method_count);
    is_changed |= !entry->contents.data || entry->keeps_code;
  }
  CacheKey key = cache_key_add(pack->key, choices.data, choices.size);
  Bytes bytes = is_changed ? cache_read(key) : pack->bytes;
  if (!bytes.data) cache_write(key, bytes = pack_write(&entries, jdk->jobs));
  free(choices.data);
  free(entries.items);
  return bytes;
}

static Bytes without_parts(Jdk *jdk, JdkPack *pack, const ImageWriter *image, const HintLines *patterns) {
  Map in_image = {0};
  for (uint32_t i = 0; image_class_at(image, i); i++) map_put(&in_image, image_class_at(image, i)->name, &in_image);
  PackEntries entries = entries_of(jdk, pack);
  VECTOR_EACH (entry, &entries)
    if (lines_match(patterns, entry->key) && !map_get(&in_image, entry->key)) entry->contents = (Bytes){0};
  map_free(&in_image);
  return repack(jdk, pack, entries);
}

static Bytes without_optional_parts(Jdk *jdk, JdkPack *pack, const ImageWriter *image, bool is_sealed) {
  if (pack->module && pack->module->only_helps_javac) return without_parts(jdk, pack, image, &trim_rules()->tool_only);
  bool is_core = !pack->module || strcmp(pack->module->name, "java.base") == 0;
  return is_sealed && is_core ? without_parts(jdk, pack, image, &trim_rules()->optional) : pack->bytes;
}

static Bytes with_needed_parts(Jdk *jdk, JdkPack *pack, Needs *needs) {
  PackEntries entries = entries_of(jdk, pack);
  for (uint32_t i = 0; i < entries.count; i++) {
    PackEntry *entry = &entries.items[i];
    const Part *part = needs_part(needs, entry->key);
    // Every module has a descriptor, under the same name.
    if (strcmp(entry->key, "module-info") == 0) continue;
    if (!part->is_present || part->entry != &pack->entries.items[i])
      entry->contents = (Bytes){0};
    else if (part->file)
      *entry = (PackEntry){entry->key, entry->contents, part->keeps_code, part->file->method_count};
  }
  return repack(jdk, pack, entries);
}

Needs *trim_find_needs(const BuildOptions *options, const Inputs *inputs, ImageWriter *image, const Program *program) {
  Application *application = must_allocate(sizeof *application);
  VECTOR_EACH (name, &inputs->application_classes) {
    const ClassFile *file = read_application_class(&application->arena, *name);
    if (!file) continue;
    VECTOR_PUSH(&application->files, file);
    for (uint16_t i = 1; i < file->constant_count; i++)
      if (file->constants[i].tag == CONSTANT_UTF8) map_put(&application->names, constant_utf8(file, i), application);
  }
  if (inputs->guarded_classes.count) map_put(&application->names, "java/util/jar/JarFile", application);
  if (options->keep.count || !survey_application(options, inputs).is_sealed)
    map_put(&application->names, "unsealed", application);
  Needs *needs = needs_new(inputs->jdk, &application->names);
  need_application(needs, image, &application->files);
  need_compiled_code(needs, program);
  need_named_charsets(needs, &application->files);
  need_named_locales(needs, &application->files);
  VECTOR_EACH (word, &options->keep) need_kept(needs, *word);
  do needs_follow(needs);
  while (need_runtime(needs, image) || need_image(needs, image));
  needs_finish(needs);
  need_compiled_code(needs, program); // Again, since a cut may have taken some.
  return needs;
}

Bytes trim_archive(const BuildOptions *options, const Inputs *inputs, const ImageWriter *image, Needs *needs) {
  Jdk *jdk = inputs->jdk;
  if (!needs && options->keep.count) return inputs->archive;
  bool is_sealed = !needs && survey_application(options, inputs).is_sealed;
  VECTOR(Bytes) packs = {0};
  VECTOR_EACH (pack, &jdk->packs)
    VECTOR_PUSH(&packs,
                needs ? with_needed_parts(jdk, pack, needs) : without_optional_parts(jdk, pack, image, is_sealed));
  Bytes archive = archive_with_packs(inputs->archive, packs.items);
  free(packs.items);
  return archive;
}
