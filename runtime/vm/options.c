// Parses JVM options. A program that has none allocates nothing here.
#include "runtime/vm/options.h"

#include "runtime/archive/archive.h"
#include "runtime/classfile/classfile.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

VmOptions vm_options = {.tenuring_threshold = -1, .gc_time_ratio = -1};

static Arena arena;

static const char *after(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

// `patterns` is globs with a space after each.
static bool matches_any(const char *patterns, const char *text) {
  for (const char *end; (end = strchr(patterns, ' ')); patterns = end + 1) {
    char pattern[64] = {0};
    memcpy(pattern, patterns, end - patterns);
    if (fnmatch(pattern, text, 0) == 0) return true;
  }
  return false;
}

// Digits, and then perhaps one of k, m, g and t.
static bool parse_size(const char *text, size_t *size) {
  static const char units[] = "kmgt";
  char *end;
  errno = 0;
  unsigned long long number = strtoull(text, &end, after(text, "0x") ? 16 : 10);
  const char *unit = *end ? strchr(units, tolower((unsigned char)*end)) : NULL;
  if (!isdigit((unsigned char)*text) || errno || end[unit != NULL]) return false;
  return !__builtin_mul_overflow(number, unit ? 1ULL << 10 * (unit - units + 1) : 1, size);
}

typedef struct {
  const char *prefix;
  size_t offset, width; // Of its field in VmOptions.
  size_t least, most;
} NumberOption;

#define NUMBER(prefix, field, least, most) {prefix, offsetof(VmOptions, field), sizeof vm_options.field, least, most}

static const NumberOption number_options[] = {
    NUMBER("-Xms", initial_heap, 0, SIZE_MAX),
    NUMBER("-XX:InitialHeapSize=", initial_heap, 0, SIZE_MAX),
    NUMBER("-Xmx", maximum_heap, 2 << 20, SIZE_MAX),
    NUMBER("-XX:MaxHeapSize=", maximum_heap, 2 << 20, SIZE_MAX),
    NUMBER("-Xmn", young_size, 1, SIZE_MAX),
    NUMBER("-XX:NewSize=", young_size, 0, SIZE_MAX),
    NUMBER("-XX:MaxNewSize=", young_size, 0, SIZE_MAX),
    NUMBER("-Xss", thread_stack, 0, 1 << 30),
    NUMBER("-XX:PretenureSizeThreshold=", pretenure_size, 0, SIZE_MAX),
    NUMBER("-XX:MaxMetaspaceSize=", maximum_metaspace, 0, SIZE_MAX),
    NUMBER("-XX:MaxRAM=", maximum_memory, 1, SIZE_MAX / 2),
    NUMBER("-XX:ActiveProcessorCount=", processors, 0, INT32_MAX),
    NUMBER("-XX:ParallelGCThreads=", gc_threads, 0, 1024),
    NUMBER("-XX:GCTimeRatio=", gc_time_ratio, 0, INT32_MAX),
    NUMBER("-XX:SurvivorRatio=", survivor_ratio, 1, INT32_MAX),
    NUMBER("-XX:MaxTenuringThreshold=", tenuring_threshold, 0, 16),
    NUMBER("-XX:CollectEvery=", collect_every, 0, INT32_MAX),
};

static const char *set_number(VmOptions *options, const NumberOption *option, const char *text) {
  size_t value;
  if (!parse_size(text, &value)) return "the value must be a whole number, which k, m, g or t may follow";
  if (value < option->least) return arena_format(&arena, "the value must be at least %zu", option->least);
  if (value > option->most) return arena_format(&arena, "the value must be at most %zu", option->most);
  void *field = (char *)options + option->offset;
  if (option->width == sizeof(uint32_t))
    *(uint32_t *)field = value;
  else
    *(size_t *)field = value;
  return NULL;
}

typedef struct {
  const char *name;
  size_t offset;
} NamedField;

static const NamedField percent_options[] = {
    {"-XX:MaxRAMPercentage=", offsetof(VmOptions, maximum_share)},
    {"-XX:MinRAMPercentage=", offsetof(VmOptions, small_share)},
    {"-XX:InitialRAMPercentage=", offsetof(VmOptions, initial_share)},
};

static const char *set_percent(VmOptions *options, const NamedField *option, const char *text) {
  char *end;
  double percent = strtod(text, &end);
  if (end == text || *end || !(percent >= 0 && percent <= 100)) return "the value must be a number from 0 to 100";
  *(double *)((char *)options + option->offset) = percent > 0 ? percent : DBL_MIN; // 0 stands for no choice.
  return NULL;
}

// The options that the library reads as properties. Each may be followed by '=' or by a word of its own.
typedef struct {
  const char *name;
  const char *property; // One that ends in '.' is numbered.
  const char *form;     // Globs for its values.
  const char *refusal;
} PropertyOption;

static const PropertyOption property_options[] = {
    {"--add-opens", "jdk.module.addopens.", "?*/?*=?* ", "the value must be MODULE/PACKAGE=TARGET"},
    {"--add-exports", "jdk.module.addexports.", "?*/?*=?* ", "the value must be MODULE/PACKAGE=TARGET"},
    {"--add-reads", "jdk.module.addreads.", "?*=?* ", "the value must be MODULE=TARGET"},
    {"--add-modules", "jdk.module.addmods.", "?* ", "the value must be a list of modules"},
    {"--enable-native-access", "jdk.module.enable.native.access.", "?* ", "the value must be a list of modules"},
    {"--illegal-native-access", "jdk.module.illegal.native.access", "allow warn deny ",
     "the value must be allow, warn or deny"},
    {"--sun-misc-unsafe-memory-access", "sun.misc.unsafe.memory.access", "allow warn debug deny ",
     "the value must be allow, warn, debug or deny"},
};

bool options_takes_next_word(const char *option) {
  for (size_t i = 0; i < COUNT_OF(property_options); i++)
    if (strcmp(option, property_options[i].name) == 0) return true;
  return false;
}

static const char *set_property(VmOptions *options, const PropertyOption *option, const char *value) {
  if (!matches_any(option->form, value)) return option->refusal;
  const char *key = option->property;
  if (key[strlen(key) - 1] == '.') {
    unsigned earlier = 0;
    VECTOR_EACH (property, &options->properties) earlier += after(*property, key) != NULL;
    key = arena_format(&arena, "%s%u", key, earlier);
  }
  VECTOR_PUSH(&options->properties, arena_format(&arena, "%s=%s", key, value));
  return NULL;
}

static const char *define_property(VmOptions *options, const char *definition) {
  if (!*definition || *definition == '=') return "the property has no name";
  VECTOR_PUSH(&options->properties, strchr(definition, '=') ? definition : arena_format(&arena, "%s=", definition));
  return NULL;
}

static const char *set_direct_memory(VmOptions *options, const char *text) {
  size_t size;
  if (!parse_size(text, &size) || size > INT64_MAX) return "the value must be a size, such as 64m";
  return define_property(options, arena_format(&arena, "sun.nio.MaxDirectMemorySize=%zu", size));
}

static const char *set_stack_kilobytes(VmOptions *options, const char *text) {
  size_t size;
  if (!parse_size(text, &size) || size > 1 << 20) return "the value must be a number of kilobytes, up to 1m";
  options->thread_stack = size << 10;
  return NULL;
}

static const char assertion_options[] = "-[ed]a -[ed]a:* -[ed]sa -enableassertions -enableassertions:* "
                                        "-disableassertions -disableassertions:* -enablesystemassertions "
                                        "-disablesystemassertions ";

// They tune parts of HotSpot that a binary does not have, or ask for what it does anyway.
static const char harmless_options[] =
    "-server -client -Xcomp -Xbatch -Xshare:* -Xverify:* -noverify -Xnoclassgc -Xcheck:jni "
    "-XX:?Use* -XX:?Unlock*VMOptions -XX:?IgnoreUnrecognizedVMOptions -XX:*Tiered* -XX:*Compil* -XX:*CodeCache* "
    "-XX:*Inline* -XX:*Shared* -XX:*AOT* -XX:*G1* -XX:*GCThreads=* -XX:MaxGCPauseMillis=* "
    "-XX:*HeapFreeRatio=* -XX:MetaspaceSize=* -XX:?AlwaysPreTouch -XX:?ParallelRefProcEnabled -XX:?PerfDisable* "
    "-XX:-TraceClassLoading -XX:SoftMaxHeapSize=* "
    "-XX:?Optimize* -XX:?DoEscapeAnalysis -XX:?ExplicitGCInvokesConcurrent -XX:?Z* -XX:Z* -XX:*Shenandoah* "
    "-XX:*BytecodeVerification* "
    "-XX:InitiatingHeapOccupancyPercent=* -XX:CompressedClassSpaceSize=* -XX:?EnableDynamicAgentLoading "
    "-XX:?OmitStackTraceInFastThrow -XX:+ShowCodeDetailsInExceptionMessages -XX:?DisableAttachMechanism ";

static const struct {
  const char *patterns, *refusal;
} unsupported_options[] = {
    {"-javaagent:* -agentlib:* -agentpath:* -Xrun* ", "agents are not supported"},
    {"--upgrade-module-path* --patch-module* ", "modules cannot be upgraded or patched"},
    {"-cp -classpath --class-path* -p -m --module --module=* --module-path* --limit-modules* -Xbootclasspath/a:* ",
     "it must be given to the compiler"},
};

// Each stands after "-XX:", with the sign that sets its field.
static const NamedField switch_options[] = {
    {"+VerifyHeap", offsetof(VmOptions, verify_heap)},
    {"+PrintInterpreted", offsetof(VmOptions, print_interpreted)},
    {"-UseContainerSupport", offsetof(VmOptions, ignore_container)},
    {"+DisableExplicitGC", offsetof(VmOptions, ignore_explicit_gc)},
    {"+ExitOnOutOfMemoryError", offsetof(VmOptions, exit_on_out_of_memory)},
    {"+HeapDumpOnOutOfMemoryError", offsetof(VmOptions, dump_on_out_of_memory)},
    {"+CrashOnOutOfMemoryError", offsetof(VmOptions, crash_on_out_of_memory)},
};

static bool set_switch(VmOptions *options, const char *option) {
  const char *signed_name = after(option, "-XX:");
  if (!signed_name || (*signed_name != '+' && *signed_name != '-')) return false;
  for (const NamedField *field = switch_options; field < switch_options + COUNT_OF(switch_options); field++) {
    if (strcmp(signed_name + 1, field->name + 1) != 0) continue;
    *((bool *)options + field->offset) = *signed_name == *field->name;
    return true;
  }
  return false;
}

static bool set_gc_log(VmOptions *options, const char *option) {
  if (!matches_any("-verbose:gc -Xlog:gc -Xlog:gc[*:=,+]* -Xloggc:?* -XX:+PrintGC -XX:+PrintGCDetails "
                   "-XX:+PrintTenuringDistribution ",
                   option))
    return false;
  options->log_gc = true;
  options->log_gc_details |= matches_any("-Xlog:gc[*]* -Xlog:*gc+heap* -XX:+PrintGCDetails ", option);
  options->log_gc_ages |= matches_any("-Xlog:*gc+age* -Xlog:gc[*]=trace* -XX:+PrintTenuringDistribution ", option);
  const char *output = after(option, "-Xlog") ? strchr(option + strlen("-Xlog:"), ':') : NULL;
  if (output) options->gc_log = output + 1;
  return true;
}

static bool set_flag(VmOptions *options, const char *option) {
  if (matches_any("-Xint -Xmixed ", option))
    options->interpret_all = strcmp(option, "-Xint") == 0;
  else if (matches_any("-XX:ActiveProcessorCount=-1 ", option))
    options->processors = 0;
  else if (matches_any("-XX:+UseSerialGC -XX:-UseParallelGC ", option))
    options->collector = COLLECTOR_SERIAL;
  else if (matches_any("-XX:+UseParallelGC ", option))
    options->collector = COLLECTOR_PARALLEL;
  else if (matches_any("-XX:+UseEpsilonGC ", option))
    options->collector = COLLECTOR_EPSILON;
  else if (matches_any("-verbose:class -XX:+TraceClassLoading -Xlog:class+load* ", option))
    options->log_classes = true;
  else if (matches_any("-Xlog:disable ", option))
    options->log_gc = options->log_classes = false;
  else if (after(option, "-XX:HeapDumpPath="))
    options->heap_dump_path = strchr(option, '=') + 1;
  else if (matches_any("--enable-preview ", option))
    options->enable_preview = true;
  else
    return false;
  return true;
}

static const char *apply_other(VmOptions *options, const char *option) {
  if (matches_any(assertion_options, option)) {
    VECTOR_PUSH(&options->assertions, option);
    return NULL;
  }
  if (matches_any(harmless_options, option)) return NULL;
  for (size_t i = 0; i < COUNT_OF(unsupported_options); i++)
    if (matches_any(unsupported_options[i].patterns, option)) return unsupported_options[i].refusal;
  if (!matches_any("-XX:[+-]?* -XX:?*=* -Xlog -Xlog:* -Xloggc:* -Xrs -verbose:* ", option)) return "unknown option";
  VECTOR_PUSH(&options->ignored, option);
  return NULL;
}

const char *options_apply(VmOptions *options, const char *option) {
  VECTOR_PUSH(&options->arguments, option);
  const char *value;
  if ((value = after(option, "-D"))) return define_property(options, value);
  if (set_switch(options, option) || set_gc_log(options, option) || set_flag(options, option)) return NULL;
  for (size_t i = 0; i < COUNT_OF(percent_options); i++)
    if ((value = after(option, percent_options[i].name))) return set_percent(options, &percent_options[i], value);
  for (size_t i = 0; i < COUNT_OF(number_options); i++)
    if ((value = after(option, number_options[i].prefix))) return set_number(options, &number_options[i], value);
  for (size_t i = 0; i < COUNT_OF(property_options); i++)
    if ((value = after(option, property_options[i].name)) && (*value == '=' || !*value))
      return set_property(options, &property_options[i], value + (*value == '='));
  if ((value = after(option, "-XX:MaxDirectMemorySize="))) return set_direct_memory(options, value);
  if ((value = after(option, "-XX:ThreadStackSize="))) return set_stack_kilobytes(options, value);
  return apply_other(options, option);
}

const char *options_find_property(const char *prefix) {
  const char *rest = NULL;
  VECTOR_EACH (property, &vm_options.properties) rest = after(*property, prefix) ?: rest;
  return rest;
}

const char *options_conflict(const VmOptions *options) {
  if (options->maximum_heap && options->initial_heap > options->maximum_heap)
    return "the initial heap size (-Xms) is larger than the maximum (-Xmx)";
  return NULL;
}

static _Noreturn void refuse(const char *source, const char *problem) {
  fprintf(stderr, "Error: %s: %s\n", source, problem);
  exit(1);
}

// Cuts the next word from the text, in place. Quotes keep blanks in a word. Null after the last.
static const char *next_word(char **rest, const char *variable) {
  char *at = *rest;
  while (isspace((unsigned char)*at)) at++;
  if (!*at) return NULL;
  char *word = at, *end = at, quote = '\0';
  for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
    if (quote ? *at == quote : *at == '"' || *at == '\'')
      quote = quote ? '\0' : *at;
    else
      *end++ = *at;
  }
  if (quote) refuse(variable, "a quote is not closed");
  *rest = at + (*at != '\0');
  *end = '\0';
  return word;
}

static void apply_variable(const char *variable) {
  const char *text = secure_getenv(variable);
  if (!text) return;
  vm_options.ignored.count = 0;
  char *rest = arena_text(&arena, text);
  for (const char *option, *value; (option = next_word(&rest, variable));) {
    if (options_takes_next_word(option) && (value = next_word(&rest, variable)))
      option = arena_format(&arena, "%s=%s", option, value);
    const char *refusal = options_apply(&vm_options, option);
    if (refusal) refuse(variable, arena_format(&arena, "%s: %s", option, refusal));
  }
  VECTOR_EACH (option, &vm_options.ignored) fprintf(stderr, "Warning: %s: %s has no effect\n", variable, *option);
}

// The library reads these while it makes the boot layer, and then removes them from the system properties.
static bool is_spent_by_boot(const char *option) {
  return after(option, "--add-") || after(option, "--enable-native-access") || after(option, "-Djdk.module.limitmods=");
}

// The compiler has checked them.
#define EACH_BUILT_IN(option, list) for (const char *option = (list); *option; option += strlen(option) + 1)

void options_add_boot_layer(VmOptions *options, const char *built_in) {
  EACH_BUILT_IN (option, built_in)
    if (is_spent_by_boot(option) || after(option, "-Djdk.module.path=") || after(option, "-Djdk.module.main="))
      options_apply(options, option);
}

void options_load(bool has_image) {
  apply_variable("JAVA_TOOL_OPTIONS");
  EACH_BUILT_IN (option, archive_program().options)
    if (!is_spent_by_boot(option)) options_apply(&vm_options, option);
  apply_variable("JAOTC_OPTIONS");
  EACH_BUILT_IN (option, archive_program().options) {
    if (!is_spent_by_boot(option)) continue;
    if (has_image && !vm_options.interpret_all)
      VECTOR_PUSH(&vm_options.arguments, option);
    else
      options_apply(&vm_options, option);
  }
  if (vm_options.enable_preview) classfile_preview_enabled = true;
  const char *conflict = options_conflict(&vm_options);
  if (conflict) refuse("JVM options", conflict);
}
