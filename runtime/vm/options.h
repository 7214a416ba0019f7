// JVM options: those of JAVA_TOOL_OPTIONS, the built-in ones and those of JAOTC_OPTIONS. A later one wins.
#pragma once

#include "runtime/base/base.h"

typedef enum { COLLECTOR_PARALLEL, COLLECTOR_SERIAL, COLLECTOR_EPSILON } CollectorKind;

typedef struct {
  // Sizes are in bytes. 0 leaves the choice to the part that reads it.
  size_t initial_heap, maximum_heap, young_size, thread_stack;
  size_t pretenure_size, maximum_metaspace;
  size_t maximum_memory;                            // -XX:MaxRAM, in place of the machine's or the container's.
  double maximum_share, small_share, initial_share; // Of that, in percent: -XX:{Max,Min,Initial}RAMPercentage.
  uint32_t processors;
  CollectorKind collector;
  uint32_t gc_threads;
  int32_t gc_time_ratio; // Or -1.
  uint32_t survivor_ratio;
  int32_t tenuring_threshold; // Or -1.
  uint32_t collect_every;     // -XX:CollectEvery=N forces a collection at every Nth allocation.
  bool verify_heap;           // -XX:+VerifyHeap checks the heap around each collection.
  bool print_interpreted;     // -XX:+PrintInterpreted reports at exit how much each method was interpreted.
  const char *gc_log;         // What follows the tags of -Xlog: the output, then perhaps a colon and more. Or null.
  bool log_gc, log_gc_details, log_gc_ages, log_classes, enable_preview;
  bool ignore_container, ignore_explicit_gc, exit_on_out_of_memory, crash_on_out_of_memory;
  bool dump_on_out_of_memory;
  const char *heap_dump_path;
  bool interpret_all; // -Xint: a binary boots from its archive, and uses neither its image nor its machine code.
  VECTOR(const char *) properties; // "key=value", in order; a later one wins. Options such as --add-opens become these.
  VECTOR(const char *) assertions; // The -ea, -da, -esa and -dsa options, in order.
  VECTOR(const char *) arguments;  // Every option, as given.
  VECTOR(const char *) ignored;    // Those that have no effect here, but would under HotSpot.
} VmOptions;

extern VmOptions vm_options;

// Applies one option, which must outlive `options`. Returns null, or why it is refused.
const char *options_apply(VmOptions *options, const char *option);
// Whether the option's value is the next word. The caller joins the two with '='.
bool options_takes_next_word(const char *option);
// Null, or why the options cannot hold together.
const char *options_conflict(const VmOptions *options);

// What follows `prefix` in the last of the properties in `vm_options` that starts with it, or null.
const char *options_find_property(const char *prefix);

// Applies those of an archive's options that shape the boot layer, and so the image.
void options_add_boot_layer(VmOptions *options, const char *built_in);

// Fills `vm_options` from the archive and the environment. Ends the process, with a message, on a refused option.
// With an image, it leaves out the built-in options that have done their work there, unless `interpret_all` gets set.
void options_load(bool has_image);
