// Finds the files that are installed with the compiler.
#include "compiler/driver/installation.h"

#include "compiler/driver/build_options.h"
#include "compiler/driver/files.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

const char *installation_path(const char *name) {
  char *executable = realpath("/proc/self/exe", NULL);
  if (!executable) build_error("cannot find the compiler's own executable: %s", strerror(errno));
  const char *path = lasting_format("%s/lib/jaotc-c/%s", dirname(dirname(executable)), name);
  free(executable);
  return path;
}
