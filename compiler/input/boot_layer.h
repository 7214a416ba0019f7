// Finds out which modules a program's boot layer will have, by letting the library resolve them.
// The archive's index depends on the answer, and a process has one VM, so a child process boots one for this.
#pragma once

#include "compiler/driver/build_options.h"

typedef struct {
  const char *main_class; // With dots. Null if there is no main module.
  TextList locations;     // The virtual paths of the modules that come from the module path.
} BootLayer;

// `make_archive` runs in the child. Ends the build, with the library's reason, if there can be no such layer.
BootLayer boot_layer_resolve(Bytes (*make_archive)(void *context), void *context);
