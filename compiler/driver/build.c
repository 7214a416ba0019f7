#include "compiler/driver/build.h"

#include "compiler/driver/jar_checks.h"
#include "compiler/driver/link.h"
#include "compiler/image/base_heap.h"
#include "compiler/llvm/target.h"
#include "compiler/reach/program.h"
#include "compiler/trim/trim.h"
#include "runtime/archive/pack.h"
#include "runtime/base/clock.h"
#include "runtime/class/loader.h"
#include "runtime/vm/boot.h"

#include <stdio.h>

typedef struct {
  bool verbose;
  jlong stage_start;
} Stopwatch;

static void stage_done(Stopwatch *stopwatch, const char *stage) {
  jlong now = monotonic_nanos();
  if (stopwatch->verbose) fprintf(stderr, "jaotc-c: %-10s %7.3f s\n", stage, (now - stopwatch->stage_start) * 1e-9);
  stopwatch->stage_start = now;
}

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

void build(const BuildOptions *options) {
  Stopwatch stopwatch = {options->verbose, monotonic_nanos()};
  target_choose(options);
  if (!options->no_link) link_check_target(options);
  Inputs inputs = inputs_read(options);
  link_check_output(options);
  archive_open(inputs.archive);
  TextList refused = jar_checks_run(&inputs.guarded_classes);
  pack_keep_all_blocks();
  stage_done(&stopwatch, "inputs");

  base_heap_build(__builtin_frame_address(0));
  // Now, before any other Java code can leave its traces in the base heap.
  ImageWriter *image = image_writer_new();
  stage_done(&stopwatch, "base heap");

  image_add_class(image, load_main_class());
  static Map withheld;
  withhold(&withheld, &inputs, &refused);
  withhold(&withheld, &inputs, &inputs.redefined_classes);
  classes_load_ahead(&withheld);
  if (refused.count) image_check_class_path(image);
  Program *program = program_compile(options, &inputs, image);
  stage_done(&stopwatch, "compile");
  if (options->no_link) return;

  image_lay_out(image);
  ObjectFile *file = object_file_new();
  image_write(image, file, program_write(program, file));
  stage_done(&stopwatch, "image");

  write_archive(file, trim_archive(options, &inputs, image, program));
  stage_done(&stopwatch, "archive");

  link_binary(options, file);
  stage_done(&stopwatch, "link");
}
