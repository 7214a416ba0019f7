#include "compiler/input/late_classes.h"

#include "compiler/driver/files.h"
#include "runtime/class/names.h"

#include <fnmatch.h>

static bool is_signed(const PathElement *element) {
  VECTOR_EACH (entry, &element->jar.entries)
    if (fnmatch("META-INF/*.SF", entry->name, FNM_CASEFOLD | FNM_PATHNAME) == 0) return true;
  return false;
}

// Any section of the manifest can have the attribute.
static bool may_seal(Arena *arena, const PathElement *element) {
  const JarEntry *entry = element->is_folder ? NULL : jar_manifest(&element->jar);
  Bytes text = entry ? jar_read(arena, &element->jar, entry) : (Bytes){0};
  return text.data && strcasestr(arena_copy(arena, text.data, text.size), "Sealed: ");
}

typedef struct {
  const PathElement *first;
  bool is_split, is_signed, may_be_sealed;
} Package;

static Package *package_of(Arena *arena, Map *packages, const PathClass *class) {
  const char *name = arena_copy(arena, class->name, package_length(class->name));
  if (!map_get(packages, name)) map_put(packages, name, ARENA_NEW(arena, Package, 1));
  return map_get(packages, name);
}

TextList late_classes_guarded(const ClassPath *path) {
  Arena arena = {0};
  Map packages = {0};
  const PathElement *element = NULL;
  bool element_is_signed = false, element_may_seal = false;
  VECTOR_EACH (class, &path->classes) {
    if ((*class)->element->loader != LOADER_APP) continue;
    if ((*class)->element != element) {
      element = (*class)->element;
      element_is_signed = is_signed(element);
      element_may_seal = may_seal(&arena, element);
    }
    Package *package = package_of(&arena, &packages, *class);
    if (!package->first) package->first = element;
    package->is_split |= package->first != element;
    package->is_signed |= element_is_signed;
    package->may_be_sealed |= element_may_seal;
  }
  TextList names = {0};
  VECTOR_EACH (class, &path->classes) {
    const Package *package = package_of(&arena, &packages, *class);
    if ((*class)->element->loader == LOADER_APP &&
        (package->is_signed || (package->is_split && package->may_be_sealed)))
      VECTOR_PUSH(&names, (*class)->name);
  }
  map_free(&packages);
  arena_free(&arena);
  return names;
}

// By Lookup.defineClass, by reflection on ClassLoader.defineClass, or through Javassist or Byte Buddy, which do that.
static bool injects_class(const ClassFile *file, uint16_t index) {
  static const char *const members[][2] = {
      {"java/lang/invoke/MethodHandles$Lookup", "defineClass"},
      {"*javassist/*", "toClass"},
      {"*/ClassLoadingStrategy$Default", "INJECTION"},
      {"*/ClassLoadingStrategy$UsingLookup", "of"},
  };
  ConstantTag tag = file->constants[index].tag;
  if (tag == CONSTANT_STRING) return strcmp(constant_text(file, index), "defineClass") == 0;
  for (size_t i = 0; i < COUNT_OF(members) && (tag == CONSTANT_METHOD || tag == CONSTANT_FIELD); i++)
    if (strcmp(constant_name(file, index), members[i][1]) == 0 &&
        fnmatch(members[i][0], constant_owner(file, index), 0) == 0)
      return true;
  return false;
}

// From "p.Name", "p/Name" or "/p/Name.class".
static const char *spelled_name(Arena *arena, const char *text) {
  if (text[0] == '/') text++;
  size_t length = strlen(text) - (text_ends_with(text, ".class") ? strlen(".class") : 0);
  return slashed_name(arena, arena_copy(arena, text, length));
}

void late_classes_add_redefined(TextList *names, const ClassPath *path, const ClassFile *file) {
  bool injects = false;
  for (uint16_t i = 1; i < file->constant_count && !injects; i++) injects = injects_class(file, i);
  Arena arena = {0};
  for (uint16_t i = 1; i < file->constant_count && injects; i++) {
    if (file->constants[i].tag != CONSTANT_STRING) continue;
    const PathClass *class = map_get(&path->classes_by_name, spelled_name(&arena, constant_text(file, i)));
    if (class && class->element->loader == LOADER_APP && strcmp(class->name, file->name) != 0)
      VECTOR_PUSH(names, class->name);
  }
  arena_free(&arena);
}
