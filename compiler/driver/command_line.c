// Parses the command line. It mixes a compiler's options with the JVM's, whose spellings getopt cannot express.
#include "compiler/driver/argument_files.h"
#include "compiler/driver/build_options.h"
#include "compiler/driver/files.h"
#include "runtime/classfile/classfile.h"
#include "runtime/vm/options.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <toolchain.h>

static const char usage[] =
    "Usage: jaotc-c [options] app.jar -o app\n"
    "       jaotc-c [options] -cp a.jar:classes MainClass -o app\n"
    "       jaotc-c [options] [-p mods] -m module[/MainClass] -o app\n"
    "\n"
    "Compiles a Java program to an executable that needs no JDK.\n"
    "\n"
    "  -o FILE               The executable to write.\n"
    "  -cp PATH              Jars and class folders, separated by ':'. 'lib/*' means the jars in lib.\n"
    "  -p PATH               Modules and folders of modules, separated by ':'.\n"
    "  -O0 ... -O3, -Os      How hard to optimise (default: -O2).\n"
    "  -j N                  Compile on N threads (default: one for each processor).\n"
    "  -march=CPU            x86-64-v2, -v3, -v4 or native (default: any from v2, using v3 where it pays).\n"
    "  --target TRIPLE       aarch64-linux-gnu, riscv64-linux-gnu or x86_64-linux-gnu (default: this machine).\n"
    "  -mcpu=CORE            With --target: a core such as cortex-a76. There -march is as armv8.2-a or rva22u64.\n"
    "  --sysroot DIR         Link against the C library in this copy of a board's root folder.\n"
    "  --pgo-instrument      Make an executable that writes default.jprof when it exits.\n"
    "  --pgo=FILE            Optimise by such a profile. Several may be given.\n"
    "  --trim                Drop the JDK's code, locales and charsets that only a computed name could reach.\n"
    "  --keep A,B            Except these: 'java.util.Scanner', 'java.sql.*', 'locale:de', 'charset:Shift_JIS'.\n"
    "  --static              Link the C library in too.\n"
    "  --gc=NAME             The garbage collector: parallel (the default), serial or epsilon.\n"
    "  --add-modules A,B     Resolve and include modules that the program does not name.\n"
    "  --jdk DIR             The JDK 25 to take the class library from (default: JAVA_HOME, or an installed one).\n"
    "  -v, --verbose         Report what the build does.\n"
    "  @FILE                 Read further arguments from a file.\n"
    "  -h, --help, --version\n"
    "\n"
    "JVM options (-D, -Xmx, -Xss, -ea, -XX:, --add-opens, ...) become the executable's defaults.\n"
    "JAOTC_OPTIONS in its environment overrides them.\n"
    "\n"
    "For finding faults (a PATTERN is a glob over names such as 'java/lang/String.length()I'):\n"
    "  --interpret=PATTERN   Give these methods no machine code. -Xint means all of them.\n"
    "  --print=PATTERN       Print the stages of these methods.\n"
    "  --print-after=STAGE   Print only after 'build', a pass, 'llvm' or 'asm'.\n"
    "  --skip-pass=NAME      Leave out one pass.\n"
    "  --no-link             Stop once there is machine code. The target need not be installed.\n"
    "  --verify-ir           Check the IR after each pass.\n";

typedef struct {
  char **next, **end;
  const char *argument; // The one in hand.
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

static void take_jvm_option(Parser *parser) {
  const char *option = parser->argument;
  if (options_takes_next_word(option)) option = lasting_format("%s=%s", option, value_of(parser, option));
  const char *refusal = options_apply(&parser->checked, option);
  if (refusal) build_error("%s: %s", option, refusal);
  VECTOR_PUSH(&parser->options.jvm_options, option);
}

static void take_option(Parser *parser) {
  if (is(parser, "-h") || is(parser, "--help") || is(parser, "--version")) {
    fputs(is(parser, "--version") ? "jaotc-c " JAOTC_VERSION "\n" : usage, stdout);
    exit(0);
  }
  if (!take_launcher_option(parser) && !take_compiler_option(parser)) take_jvm_option(parser);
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
  if (!options->main_module)
    *(has_path && !text_ends_with(program, ".jar") ? &options->main_class : &options->jar) = program;
  const char *conflict = options_conflict(&parser->checked);
  if (conflict) build_error("%s", conflict);
  classfile_preview_enabled = parser->checked.enable_preview;
  VECTOR_EACH (option, &parser->checked.ignored) build_warning("%s has no effect", *option);
  return *options;
}

BuildOptions command_line_parse(int argument_count, char **arguments) {
  TextList expanded = argument_files_expand(argument_count, arguments);
  Parser parser = parser_new((int)expanded.count, (char **)expanded.items);
  const char *program = next_operand(&parser), *extra = next_operand(&parser);
  if (extra) build_error("both %s and %s were given; put further jars on the class path with -cp", program, extra);
  BuildOptions options = finish(&parser, program);
  if (options.trim && options.records_profile) build_error("--trim cannot be combined with --pgo-instrument");
  if (!options.output) build_error("no output file was given; add -o FILE");
  return options;
}

BuildOptions command_line_parse_launch(int argument_count, char **arguments, int *used) {
  Parser parser = parser_new(argument_count, arguments);
  BuildOptions options = finish(&parser, next_operand(&parser));
  *used = (int)(parser.next - arguments);
  return options;
}
