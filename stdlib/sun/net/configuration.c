// The machine's network settings that sun.net asks for.
#include <stdlib.h>

#include "stdlib/posix/text.h"
#include "stdlib/posix/vfs.h"

// -1 tells Java to use its default.
static jint ephemeral_port_bound(bool upper) {
  char text[64], *rest = NULL;
  if (vfs_read_text("/proc/sys/net/ipv4/ip_local_port_range", text, sizeof text) <= 0) return -1;
  long lower = strtol(text, &rest, 10);
  return (jint)(upper ? strtol(rest, NULL, 10) : lower);
}
static jint lowest_port(void) { return ephemeral_port_bound(false); }
static jint highest_port(void) { return ephemeral_port_bound(true); }

static Object *domain_of_host(void) {
  char name[HOST_NAME_MAX + 1] = "";
  const char *dot = gethostname(name, sizeof name - 1) == 0 ? strchr(name, '.') : NULL;
  return dot ? platform_string(dot + 1) : NULL;
}

// Those settings are a desktop's, and reading them takes its shared libraries.
static jboolean has_system_proxies(void) { return false; }

NATIVE("sun/net/PortConfig", "getLower0", "()I", lowest_port, 0);
NATIVE("sun/net/PortConfig", "getUpper0", "()I", highest_port, 0);
NATIVE("sun/net/dns/ResolverConfigurationImpl", "fallbackDomain0", "()" STRING_TYPE, domain_of_host, 0);
NATIVE("sun/net/spi/DefaultProxySelector", "init", "()Z", has_system_proxies, NATIVE_LEAF);
