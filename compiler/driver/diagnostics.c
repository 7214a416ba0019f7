// The compiler's messages to its user.
#include "compiler/driver/build_options.h"
#include "compiler/driver/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void report(const char *style, const char *severity, const char *format, va_list arguments) {
  flockfile(stderr);
  progress_clear();
  fprintf(stderr, "jaotc-c: %s ", styled(STDERR_FILENO, style, severity));
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  funlockfile(stderr);
}

void build_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report("1;31", "error:", format, arguments);
  va_end(arguments);
  exit(1);
}

void build_warning(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report("1;33", "warning:", format, arguments);
  va_end(arguments);
}
