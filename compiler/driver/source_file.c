#include "compiler/driver/source_file.h"

#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"
#include "compiler/driver/progress.h"
#include "compiler/input/jdk.h"
#include "runtime/class/names.h"

#include <errno.h>
#include <ftw.h>
#include <glob.h>
#include <libgen.h>
#include <regex.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define JAVAC "jdk.compiler/com.sun.tools.javac.Main"

static char *folder;
static pid_t folder_owner; // Not the children that the build forks.

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) { return remove(path); }

void source_file_clean_up(void) {
  if (folder && folder_owner == getpid()) nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
  folder = NULL;
}

static void make_folder(void) {
  const char *parent = getenv("TMPDIR");
  if (!parent || !*parent) parent = P_tmpdir;
  folder = mkdtemp(lasting_format("%s/jaotc-XXXXXX", parent));
  if (!folder) build_error("cannot make a folder in %s: %s", parent, strerror(errno));
  folder_owner = getpid();
  atexit(source_file_clean_up);
}

static bool run(const char *const *arguments, char *const *environment) {
  signal(SIGCHLD, SIG_DFL);
  pid_t child;
  int status, error = posix_spawn(&child, arguments[0], NULL, NULL, (char *const *)arguments, environment);
  if (error) build_error("cannot run %s: %s", arguments[0], strerror(error));
  return TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0;
}

// An installation has javac with machine code. Otherwise one without any is quickest for a single use.
static const char *find_javac(const BuildOptions *options, const char *home) {
  const char *javac = installation_path("javac");
  if (!options->jdk && access(javac, X_OK) == 0) return javac;
  javac = lasting_format("%s/javac", folder);
  if (!run((const char *[]){"/proc/self/exe", "-q", "-Xint", "--jdk", home, "-m", JAVAC, "-o", javac, NULL}, environ))
    build_error("cannot build javac from %s", home);
  return javac;
}

// As for `java`, other source files are found from the folder at which the package's folders start.
static const char *source_root(const char *source) {
  const char *text = (const char *)file_contents(source).data, *root = dirname(lasting_format("%s", source));
  regex_t declaration;
  regmatch_t match[2];
  regcomp(&declaration, "^[ \t]*package[ \t]+([^; \t]+)[ \t]*;", REG_EXTENDED | REG_NEWLINE);
  if (regexec(&declaration, text, COUNT_OF(match), match, 0) == 0)
    for (regoff_t at = match[1].rm_so; at <= match[1].rm_eo; at++)
      if (text[at] == '.' || at == match[1].rm_eo) root = lasting_format("%s/..", root);
  regfree(&declaration);
  return root;
}

static void add_option(TextList *arguments, const char *name, const TextList *values, char separator) {
  if (!values->count) return;
  const char *joined = "";
  VECTOR_EACH (value, values) joined = lasting_format("%s%c%s", joined, separator, *value);
  VECTOR_PUSH(arguments, name);
  VECTOR_PUSH(arguments, joined + 1);
}

// It is javac's launcher, and not javac, that expands wildcards.
static TextList expand_wildcards(const TextList *class_path) {
  TextList expanded = {0};
  VECTOR_EACH (element, class_path) {
    glob_t jars;
    if (!text_ends_with(*element, "*"))
      VECTOR_PUSH(&expanded, *element);
    else if (glob(lasting_format("%s.[jJ][aA][rR]", *element), 0, NULL, &jars) == 0)
      for (size_t i = 0; i < jars.gl_pathc; i++) VECTOR_PUSH(&expanded, jars.gl_pathv[i]);
  }
  return expanded;
}

static void run_javac(const BuildOptions *options, const char *classes) {
  const char *root = source_root(options->source), *home = jdk_find_home(options->jdk);
  const char *fixed[] = {find_javac(options, home), "-g", "-proc:none", "-d", classes, "-sourcepath", root};
  TextList arguments = {0}, class_path = expand_wildcards(&options->class_path);
  for (size_t i = 0; i < COUNT_OF(fixed); i++) VECTOR_PUSH(&arguments, fixed[i]);
  VECTOR_PUSH(&class_path, classes);
  add_option(&arguments, "-cp", &class_path, ':');
  add_option(&arguments, "-p", &options->module_path, ':');
  add_option(&arguments, "--add-modules", &options->add_modules, ',');
  VECTOR_EACH (option, &options->jvm_options) {
    if (strcmp(*option, "--enable-preview") == 0) VECTOR_PUSH(&arguments, "--source=25");
    if (strcmp(*option, "--enable-preview") == 0 || text_after(*option, "--add-exports="))
      VECTOR_PUSH(&arguments, *option);
  }
  VECTOR_PUSH(&arguments, options->source);
  VECTOR_PUSH(&arguments, NULL);
  char *environment[] = {lasting_format("JAOTC_OPTIONS=\"-Djava.home=%s\"", home), "LC_ALL=C.UTF-8", NULL};
  progress_clear();
  if (!run(arguments.items, environment)) build_error("%s does not compile", options->source);
  free(arguments.items);
  free(class_path.items);
}

static bool can_start(const ClassFile *file, const char *source_name) {
  Bytes source = classfile_attribute(file, file->attributes, "SourceFile");
  if (!source.data || strcmp(constant_utf8(file, read_u16(source.data)), source_name) != 0) return false;
  for (uint16_t i = 0; i < file->method_count; i++)
    if (strcmp(file->methods[i].name, "main") == 0)
      return !classfile_attribute(file, file->attributes, "NestHost").data;
  return false;
}

// Of the file's top-level classes that have a main method, the one that is named like it wins.
static const char *find_main_class(const char *source, const char *classes) {
  static Arena arena;
  const char *source_name = basename(lasting_format("%s", source)), *found = NULL;
  TextList names = folder_list(classes);
  VECTOR_EACH (name, &names) {
    if (!text_ends_with(*name, ".class")) continue;
    ClassError error;
    const ClassFile *file =
        classfile_parse(&arena, file_contents(lasting_format("%s/%s", classes, *name)), true, &error);
    if (!file || !can_start(file, source_name)) continue;
    if (!found || text_ends_with(lasting_format("/%s.java", file->name), lasting_format("/%s", source_name)))
      found = dotted_name(&arena, file->name);
  }
  free(names.items);
  if (!found) build_error("%s has no class with a main method", source);
  return found;
}

void source_file_compile(BuildOptions *options) {
  if (files_are_same(options->source, options->output))
    build_error("the output file %s is one of the inputs", options->output);
  make_folder();
  const char *classes = lasting_format("%s/classes", folder);
  mkdir(classes, 0700);
  run_javac(options, classes);
  options->main_class = find_main_class(options->source, classes);
  TextList class_path = {0};
  VECTOR_PUSH(&class_path, classes);
  VECTOR_EACH (element, &options->class_path) VECTOR_PUSH(&class_path, *element);
  options->class_path = class_path;
}
