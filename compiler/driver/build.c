#include "compiler/driver/build.h"

#include "compiler/driver/files.h"
#include "compiler/driver/jar_checks.h"
#include "compiler/driver/link.h"
#include "compiler/driver/link_inputs.h"
#include "compiler/driver/progress.h"
#include "compiler/driver/source_file.h"
#include "compiler/image/base_heap.h"
#include "compiler/image/image_contents.h"
#include "compiler/llvm/target.h"
#include "compiler/reach/program.h"
#include "compiler/report/report.h"
#include "compiler/trim/runtime_parts.h"
#include "compiler/trim/trim.h"
#include "runtime/archive/pack.h"
#include "runtime/class/loader.h"
#include "runtime/vm/boot.h"

#include <sys/stat.h>

// Refuses at build time what the launcher would refuse in every run.
static Class *load_main_class(void) {
  Arena arena = {0};
  Class *class;
  const char *refusal = launch_load_main_class(&arena, &class);
  if (refusal) build_error("%s", refusal);
  return class;
}

// Whatever refers to these is left to resolve them at run time, so they are part of its code's key.
static void withhold(Map *withheld, Inputs *inputs, const TextList *names) {
  VECTOR_EACH (name, names) {
    map_put(withheld, *name, (void *)*name);
    inputs->application = cache_key_add_text(inputs->application, *name);
  }
}

static void write_archive(ObjectFile *file, Bytes archive) {
  ObjectSection *section = object_file_add_section(file, ".archive", SECTION_READ_ONLY, 8, archive);
  object_file_define(file, "jaotc_archive", section, 0, archive.size, true);
  object_file_define(file, "jaotc_archive_end", section, archive.size, 0, true);
}

static Inputs read_inputs(BuildOptions *options) {
  if (options->source) {
    progress_enter(STAGE_SOURCE);
    source_file_compile(options);
  }
  progress_enter(STAGE_INPUTS);
  Inputs inputs = inputs_read(options);
  source_file_clean_up();
  return inputs;
}

static void report(FinishedBuild *finished) {
  const BuildOptions *options = finished->options;
  struct stat status;
  if (stat(options->output, &status) == 0) finished->file_size = status.st_size;
  report_problems(finished);
  VECTOR_EACH (path, &options->reports) report_sizes(finished, *path);
  VECTOR_EACH (pattern, &options->why) report_why(finished, *pattern);
  if (!options->quiet) report_summary(finished);
}

void build(BuildOptions *options) {
  progress_start(options);
  target_choose(options);
  if (options->debug_info && build_target != &X86_64_TARGET) build_error("-g is for x86-64 only");
  if (!options->no_link) link_check_target(options);
  if (!options->no_link && options->trim) runtime_parts_read(link_runtime_path());
  Inputs inputs = read_inputs(options);
  link_check_output(options);
  archive_open(inputs.archive);
  TextList refused = jar_checks_run(&inputs.guarded_classes);
  pack_keep_all_blocks();
  if (options->print_after.count && !options->print.count)
    VECTOR_PUSH(&options->print, lasting_format("%s.*", archive_program().main_class));

  progress_enter(STAGE_BASE_HEAP);
  base_heap_build(__builtin_frame_address(0));
  // Now, before any other Java code can leave its traces in the base heap.
  ImageWriter *image = image_writer_new();
  if (options->trim) image = image_writer_subset(image);

  progress_enter(STAGE_COMPILE);
  image_add_class(image, load_main_class());
  static Map withheld;
  withhold(&withheld, &inputs, &refused);
  withhold(&withheld, &inputs, &inputs.redefined_classes);
  classes_load_ahead(&withheld);
  if (refused.count) image_check_class_path(image);
  Program *program = program_compile(options, &inputs, image);

  progress_enter(options->no_link ? STAGE_DONE : STAGE_IMAGE);
  if (options->no_link) return;
  Needs *needs = options->trim ? trim_find_needs(options, &inputs, image, program) : NULL;
  image_lay_out(image);
  ObjectFile *file = object_file_new();
  image_write(image, file, program_write(program, file));
  Bytes archive = trim_archive(options, &inputs, image, needs);
  write_archive(file, archive);

  progress_enter(STAGE_LINK);
  link_binary(options, file);
  progress_enter(STAGE_DONE);
  report(&(FinishedBuild){options, &inputs, program_units(program), archive, image->size, 0});
}
