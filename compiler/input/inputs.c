// Brings the class path, the JDK and the program's description together.
#include "compiler/input/inputs.h"

#include "compiler/driver/files.h"
#include "compiler/input/class_path.h"
#include "compiler/input/late_classes.h"
#include "compiler/input/module_choice.h"

#include <stdio.h>
#include <stdlib.h>

// Loaders look for a class of a JDK package in its module alone.
static bool belongs_to_jdk(const char *name, void *jdk) {
  return text_after(name, "java/") || jdk_module_of_class(jdk, name, strlen(name));
}

static const PathElement *main_jar(const BuildOptions *options, const ClassPath *path) {
  VECTOR_EACH (element, &path->elements) {
    if (options->jar && files_are_same((*element)->path, options->jar)) return *element;
  }
  return NULL;
}

static const char *main_class_of_jar(const char *shown, const PathElement *jar) {
  const char *name = manifest_value(&jar->manifest, "Main-Class");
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

static void choose_modules(const BuildOptions *options, const ClassPath *path, const char *main_class, Jdk *jdk,
                           Inputs *inputs) {
  ModuleChoice *choice = module_choice_new(jdk);
  VECTOR_EACH (name, &options->add_modules) module_choice_add_module(choice, *name);
  module_choice_add_text(choice, main_class);
  VECTOR_EACH (class, &path->classes) scan_class(path, *class, choice, inputs);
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

// In the form that ArchiveProgram has them.
static const char *built_in_options(const BuildOptions *options, const ClassPath *path, const Jdk *jdk) {
  TextList all = {0};
  const PathElement *jar = main_jar(options, path);
  if (jar) add_manifest_options(&all, jdk, &jar->manifest);
  const char *appended = class_path_text(path, LOADER_BOOT);
  if (*appended) VECTOR_PUSH(&all, lasting_format("-Djdk.boot.class.path.append=%s", appended));
  VECTOR_EACH (option, &options->jvm_options) VECTOR_PUSH(&all, *option);

  size_t size = 1;
  VECTOR_EACH (option, &all) size += strlen(*option) + 1;
  char *text = must_allocate(size), *end = text;
  VECTOR_EACH (option, &all) end = stpcpy(end, *option) + 1;
  free(all.items);
  return text;
}

static void report(const Jdk *jdk, const Inputs *inputs) {
  fprintf(stderr, "JDK: %s\nmodules:", jdk->home);
  VECTOR_EACH (module, &jdk->modules) {
    if ((*module)->is_included) fprintf(stderr, " %s", (*module)->name);
  }
  fprintf(stderr, "\narchive: %zu bytes, %u application classes\n", inputs->archive.size,
          inputs->application_classes.count);
}

Inputs inputs_read(const BuildOptions *options) {
  ClassPath path = class_path_open(options);
  const char *shown = options->jar ? main_class_of_jar(options->jar, main_jar(options, &path)) : options->main_class;
  const char *main_class = internal_name(shown);
  Jdk *jdk = jdk_open(options->jdk);
  class_path_find_classes(&path, belongs_to_jdk, jdk);
  check_main_class(&path, jdk, shown, main_class);

  Inputs inputs = {.guarded_classes = late_classes_guarded(&path)};
  choose_modules(options, &path, main_class, jdk, &inputs);
  ArchiveBuilder *builder = archive_builder_new();
  ArchiveProgram program = {main_class, class_path_text(&path, LOADER_APP), built_in_options(options, &path, jdk)};
  archive_builder_set_program(builder, &program);
  inputs.library = jdk_pack(jdk, builder);
  class_path_pack(&path, builder);
  inputs.archive = archive_builder_finish(builder);
  if (options->verbose) report(jdk, &inputs);
  return inputs;
}
