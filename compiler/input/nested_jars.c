#include "compiler/input/nested_jars.h"

#include "compiler/driver/files.h"
#include "compiler/input/jar_writer.h"

#include <fnmatch.h>
#include <stdlib.h>

#define SPRING_CLASSES "BOOT-INF/classes/"

enum { DEEPEST_NESTING = 3 }; // A zip file can hold itself.

typedef struct {
  void (*visit)(Bytes contents, void *context);
  void *context;
  bool has_found;
} Walk;

static void walk_jar(Walk *walk, const Jar *jar, int depth) {
  VECTOR_EACH (entry, &jar->entries) {
    bool is_class = depth > 0 && text_ends_with(entry->name, ".class");
    bool is_jar = depth < DEEPEST_NESTING && fnmatch("*.[jw]ar", entry->name, 0) == 0;
    if (!is_class && !is_jar) continue;
    Arena arena = {0};
    Bytes contents = jar_read(&arena, jar, entry);
    if (contents.data && is_class) {
      walk->has_found = true;
      walk->visit(contents, walk->context);
    } else if (contents.data) {
      Jar nested;
      if (!jar_open(&nested, contents)) walk_jar(walk, &nested, depth + 1);
      jar_close(&nested);
    }
    arena_free(&arena);
  }
}

bool nested_jars_each_class(const Jar *jar, void (*visit)(Bytes contents, void *context), void *context) {
  Walk walk = {visit, context, false};
  walk_jar(&walk, jar, 0);
  return walk.has_found;
}

const char *spring_start_class(const Manifest *manifest) {
  const char *launcher = manifest_value(manifest, "Main-Class") ?: "";
  bool is_spring = strcmp(launcher, "org.springframework.boot.loader.launch.JarLauncher") == 0 ||
                   strcmp(launcher, "org.springframework.boot.loader.JarLauncher") == 0;
  return is_spring ? manifest_value(manifest, "Start-Class") : NULL;
}

static Bytes read_entry(Jar *jar, const JarEntry *entry, const char *shown) {
  Bytes contents = jar_read(&jar->arena, jar, entry);
  if (!contents.data) build_error("%s is not a valid jar: its entry %s is damaged", shown, entry->name);
  return contents;
}

JarParts spring_jar_split(Jar *jar, const char *shown) {
  JarParts parts = {0};
  VECTOR_PUSH(&parts, (JarPart){.name = strrchr(lasting_format("/%s", shown), '/') + 1});
  VECTOR_PUSH(&parts, (JarPart){.name = "classes.jar"});
  JarWriter outer = {0}, classes = {0};
  // The application's packages take their attributes from it.
  jar_writer_add(&classes, jar_manifest(jar)->name, read_entry(jar, jar_manifest(jar), shown));
  VECTOR_EACH (entry, &jar->entries) {
    const char *inner_name = text_after(entry->name, SPRING_CLASSES);
    if (fnmatch("BOOT-INF/lib/*.jar", entry->name, 0) == 0)
      VECTOR_PUSH(&parts, (JarPart){strrchr(entry->name, '/') + 1, read_entry(jar, entry, shown)});
    else if (inner_name && *inner_name)
      jar_writer_add(&classes, inner_name, read_entry(jar, entry, shown));
    // A signature would not fit what is left.
    else if (fnmatch("META-INF/*.SF", entry->name, FNM_CASEFOLD | FNM_PATHNAME) != 0)
      jar_writer_add(&outer, entry->name, read_entry(jar, entry, shown));
  }
  parts.items[0].bytes = jar_writer_finish(&outer);
  parts.items[1].bytes = jar_writer_finish(&classes);
  return parts;
}
