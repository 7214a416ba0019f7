// Brings the class path, the JDK and the program's description together.
#include "compiler/input/inputs.h"

#include "compiler/driver/files.h"
#include "compiler/input/boot_layer.h"
#include "compiler/input/class_path.h"
#include "compiler/input/late_classes.h"
#include "compiler/input/listed_classes.h"
#include "compiler/input/module_choice.h"
#include "compiler/input/nested_jars.h"
#include "runtime/vm/options.h"

#include <stdio.h>
#include <stdlib.h>

// Loaders look for a class of a JDK package in its module alone.
static bool belongs_to_jdk(const char *name, void *jdk) {
  return text_after(name, "java/") || jdk_module_of_class(jdk, name, strlen(name));
}

static const PathElement *main_jar(const BuildOptions *options, const ClassPath *path) {
  VECTOR_EACH (element, &path->elements) {
    if (options->jar && !(*element)->is_module && files_are_same((*element)->path, options->jar)) return *element;
  }
  return NULL;
}

static const char *main_class_of_jar(const char *shown, const PathElement *jar) {
  const char *name = spring_start_class(&jar->manifest) ?: manifest_value(&jar->manifest, "Main-Class");
  if (name && *name) return name;
  const char *cause = jar_manifest(&jar->jar) ? "no Main-Class line in its manifest" : "no manifest, so no Main-Class";
  if (jar->manifest.has_unended_line)
    cause = lasting_format("%s, whose last line does not count because it lacks a line end", cause);
  build_error("%s has %s; name the main class with: -cp %s MainClass", shown, cause, shown);
}

static const char *internal_name(const char *name) {
  char *internal = modified_utf8(name);
  for (char *dot = internal; (dot = strchr(dot, '.'));) *dot = '/';
  return internal;
}

static _Noreturn void refuse_missing_main_class(const ClassPath *path, const char *shown, const char *name) {
  if (text_ends_with(shown, ".class") || text_ends_with(shown, ".java"))
    build_error("the main class %s is not on the class path; give the class's name, not its file's", shown);
  const char *simple_name = strrchr(lasting_format("/%s", name), '/');
  VECTOR_EACH (class, &path->classes) {
    if (text_ends_with(lasting_format("/%s", (*class)->name), simple_name))
      build_error("the main class %s is not on the class path, but %s is", shown, (*class)->name);
  }
  build_error("the main class %s is not on the class path", shown);
}

// Refuses what the class file alone shows to be wrong. Linking is for the VM.
static void check_main_class(const ClassPath *path, const Jdk *jdk, const char *shown, const char *name) {
  if (jdk_module_of_class(jdk, name, strlen(name))) return;
  const PathClass *class = map_get(&path->classes_by_name, name);
  if (!class) refuse_missing_main_class(path, shown, name);
  Arena arena = {0};
  Bytes bytes = class_path_read(&arena, class);
  if (!bytes.data) build_error("cannot read the main class %s: its compressed data is damaged", shown);
  ClassError error;
  const ClassFile *file = classfile_parse_named(&arena, bytes, name, false, &error);
  if (!file) build_error("cannot load the main class %s: %s: %s", shown, strrchr(error.type, '/') + 1, error.message);
  if (strcmp(file->name, name) != 0)
    build_error("cannot load the main class %s: its file holds the class %s", shown, file->name);
  arena_free(&arena);
}

// A class that cannot be read is no error until the program asks for it.
static void scan_class(const ClassPath *path, const PathClass *class, ModuleChoice *choice, Inputs *inputs) {
  Arena arena = {0};
  Bytes bytes = class_path_read(&arena, class);
  ClassError error;
  const ClassFile *file = bytes.data ? classfile_parse(&arena, bytes, false, &error) : NULL;
  if (file) module_choice_add_class(choice, file);
  if (file) late_classes_add_redefined(&inputs->redefined_classes, path, file);
  inputs->application = cache_key_add_text(inputs->application, class->name);
  inputs->application = cache_key_add(inputs->application, &class->element->loader, sizeof(BuiltinLoader));
  inputs->application = cache_key_add(inputs->application, bytes.data, bytes.size);
  VECTOR_PUSH(&inputs->application_classes, class->name);
  arena_free(&arena);
}

// The library has checked it.
static void scan_descriptor(const PathElement *module, ModuleChoice *choice) {
  Arena arena = {0};
  Bytes bytes = class_path_read_descriptor(&arena, module);
  ClassError error;
  const ClassFile *file = bytes.data ? classfile_parse(&arena, bytes, true, &error) : NULL;
  if (file) module_choice_add_class(choice, file);
  arena_free(&arena);
}

static void scan_nested_class(Bytes bytes, void *choice) {
  Arena arena = {0};
  ClassError error;
  const ClassFile *file = classfile_parse(&arena, bytes, false, &error);
  if (file) module_choice_add_class(choice, file);
  arena_free(&arena);
}

static void scan_nested_jars(const BuildOptions *options, const ClassPath *path, ModuleChoice *choice) {
  const PathElement *main = main_jar(options, path);
  VECTOR_EACH (element, &path->elements)
    if (nested_jars_each_class(&(*element)->jar, scan_nested_class, choice) && *element == main)
      build_warning("the classes of the jars inside %s get no machine code; for speed, give those jars with -cp",
                    options->jar);
}

// With a module path, a name that the JDK lacks has been found there.
static void add_root_module(const ClassPath *path, const Jdk *jdk, ModuleChoice *choice, const char *name) {
  if (strcmp(name, "ALL-MODULE-PATH") == 0) return;
  if (!path->module_path || text_after(name, "ALL-") || map_get(&jdk->modules_by_name, name))
    module_choice_add_module(choice, name);
}

static void choose_modules(const BuildOptions *options, const ClassPath *path, const char *main_class, Jdk *jdk,
                           Inputs *inputs) {
  ModuleChoice *choice = module_choice_new(jdk);
  VECTOR_EACH (name, &options->add_modules) add_root_module(path, jdk, choice, *name);
  VECTOR_EACH (element, &path->elements)
    if ((*element)->is_resolved) scan_descriptor(*element, choice);
  module_choice_add_text(choice, main_class);
  VECTOR_EACH (class, &path->classes) scan_class(path, *class, choice, inputs);
  scan_nested_jars(options, path, choice);
  module_choice_finish(choice);
  VECTOR_EACH (module, &jdk->modules) {
    if ((*module)->is_included) inputs->application = cache_key_add_text(inputs->application, (*module)->name);
  }
}

// The launcher passes over modules and packages that do not exist, where the option would print a warning.
static void add_package_grants(TextList *options, const Jdk *jdk, const Manifest *manifest, const char *attribute,
                               const char *option) {
  TextList grants = manifest_words(manifest, attribute);
  VECTOR_EACH (grant, &grants) {
    const char *slash = strchr(*grant, '/');
    if (!slash) continue;
    const char *any_class = lasting_format("%s.", slash + 1);
    const JdkModule *module = jdk_module_of_class(jdk, any_class, strlen(any_class));
    if (module && module->is_included && text_after(*grant, module->name) == slash)
      VECTOR_PUSH(options, lasting_format("%s=%s=ALL-UNNAMED", option, *grant));
  }
  free(grants.items);
}

static void add_manifest_options(TextList *options, const Jdk *jdk, const Manifest *manifest) {
  add_package_grants(options, jdk, manifest, "Add-Opens", "--add-opens");
  add_package_grants(options, jdk, manifest, "Add-Exports", "--add-exports");
  const char *native_access = manifest_value(manifest, "Enable-Native-Access");
  if (native_access && strcmp(native_access, "ALL-UNNAMED") != 0)
    build_error("the manifest's Enable-Native-Access is \"%s\", but only ALL-UNNAMED is allowed", native_access);
  if (native_access) VECTOR_PUSH(options, "--enable-native-access=ALL-UNNAMED");
  if (manifest_value(manifest, "Launcher-Agent-Class"))
    build_warning("ignoring the manifest's Launcher-Agent-Class: Java agents are not supported");
}

// The properties from which the library makes the boot layer.
static void add_module_options(TextList *all, const BuildOptions *options, const ClassPath *path,
                               const char *main_class) {
  if (path->module_path) VECTOR_PUSH(all, lasting_format("-Djdk.module.path=%s", path->module_path));
  if (options->main_module) VECTOR_PUSH(all, lasting_format("-Djdk.module.main=%s", options->main_module));
  if (options->main_module && main_class) VECTOR_PUSH(all, lasting_format("-Djdk.module.main.class=%s", main_class));
  VECTOR_EACH (name, &options->add_modules) VECTOR_PUSH(all, lasting_format("--add-modules=%s", *name));
  const char *limit = "";
  VECTOR_EACH (name, &options->limit_modules) limit = lasting_format("%s,%s", limit, *name);
  if (*limit) VECTOR_PUSH(all, lasting_format("-Djdk.module.limitmods=%s", limit + 1));
}

// In the form that ArchiveProgram has them.
static const char *join_options(TextList *all) {
  size_t size = 1;
  VECTOR_EACH (option, all) size += strlen(*option) + 1;
  char *text = must_allocate(size), *end = text;
  VECTOR_EACH (option, all) end = stpcpy(end, *option) + 1;
  free(all->items);
  return text;
}

static const char *built_in_options(const BuildOptions *options, const ClassPath *path, const Jdk *jdk,
                                    const char *main_class) {
  TextList all = {0};
  add_module_options(&all, options, path, main_class);
  const PathElement *jar = main_jar(options, path);
  if (jar) add_manifest_options(&all, jdk, &jar->manifest);
  const char *appended = class_path_text(path, LOADER_BOOT);
  if (*appended) VECTOR_PUSH(&all, lasting_format("-Djdk.boot.class.path.append=%s", appended));
  VECTOR_EACH (option, &options->jvm_options) VECTOR_PUSH(&all, *option);
  return join_options(&all);
}

static void report(const Jdk *jdk, const Inputs *inputs) {
  fprintf(stderr, "JDK: %s\nmodules:", jdk->home);
  VECTOR_EACH (module, &jdk->modules) {
    if ((*module)->is_included) fprintf(stderr, " %s", (*module)->name);
  }
  fprintf(stderr, "\narchive: %zu bytes, %u application classes\n", inputs->archive.size,
          inputs->application_classes.count);
}

static void pack(const ArchiveProgram *program, const ClassPath *path, Jdk *jdk, Inputs *inputs) {
  ArchiveBuilder *builder = archive_builder_new();
  archive_builder_set_program(builder, program);
  inputs->library = jdk_pack(jdk, builder);
  inputs->jdk = jdk;
  class_path_pack(path, builder);
  inputs->archive = archive_builder_finish(builder);
}

typedef struct {
  const BuildOptions *options;
  const ClassPath *path;
  Jdk *jdk;
} Sources;

// It has the application's files, but none of its classes.
static Bytes archive_for_resolution(void *context) {
  const Sources *sources = context;
  module_choice_finish(module_choice_new(sources->jdk));
  TextList options = {0};
  add_module_options(&options, sources->options, sources->path, sources->options->main_class);
  Inputs inputs = {0};
  pack(&(ArchiveProgram){"", "", join_options(&options)}, sources->path, sources->jdk, &inputs);
  return inputs.archive;
}

// Marks the modules that the boot layer will have. Returns the main module's main class, if there is a main module.
static const char *resolve_modules(const BuildOptions *options, const ClassPath *path, Jdk *jdk) {
  if (!path->module_path && !options->main_module && !options->limit_modules.count) return NULL;
  BootLayer layer = boot_layer_resolve(archive_for_resolution, &(Sources){options, path, jdk});
  VECTOR_EACH (element, &path->elements) {
    VECTOR_EACH (location, &layer.locations)
      (*element)->is_resolved |= strcmp(*location, (*element)->virtual_path) == 0;
  }
  free(layer.locations.items);
  return layer.main_class;
}

// The making of the boot layer leaves its traces in the base heap, whose values the library's code folds.
static CacheKey add_boot_layer(CacheKey key, const ArchiveProgram *program, const ClassPath *path) {
  VmOptions shaping = {0};
  options_add_boot_layer(&shaping, program->options);
  VECTOR_EACH (property, &shaping.properties) key = cache_key_add_text(key, *property);
  VECTOR_EACH (each, &path->elements) {
    const PathElement *module = *each;
    if (!module->is_module) continue;
    Arena arena = {0};
    Bytes descriptor = class_path_read_descriptor(&arena, module);
    key = cache_key_add(cache_key_add_text(key, module->virtual_path), descriptor.data, descriptor.size);
    arena_free(&arena);
    VECTOR_EACH (entry, &module->jar.entries) key = cache_key_add_text(key, entry->name);
    VECTOR_EACH (file, &module->files) key = cache_key_add_text(key, file->name);
  }
  return key;
}

Inputs inputs_read(const BuildOptions *options) {
  ClassPath path = class_path_open(options);
  const char *shown = options->jar ? main_class_of_jar(options->jar, main_jar(options, &path)) : options->main_class;
  Jdk *jdk = jdk_open(options->jdk);
  jdk->jobs = options->jobs;
  shown = resolve_modules(options, &path, jdk) ?: shown;
  const char *main_class = internal_name(shown);
  class_path_find_classes(&path, belongs_to_jdk, jdk);
  check_main_class(&path, jdk, shown, main_class);

  Inputs inputs = {.listed_classes = listed_classes_find(&path), .guarded_classes = late_classes_guarded(&path)};
  choose_modules(options, &path, main_class, jdk, &inputs);
  ArchiveProgram program = {main_class, class_path_text(&path, LOADER_APP),
                            built_in_options(options, &path, jdk, shown)};
  pack(&program, &path, jdk, &inputs);
  inputs.library = add_boot_layer(inputs.library, &program, &path);
  if (options->verbose) report(jdk, &inputs);
  return inputs;
}
