// Even a static glibc loads the modules that /etc/nsswitch.conf names, and crashes if they belong to another release.
// So a static binary keeps to the sources that are built in.
#include "stdlib/posix/name_service.h"

#include "runtime/base/machine.h"

#include <nss.h>
#include <pthread.h>

static void keep_to_built_in_sources(void) {
  __nss_configure_lookup("hosts", "files dns");
  __nss_configure_lookup("passwd", "files");
  __nss_configure_lookup("group", "files");
}

void name_service_prepare(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (binary_is_static()) pthread_once(&once, keep_to_built_in_sources);
}
