// How much of the machine this process may use.
#pragma once

#include "runtime/base/base.h"

size_t machine_physical_memory(void);
// The lowest memory limit of the control groups above this process, or SIZE_MAX. Reads several files.
size_t machine_container_memory(void);
// The processors that it may run on.
unsigned machine_allowed_processors(void);
// Those, or fewer under a control group's quota, which is read once.
unsigned machine_processors(void);

// Whether the executable was linked with --static.
static inline bool binary_is_static(void) {
  extern const char dynamic_section[] __asm__("_DYNAMIC") __attribute__((weak));
  return !dynamic_section;
}
