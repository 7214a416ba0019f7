// Any word of such a file counts if it is the full name of a class. A mistake only compiles more.
#include "compiler/input/listed_classes.h"

#include "compiler/driver/files.h"
#include "runtime/classfile/classfile.h"

#include <ctype.h>
#include <fnmatch.h>

static const char *const listing_files[] = {"META-INF/services/*", "*.properties", "*.xml",  "*.factories",
                                            "*.imports",           "*.yml",        "*.yaml", "*.conf"};

enum { LARGEST_LISTING = 1 << 20, LONGEST_NAME = 255 };

typedef struct {
  const ClassPath *path;
  TextList names; // In the file in hand.
  Listings listings;
} Search;

static bool may_list_classes(const char *file_name, size_t size) {
  if (size > LARGEST_LISTING || text_ends_with(file_name, ".class") || text_after(file_name, "META-INF/maven/"))
    return false;
  for (size_t i = 0; i < COUNT_OF(listing_files); i++)
    if (fnmatch(listing_files[i], file_name, 0) == 0) return true;
  return false;
}

static void add_name(Search *search, const char *name) {
  const PathClass *class = map_get(&search->path->classes_by_name, name);
  if (class) VECTOR_PUSH(&search->names, class->name);
}

static bool is_in_name(uint8_t byte) { return isalnum(byte) || byte >= 0x80 || (byte && strchr("._$", byte)); }

static void add_words(Search *search, Bytes text) {
  for (size_t at = 0; at < text.size; at++) {
    char name[LONGEST_NAME + 1];
    size_t length = 0;
    for (; at < text.size && is_in_name(text.data[at]); at++)
      if (length < LONGEST_NAME) name[length++] = (char)(text.data[at] == '.' ? '/' : text.data[at]);
    name[length] = '\0';
    if (length) add_name(search, name);
  }
}

// Whether the file's folder, or one above it, is a package.
static bool lies_among_classes(const ClassPath *path, const char *file_name) {
  VECTOR_EACH (class, &path->classes) {
    const char *name = (*class)->name, *slash = strrchr(name, '/');
    if (slash && strncmp(file_name, name, slash + 1 - name) == 0) return true;
  }
  return false;
}

static void end_listing(Search *search, const char *file_name) {
  if (!search->names.count) return;
  VECTOR_PUSH(&search->listings,
              (Listing){lies_among_classes(search->path, file_name) ? file_name : NULL, search->names});
  search->names = (TextList){0};
}

// A descriptor's class constants are its services, their providers and its main class.
static void add_descriptor(Search *search, const PathElement *module) {
  Arena arena = {0};
  Bytes bytes = class_path_read_descriptor(&arena, module);
  ClassError error;
  const ClassFile *file = bytes.data ? classfile_parse(&arena, bytes, true, &error) : NULL;
  for (uint16_t i = 1; file && i < file->constant_count; i++)
    if (file->constants[i].tag == CONSTANT_CLASS) add_name(search, constant_text(file, i));
  end_listing(search, "");
  arena_free(&arena);
}

static void add_resources(Search *search, const PathElement *element) {
  VECTOR_EACH (file, &element->files) {
    if (may_list_classes(file->name, file->contents.size)) add_words(search, file->contents);
    end_listing(search, file->name);
  }
  VECTOR_EACH (entry, &element->jar.entries) {
    if (!may_list_classes(entry->name, entry->size)) continue;
    Arena arena = {0};
    add_words(search, jar_read(&arena, &element->jar, entry));
    end_listing(search, entry->name);
    arena_free(&arena);
  }
}

Listings listed_classes_find(const ClassPath *path) {
  Search search = {.path = path};
  VECTOR_EACH (element, &path->elements) {
    if ((*element)->is_resolved) add_descriptor(&search, *element);
    add_resources(&search, *element);
  }
  return search.listings;
}
