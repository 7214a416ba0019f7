// Opens the elements of the class path and gives them virtual paths.
// Virtual paths keep the last component of a jar's path and what its Class-Path spells out, and no more.
#include "compiler/input/class_path.h"

#include "compiler/driver/files.h"
#include "compiler/input/nested_jars.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define VIRTUAL_APPLICATION VIRTUAL_ROOT "/app/"
#define VIRTUAL_MODULES VIRTUAL_ROOT "/modules/"
// Stands for "/" in a Class-Path, as ClassPathReferences.java knows.
#define VIRTUAL_DISK VIRTUAL_ROOT "/disk"

typedef struct {
  ClassPath path;
  const char *output;
  BuiltinLoader loader;
} Opener;

static const char *parent_of(const char *path) {
  return lasting_format("%.*s", (int)(strrchr(path, '/') - path), path);
}

// Removes "." and ".." by the text alone, as URLs do.
static const char *normalize(const char *path) {
  TextList components = {0};
  text_split(&components, path, "/");
  const char *result = "";
  VECTOR_EACH (component, &components) {
    if (strcmp(*component, "..") == 0)
      result = *result ? parent_of(result) : result;
    else if (strcmp(*component, ".") != 0)
      result = lasting_format("%s/%s", result, *component);
  }
  free(components.items);
  return result;
}

static bool is_within(const char *path, const char *folder) {
  const char *rest = text_after(path, folder);
  return rest && (*rest == '\0' || *rest == '/');
}

static PathElement *open_element(const Opener *opener, const char *path) {
  VECTOR_EACH (element, &opener->path.elements) {
    if (!(*element)->is_module && files_are_same((*element)->path, path)) return *element;
  }
  return NULL;
}

// Elements may overlap in the virtual tree only where they also overlap on disk.
static bool is_free(const Opener *opener, const char *path, const char *virtual_path) {
  VECTOR_EACH (each, &opener->path.elements) {
    const PathElement *other = *each;
    if (is_within(virtual_path, other->virtual_path) &&
        !files_are_same(path, lasting_format("%s%s", other->path, virtual_path + strlen(other->virtual_path))))
      return false;
    if (is_within(other->virtual_path, virtual_path) &&
        !files_are_same(other->path, lasting_format("%s%s", path, other->virtual_path + strlen(virtual_path))))
      return false;
  }
  return text_after(virtual_path, VIRTUAL_APPLICATION) || is_within(virtual_path, VIRTUAL_DISK);
}

static void choose_own_place(const Opener *opener, PathElement *element) {
  char *name = lasting_format("%s", element->is_folder ? "classes" : strrchr(element->path, '/') + 1);
  for (char *colon; (colon = strchr(name, ':'));) *colon = '_';
  element->is_listed = true;
  uint32_t number = opener->path.elements.count;
  do element->virtual_path = lasting_format(VIRTUAL_APPLICATION "%u/%s", number++, name);
  while (!is_free(opener, element->path, element->virtual_path));
}

// A folder often holds the program's jars too, and the binary of the last build. No class loader looks into those.
static void read_folder(const Opener *opener, PathElement *element, bool without_jars) {
  TextList names = folder_list(element->path);
  VECTOR_EACH (name, &names) {
    const char *path = lasting_format("%s/%s", element->path, *name);
    if (opener->output && files_are_same(path, opener->output)) {
      if (text_ends_with(path, ".class")) build_error("the output file %s is one of the inputs", opener->output);
      continue;
    }
    if (without_jars && text_ends_with(path, ".jar")) continue;
    VECTOR_PUSH(&element->files, (FolderFile){*name, text_ends_with(path, "/") ? (Bytes){0} : file_contents(path)});
  }
  free(names.items);
}

// These two return null, or what is wrong.
static const char *open_jar(PathElement *element, Bytes bytes, const char *shown) {
  const char *problem = jar_open(&element->jar, bytes);
  if (problem) return lasting_format("%s is not a valid jar: %s", shown, problem);
  const JarEntry *entry = jar_manifest(&element->jar);
  if (!entry) return NULL;
  Bytes text = jar_read(&element->jar.arena, &element->jar, entry);
  problem = text.data ? manifest_parse(&element->manifest, text) : "its compressed data is damaged";
  return problem ? lasting_format("%s has an invalid manifest: %s", shown, problem) : NULL;
}

static const char *read_jar(const Opener *opener, PathElement *element, const char *shown) {
  if (opener->output && files_are_same(element->path, opener->output))
    build_error("the output file %s is one of the inputs", opener->output);
  Bytes bytes = file_map(element->path);
  if (!bytes.data) return lasting_format("cannot read %s: %s", shown, strerror(errno));
  return open_jar(element, bytes, shown);
}

static const char *url_path(const char *url) {
  if (strncasecmp(url, "file:", strlen("file:")) == 0) url += strlen("file:");
  if (text_after(url, "//")) url = strchrnul(url + strlen("//"), '/'); // The host.
  char *path = lasting_format("%s", url), *end = path;
  for (; *url; url++) {
    bool escaped = url[0] == '%' && isxdigit((unsigned char)url[1]) && isxdigit((unsigned char)url[2]);
    *end++ = escaped ? (char)strtol((char[]){url[1], url[2], '\0'}, NULL, 16) : *url;
    if (escaped) url += 2;
  }
  *end = '\0';
  return path;
}

static void add_element(Opener *opener, PathElement *element);

// Like `java`, this goes on without an element that it cannot read.
static void add_reference(Opener *opener, const PathElement *referrer, const char *url) {
  const char *reference = url_path(url);
  bool is_absolute = reference[0] == '/';
  PathElement *element = must_allocate(sizeof *element);
  element->path = normalize(lasting_format("%s/%s", is_absolute ? "" : parent_of(referrer->path), reference));
  element->virtual_path = is_absolute
                              ? lasting_format(VIRTUAL_DISK "%s", element->path)
                              : normalize(lasting_format("%s/%s", parent_of(referrer->virtual_path), reference));
  const char *last = strrchr(lasting_format("/%s", reference), '/');
  element->is_folder = strcmp(last, "/") == 0 || strcmp(last, "/.") == 0 || strcmp(last, "/..") == 0;
  if (open_element(opener, element->path)) return;

  const char *problem = NULL;
  if (!element->is_folder)
    problem = read_jar(opener, element, url);
  else if (!files_are_same(element->path, lasting_format("%s/.", element->path)))
    problem = lasting_format("there is no folder %s", url);
  else
    read_folder(opener, element, is_within(referrer->path, element->path));
  if (problem) {
    build_warning("ignoring part of the Class-Path of %s: %s", strrchr(referrer->path, '/') + 1, problem);
    return;
  }
  if (element->is_folder && is_within(referrer->path, element->path))
    build_warning("the Class-Path of %s names a folder that holds the jar, so the files of %s go into the binary",
                  strrchr(referrer->path, '/') + 1, element->path);
  if (!is_free(opener, element->path, element->virtual_path)) choose_own_place(opener, element);
  add_element(opener, element);
}

static void add_element(Opener *opener, PathElement *element) {
  element->loader = opener->loader;
  VECTOR_PUSH(&opener->path.elements, element);
  if (opener->loader != LOADER_APP) return;
  TextList references = manifest_words(&element->manifest, "Class-Path");
  VECTOR_EACH (url, &references) add_reference(opener, element, *url);
  free(references.items);
}

static bool is_folder(const char *given) {
  struct stat status;
  if (stat(given, &status) != 0) build_error("cannot read %s: %s", given, strerror(errno));
  return S_ISDIR(status.st_mode);
}

static PathElement *read_given(const Opener *opener, const char *given) {
  PathElement *element = must_allocate(sizeof *element);
  element->is_folder = is_folder(given);
  if (!(element->path = realpath(given, NULL))) build_error("cannot read %s: %s", given, strerror(errno));
  if (element->is_folder) read_folder(opener, element, false);
  const char *problem = element->is_folder ? NULL : read_jar(opener, element, given);
  if (problem) build_error("%s", problem);
  return element;
}

static void add_given(Opener *opener, const char *given) {
  PathElement *element = open_element(opener, given);
  if (element) {
    element->is_listed = true;
    return;
  }
  element = read_given(opener, given);
  choose_own_place(opener, element);
  add_element(opener, element);
}

// The first part stands for the jar itself.
static void add_spring_parts(Opener *opener, PathElement *whole, const char *given) {
  JarParts parts = spring_jar_split(&whole->jar, given);
  VECTOR_EACH (part, &parts) {
    PathElement *element = must_allocate(sizeof *element);
    element->path = part == parts.items ? whole->path : lasting_format("%s/%s", whole->path, part->name);
    const char *problem = open_jar(element, part->bytes, lasting_format("%s in %s", part->name, given));
    if (problem) build_error("%s", problem);
    element->loader = opener->loader;
    choose_own_place(opener, element);
    VECTOR_PUSH(&opener->path.elements, element);
  }
  free(parts.items);
}

static void add_main_jar(Opener *opener, const char *given) {
  if (is_folder(given))
    build_error("%s is a folder, not a jar; give it with -cp, followed by the name of the main class", given);
  PathElement *element = read_given(opener, given);
  if (spring_start_class(&element->manifest))
    add_spring_parts(opener, element, given);
  else
    add_given(opener, given);
}

// "lib/*" stands for the jars in lib.
static void add_wildcard(Opener *opener, const char *given) {
  glob_t jars;
  if (glob(lasting_format("%s.[jJ][aA][rR]", given), GLOB_PERIOD, NULL, &jars) != 0) return;
  for (size_t i = 0; i < jars.gl_pathc; i++) add_given(opener, jars.gl_pathv[i]);
  globfree(&jars);
}

static bool is_module(const char *path) {
  return is_folder(path) ? access(lasting_format("%s/module-info.class", path), F_OK) == 0
                         : text_ends_with(path, ".jar");
}

// A jar keeps the name that it was found under, from which an automatic module takes its own.
static const char *add_module(Opener *opener, const char *given, const char *virtual_folder) {
  PathElement *element = read_given(opener, given);
  const char *name = strrchr(element->is_folder ? element->path : lasting_format("/%s", given), '/');
  element->virtual_path = lasting_format("%s%s", virtual_folder, name);
  element->is_module = true;
  element->loader = LOADER_APP;
  VECTOR_PUSH(&opener->path.elements, element);
  return element->virtual_path;
}

static int is_visible(const struct dirent *child) {
  return strcmp(child->d_name, ".") != 0 && strcmp(child->d_name, "..") != 0;
}

// Returns the virtual path of a module, or of a folder of modules.
static const char *add_modules(Opener *opener, const char *given, const char *virtual_folder) {
  if (is_module(given)) return add_module(opener, given, virtual_folder);
  struct dirent **children;
  if (!is_folder(given)) build_error("%s is on the module path, but is neither a folder nor named *.jar", given);
  int count = scandir(given, &children, is_visible, alphasort);
  if (count < 0) build_error("cannot read %s: %s", given, strerror(errno));
  for (int i = 0; i < count; i++) {
    const char *child = lasting_format("%s/%s", given, children[i]->d_name);
    if (access(child, F_OK) == 0 && is_module(child)) add_module(opener, child, virtual_folder);
    free(children[i]);
  }
  free((void *)children);
  return virtual_folder;
}

static void add_module_path(Opener *opener, const TextList *module_path) {
  for (uint32_t i = 0; i < module_path->count; i++) {
    const char *place = add_modules(opener, module_path->items[i], lasting_format(VIRTUAL_MODULES "%u", i));
    opener->path.module_path = i ? lasting_format("%s:%s", opener->path.module_path, place) : place;
  }
}

ClassPath class_path_open(const BuildOptions *options) {
  Opener opener = {.output = options->output, .loader = LOADER_BOOT};
  VECTOR_EACH (given, &options->boot_class_path) add_given(&opener, *given);
  opener.loader = LOADER_APP;
  add_module_path(&opener, &options->module_path);
  if (options->jar) add_main_jar(&opener, options->jar);
  VECTOR_EACH (given, &options->class_path) {
    if (strcmp(*given, "*") == 0 || text_ends_with(*given, "/*"))
      add_wildcard(&opener, *given);
    else
      add_given(&opener, *given);
  }
  return opener.path;
}

const char *class_path_text(const ClassPath *path, BuiltinLoader loader) {
  const char *text = "";
  VECTOR_EACH (element, &path->elements) {
    if ((*element)->is_listed && (*element)->loader == loader)
      text = lasting_format("%s%s%s", text, *text ? ":" : "", (*element)->virtual_path);
  }
  return text;
}
