// What the command line asks of one build.
#pragma once

#include "runtime/base/base.h"

typedef VECTOR(const char *) TextList;

typedef struct {
  const char *jar;          // Or null, with a class path and a main class.
  const char *source;       // A Java source file, which gives those.
  TextList class_path;      // As given.
  TextList boot_class_path; // From -Xbootclasspath/a.
  TextList module_path;
  const char *main_module; // From -m, which may leave `main_class` to the module's descriptor.
  const char *main_class;
  const char *output;
  const char *jdk;
  TextList jvm_options; // They become the binary's defaults.
  TextList add_modules, limit_modules;
  char optimization;            // '0' to '3', or 's'.
  const char *cpu, *core;       // -march and -mcpu, or null.
  const char *target, *sysroot; // Or null.
  bool trim;
  TextList keep; // What --trim must not drop.
  unsigned jobs;
  TextList profiles;
  bool records_profile;
  bool static_link, verbose;
  bool quiet, debug_info;
  TextList reports, why;

  // For finding faults. Patterns are those of fnmatch, over "java/lang/String.length()I".
  TextList interpret;   // --interpret=PATTERN: these methods get no machine code and are never inlined.
  TextList print;       // --print=PATTERN: the methods whose stages are printed.
  TextList print_after; // --print-after=STAGE: "build", a pass's name, "llvm" or "asm".
  TextList skip_passes; // --skip-pass=NAME
  bool no_link;         // --no-link: stop once there is machine code, so the target need not be installed.
  bool verify_ir;       // --verify-ir: check our IR after each pass, and LLVM's at the end.
} BuildOptions;

static inline bool wants_small_binary(const BuildOptions *options) {
  return options->trim || options->optimization == 's';
}

// Ends the process on --help, --version and bad usage.
BuildOptions command_line_parse(int argument_count, char **arguments);
// The same for a command line like that of `java`, which ends at the program. `used` counts the arguments up to there.
BuildOptions command_line_parse_launch(int argument_count, char **arguments, int *used);

// Prints "jaotc-c: error: ..." and exits with 1.
_Noreturn void build_error(const char *format, ...) PRINTF(1);
void build_warning(const char *format, ...) PRINTF(1);
