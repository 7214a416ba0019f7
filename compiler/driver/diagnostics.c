// The compiler's messages to its user.
#include "compiler/driver/build_options.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void report(const char *severity, const char *format, va_list arguments) {
  flockfile(stderr);
  fprintf(stderr, "jaotc-c: %s: ", severity);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  funlockfile(stderr);
}

void build_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report("error", format, arguments);
  va_end(arguments);
  exit(1);
}

void build_warning(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report("warning", format, arguments);
  va_end(arguments);
}
