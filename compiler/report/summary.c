// The few lines that end a build.
#include "compiler/driver/files.h"
#include "compiler/driver/progress.h"
#include "compiler/image/address_map.h"
#include "compiler/ir/vm_queries.h"
#include "compiler/llvm/machine_code.h"
#include "compiler/report/report.h"
#include "runtime/class/loader.h"
#include "runtime/class/names.h"

#include <stdio.h>
#include <unistd.h>

const char *report_source_name(const Class *class) {
  while (class->flags & CLASS_GENERATED) class = class->host;
  if (class->origin == ARCHIVE_NONE) return "java.base";
  return archive_module(class->origin) ?: strrchr(archive_code_source(class->origin), '/') + 1;
}

const char *report_method_name(const Method *method) {
  static Arena arena;
  return strchr(method_describe(&arena, method), ' ') + 1;
}

size_t report_code_size(const Unit *unit) { return unit->code.data ? ((const MachineCode *)unit->code.data)->size : 0; }

typedef enum { UNREACHED, BY_REQUEST, RUNS_ONCE, UNLINKED, UNSUITED, COMPILED } Fate;

static const char *const reasons[COMPILED] = {
    [UNREACHED] = "no call was found, or every call is inlined",
    [BY_REQUEST] = "--interpret names them",
    [RUNS_ONCE] = "long initialisers, which run once",
    [UNLINKED] = "their classes do not link",
    [UNSUITED] = "they catch a missing class, or have subroutines or a huge frame",
};

static Fate fate_of(const FinishedBuild *build, const Unit *unit) {
  if (unit->code.data) return COMPILED;
  if (method_matches(&build->options->interpret, unit->method)) return BY_REQUEST;
  if (unit->method->owner->state == CLASS_LOADED) return UNLINKED;
  return strcmp(unit->method->name, "<clinit>") == 0 ? RUNS_ONCE : UNSUITED;
}

// Counts the application's methods that have bytecode.
static void count_fates(const FinishedBuild *build, uint32_t counts[COMPILED + 1]) {
  AddressMap fates = {0};
  VECTOR_EACH (unit, &build->units) address_map_put(&fates, (*unit)->method, fate_of(build, *unit));
  VECTOR_EACH (name, &build->inputs->application_classes) {
    Class *class = class_find_loaded(loader_builtin(LOADER_APP), *name);
    const ClassMembers *members = class ? class_members(class) : NULL;
    for (uint32_t i = 0; members && i < members->method_count; i++)
      if (members->methods[i].code) counts[address_map_get(&fates, &members->methods[i])]++;
  }
  address_map_free(&fates);
}

static void print_methods(const FinishedBuild *build) {
  if (!build->units.count) {
    puts("  Every method is interpreted, as asked.");
    return;
  }
  uint32_t counts[COMPILED + 1] = {0}, total = 0, library = 0;
  count_fates(build, counts);
  for (Fate fate = 0; fate <= COMPILED; fate++) total += counts[fate];
  VECTOR_EACH (unit, &build->units) library += (*unit)->code.data && class_is_library((*unit)->method->owner);
  printf("  Compiled %u of the program's %u methods, and %u of the JDK's.\n", counts[COMPILED], total, library);
  for (Fate fate = 0; fate < COMPILED; fate++)
    if (counts[fate]) printf("  Interpreted if called: %u (%s).\n", counts[fate], reasons[fate]);
}

static double megabytes(size_t size) { return (double)size / 1e6; }

void report_summary(const FinishedBuild *build) {
  size_t code = 0;
  VECTOR_EACH (unit, &build->units) code += report_code_size(*unit);
  printf("%s %s (%.1f MB) in %.1f s\n", styled(STDOUT_FILENO, "1;32", "Built"),
         styled(STDOUT_FILENO, "1", build->options->output), megabytes(build->file_size), progress_seconds());
  printf("  %.1f MB machine code, %.1f MB classes and resources, %.1f MB heap, %.1f MB other\n", megabytes(code),
         megabytes(build->archive.size), megabytes(build->image_size),
         megabytes(build->file_size - code - build->archive.size - build->image_size));
  print_methods(build);
  fflush(stdout);
}
