#include "runtime/base/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fatal(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("jaotc-c: internal error: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  abort();
}

static void *required(void *memory) {
  if (memory) return memory;
  fputs("out of native memory\n", stderr);
  _Exit(1);
}

void *must_allocate(size_t size) { return required(calloc(1, size ? size : 1)); }

void *must_reallocate(void *memory, size_t size) { return required(realloc(memory, size ? size : 1)); }
