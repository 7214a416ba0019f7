// Parses the command line. It mixes a compiler's options with the JVM's, whose spellings getopt cannot express.
#include "compiler/driver/argument_files.h"
#include "compiler/driver/build_options.h"
#include "compiler/driver/files.h"
#include "compiler/driver/help.h"
#include "compiler/driver/native_image.h"
#include "runtime/classfile/classfile.h"
#include "runtime/vm/options.h"

#include <ctype.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <toolchain.h>
#include <unistd.h>

typedef struct {
  char **next, **end;
  const char *argument; // The one in hand.
  const char *output_folder;
  BuildOptions options;
  VmOptions checked; // What the JVM options so far come to.
} Parser;

static bool is(const Parser *parser, const char *name) { return strcmp(parser->argument, name) == 0; }

// The value of "NAME VALUE" or "--NAME=VALUE", or null if the argument in hand is another option.
static const char *value_of(Parser *parser, const char *name) {
  const char *rest = text_after(parser->argument, name), *value;
  if (rest && !*rest)
    value = parser->next < parser->end ? *parser->next++ : "";
  else if (rest && *rest == '=' && name[1] == '-')
    value = rest + 1;
  else
    return NULL;
  if (!*value) build_error("%s needs a value", name);
  return value;
}

static bool take_value(Parser *parser, const char *name, const char **field) {
  const char *value = value_of(parser, name);
  if (value) *field = value;
  return value;
}

static bool take_list(Parser *parser, const char *name, TextList *list, const char *separators) {
  const char *value = value_of(parser, name);
  if (value) text_split(list, value, separators);
  return value;
}

static bool take_flag(const Parser *parser, const char *name, bool *field) {
  *field |= is(parser, name);
  return is(parser, name);
}

static bool take_jobs(Parser *parser) {
  const char *value = value_of(parser, "-j");
  if (!value && !(value = text_after(parser->argument, "-j"))) return false;
  char *end;
  long jobs = strtol(value, &end, 10);
  if (*end && end == value && value == parser->argument + 2) return false;
  if (*end || jobs < 1 || jobs > CPU_SETSIZE) build_error("-j needs a number from 1 to %d", CPU_SETSIZE);
  parser->options.jobs = jobs;
  return true;
}

static bool take_optimization(Parser *parser) {
  const char *level = text_after(parser->argument, "-O");
  if (!level) return false;
  if (strlen(level) != 1 || !strchr("0123s", *level)) build_error("the levels of -O are 0, 1, 2, 3 and s");
  parser->options.optimization = *level;
  return true;
}

static bool take_cpu(Parser *parser) {
  const char *cpu = text_after(parser->argument, "-march=");
  const char *core = text_after(parser->argument, "-mcpu=");
  if (cpu) parser->options.cpu = cpu;
  if (core) parser->options.core = core;
  return cpu || core || take_value(parser, "--target", &parser->options.target) ||
         take_value(parser, "--sysroot", &parser->options.sysroot);
}

static bool take_collector(Parser *parser) {
  static const struct {
    const char *name, *option;
  } collectors[] = {
      {"parallel", "-XX:+UseParallelGC"}, {"serial", "-XX:+UseSerialGC"}, {"epsilon", "-XX:+UseEpsilonGC"}};
  const char *name = value_of(parser, "--gc");
  if (!name) return false;
  for (size_t i = 0; i < COUNT_OF(collectors); i++) {
    if (strcmp(name, collectors[i].name) != 0) continue;
    VECTOR_PUSH(&parser->options.jvm_options, collectors[i].option);
    return true;
  }
  build_error("there is no collector \"%s\"; --gc can be: parallel, serial, epsilon", name);
}

// The JVM options that shape the build.
static bool take_launcher_option(Parser *parser) {
  BuildOptions *options = &parser->options;
  const char *appended = text_after(parser->argument, "-Xbootclasspath/a:");
  if (appended) text_split(&options->boot_class_path, appended, ":");
  if (is(parser, "-Xint")) VECTOR_PUSH(&options->interpret, "*");
  return appended || is(parser, "-Xint") || is(parser, "-jar") || take_list(parser, "-cp", &options->class_path, ":") ||
         take_list(parser, "-p", &options->module_path, ":") ||
         take_list(parser, "--module-path", &options->module_path, ":") ||
         take_list(parser, "--limit-modules", &options->limit_modules, ",") ||
         take_list(parser, "-classpath", &options->class_path, ":") ||
         take_list(parser, "--class-path", &options->class_path, ":") ||
         take_list(parser, "--add-modules", &options->add_modules, ",");
}

static bool take_compiler_option(Parser *parser) {
  BuildOptions *options = &parser->options;
  return take_value(parser, "-o", &options->output) || take_value(parser, "--jdk", &options->jdk) ||
         take_optimization(parser) || take_cpu(parser) || take_jobs(parser) || take_collector(parser) ||
         take_flag(parser, "--pgo-instrument", &options->records_profile) ||
         take_list(parser, "--pgo", &options->profiles, "") || take_flag(parser, "--trim", &options->trim) ||
         take_list(parser, "--keep", &options->keep, ",") || take_flag(parser, "--static", &options->static_link) ||
         take_flag(parser, "-v", &options->verbose) || take_flag(parser, "--verbose", &options->verbose) ||
         take_flag(parser, "--no-link", &options->no_link) || take_flag(parser, "--verify-ir", &options->verify_ir) ||
         take_list(parser, "--interpret", &options->interpret, "") ||
         take_list(parser, "--print", &options->print, "") ||
         take_list(parser, "--print-after", &options->print_after, ",") ||
         take_list(parser, "--skip-pass", &options->skip_passes, ",");
}

static bool take_emit(Parser *parser) {
  const char *stage = value_of(parser, "--emit");
  if (!stage) return false;
  if (strcmp(stage, "ssa") != 0 && strcmp(stage, "llvm") != 0 && strcmp(stage, "asm") != 0)
    build_error("there is no stage \"%s\"; --emit can be: ssa, llvm, asm", stage);
  VECTOR_PUSH(&parser->options.print_after, strcmp(stage, "ssa") == 0 ? "optimize" : stage);
  return true;
}

static bool take_output_option(Parser *parser) {
  BuildOptions *options = &parser->options;
  return take_value(parser, "--output", &options->output) ||
         take_value(parser, "--output-folder", &parser->output_folder) || take_flag(parser, "-q", &options->quiet) ||
         take_flag(parser, "--quiet", &options->quiet) || take_flag(parser, "-g", &options->debug_info) ||
         take_list(parser, "--report", &options->reports, "") || take_list(parser, "--why", &options->why, "") ||
         take_emit(parser);
}

static void take_jvm_option(Parser *parser) {
  const char *option = parser->argument;
  if (options_takes_next_word(option)) option = lasting_format("%s=%s", option, value_of(parser, option));
  const char *refusal = options_apply(&parser->checked, option);
  const char *meant = refusal && strcmp(refusal, "unknown option") == 0 ? help_suggest(option) : NULL;
  if (meant) build_error("%s: %s; did you mean %s?", option, refusal, meant);
  if (refusal) build_error("%s: %s", option, refusal);
  VECTOR_PUSH(&parser->options.jvm_options, option);
}

static void take_option(Parser *parser) {
  if (is(parser, "-h") || is(parser, "-?") || is(parser, "-help") || is(parser, "--help") || is(parser, "--help-all")) {
    help_print(is(parser, "--help-all"));
    exit(0);
  }
  if (is(parser, "--version") || is(parser, "-version")) {
    puts("jaotc-c " JAOTC_VERSION);
    exit(0);
  }
  if (!take_launcher_option(parser) && !take_compiler_option(parser) && !take_output_option(parser))
    take_jvm_option(parser);
}

static Parser parser_new(int argument_count, char **arguments) {
  cpu_set_t processors;
  unsigned jobs = sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors) : 1;
  return (Parser){.next = arguments + 1,
                  .end = arguments + argument_count,
                  .options = {.optimization = '2', .jobs = jobs},
                  .checked = {.tenuring_threshold = -1}};
}

static const char *take_main_module(Parser *parser) {
  const char *value = value_of(parser, "-m") ?: value_of(parser, "--module");
  if (!value) return NULL;
  const char *slash = strchrnul(value, '/');
  if (slash == value || strcmp(slash, "/") == 0) build_error("-m needs MODULE or MODULE/CLASS, not %s", value);
  parser->options.main_module = lasting_format("%.*s", (int)(slash - value), value);
  parser->options.main_class = *slash ? slash + 1 : NULL;
  return value;
}

// Takes options up to the next argument that names a program, and returns that, or null at the end.
static const char *next_operand(Parser *parser) {
  while (parser->next < parser->end) {
    parser->argument = *parser->next++;
    const char *module = take_main_module(parser);
    if (module) return module;
    if (parser->argument[0] != '-') return parser->argument;
    take_option(parser);
  }
  return NULL;
}

static BuildOptions finish(Parser *parser, const char *program) {
  BuildOptions *options = &parser->options;
  bool has_path = options->class_path.count || options->module_path.count;
  if (!program) build_error("no %s was given; see jaotc-c --help", has_path ? "main class" : "jar");
  if (!options->main_module && text_ends_with(program, ".java"))
    options->source = program;
  else if (!options->main_module)
    *(has_path && !text_ends_with(program, ".jar") ? &options->main_class : &options->jar) = program;
  const char *conflict = options_conflict(&parser->checked);
  if (conflict) build_error("%s", conflict);
  classfile_preview_enabled = parser->checked.enable_preview;
  VECTOR_EACH (option, &parser->checked.ignored) build_warning("%s has no effect", *option);
  return *options;
}

// As native-image names it.
static const char *default_output(const BuildOptions *options) {
  const char *file = options->jar ?: options->source;
  char *name = lasting_format("%s", file ? basename(file) : options->main_module ?: options->main_class);
  char *extension = file ? strrchr(name, '.') : NULL;
  if (extension && extension != name) *extension = '\0';
  for (char *at = name; *at && !options->jar; at++) *at = *at == '/' ? '.' : (char)tolower((unsigned char)*at);
  return name;
}

// native-image takes the executable's name after the program. A file that is no executable was not meant as that.
static bool can_name_output(const char *operand) {
  if (text_ends_with(operand, ".jar") || text_ends_with(operand, ".java")) return false;
  return access(operand, F_OK) != 0 || access(operand, X_OK) == 0;
}

BuildOptions command_line_parse(int argument_count, char **arguments) {
  TextList expanded = native_image_translate(argument_files_expand(argument_count, arguments));
  Parser parser = parser_new((int)expanded.count, (char **)expanded.items);
  const char *program = next_operand(&parser), *second = next_operand(&parser), *extra = next_operand(&parser);
  if (second && (parser.options.output || !can_name_output(second))) extra = second;
  if (extra) build_error("both %s and %s were given; put further jars on the class path with -cp", program, extra);
  BuildOptions options = finish(&parser, program);
  if (options.trim && options.records_profile) build_error("--trim cannot be combined with --pgo-instrument");
  if (!options.output) options.output = second ?: default_output(&options);
  if (parser.output_folder) options.output = lasting_format("%s/%s", parser.output_folder, options.output);
  // What these print would be lost among the progress.
  options.quiet |= options.why.count || options.print.count || options.print_after.count;
  return options;
}

BuildOptions command_line_parse_launch(int argument_count, char **arguments, int *used) {
  Parser parser = parser_new(argument_count, arguments);
  BuildOptions options = finish(&parser, next_operand(&parser));
  *used = (int)(parser.next - arguments);
  return options;
}
