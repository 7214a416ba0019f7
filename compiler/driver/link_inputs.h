// Finds the runtime and the C library of the target.
#pragma once

#include "compiler/driver/build_options.h"

static inline void text_list_append(TextList *list, const char *const *items) {
  for (; *items; items++) VECTOR_PUSH(list, *items);
}
#define APPEND(list, ...) text_list_append(list, (const char *const[]){__VA_ARGS__, NULL})

// The start of the linker's command line: its name, and all its input files around the program's `object`.
// Ends the build if some are missing.
TextList link_inputs(const BuildOptions *options, const char *runtime, const char *object);

// Of the target's runtime.o. Ends the build if the target is not installed.
const char *link_runtime_path(void);
