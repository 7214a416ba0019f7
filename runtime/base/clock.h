// Monotonic time.
#pragma once

#include "runtime/base/base.h"

#include <time.h>

#define NANOS_PER_MILLI 1000000L
#define NANOS_PER_SECOND 1000000000L

static inline jlong monotonic_nanos(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * NANOS_PER_SECOND + now.tv_nsec;
}
