// Host names: the system's resolver, behind InetAddress.
#include <netdb.h>
#include <unistd.h>

#include "runtime/heap/heap.h"
#include "stdlib/java/net/sockets.h"
#include "stdlib/posix/name_service.h"
#include "stdlib/posix/text.h"

#define IMPL4 "java/net/Inet4AddressImpl"
#define IMPL6 "java/net/Inet6AddressImpl"
#define UNKNOWN_HOST "java/net/UnknownHostException"

// The bits of InetAddressResolver.LookupPolicy.
enum { WANT_IPV4 = 1, WANT_IPV6 = 2, IPV4_FIRST = 4, IPV6_FIRST = 8 };

static jboolean has_ipv4(void) {
  int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (fd >= 0) close(fd);
  return fd >= 0;
}
static jboolean has_ipv6(void) { return ipv6_available(); }

static Object *local_host_name(Object *) {
  char name[NI_MAXHOST] = "";
  return platform_string(gethostname(name, sizeof name - 1) == 0 ? name : "localhost");
}

static bool is_repeated(const struct addrinfo *first, const struct addrinfo *answer) {
  for (; first != answer; first = first->ai_next)
    if (address_same_host((SocketAddress *)first->ai_addr, (SocketAddress *)answer->ai_addr)) return true;
  return false;
}

// 0 for the answers that the policy puts first, else 1.
static int rank_of(const struct addrinfo *answer, jint policy) {
  return (policy & (answer->ai_family == AF_INET ? IPV6_FIRST : IPV4_FIRST)) != 0;
}

static RefArray *look_up(Object *, Object *host, jint policy) {
  ROOT(host);
  SCOPED_ARENA(arena);
  const char *name = platform_text(&arena, host);
  struct addrinfo hints = {.ai_socktype = SOCK_STREAM}, *answers = NULL;
  if (!(policy & WANT_IPV6)) hints.ai_family = AF_INET;
  if (!(policy & WANT_IPV4)) hints.ai_family = AF_INET6;
  name_service_prepare();
  int error = BLOCKING(getaddrinfo(name, NULL, &hints, &answers));
  if (error) throw_new(UNKNOWN_HOST, "%s: %s", name, gai_strerror(error));
  DEFER(freeaddrinfo, answers);

  jint count = 0;
  for (const struct addrinfo *answer = answers; answer; answer = answer->ai_next)
    count += !is_repeated(answers, answer);
  RefArray *addresses = heap_new_array(CLASS("[" INET_TYPE), count);
  ROOT(addresses);
  jint filled = 0;
  for (int rank = 0; rank <= 1; rank++) {
    for (const struct addrinfo *answer = answers; answer; answer = answer->ai_next) {
      if (rank_of(answer, policy) != rank || is_repeated(answers, answer)) continue;
      Object *address = address_to_java((SocketAddress *)answer->ai_addr, host);
      array_set(addresses, filled++, address);
    }
  }
  return addresses;
}

static RefArray *look_up_ipv4(Object *self, Object *host) { return look_up(self, host, WANT_IPV4); }

static Object *name_of_address(Object *, ByteArray *bytes) {
  SocketAddress address = address_from_bytes(bytes);
  char name[NI_MAXHOST];
  name_service_prepare();
  if (BLOCKING(getnameinfo(&address.any, address_size(&address), name, sizeof name, NULL, 0, NI_NAMEREQD)))
    throw_new(UNKNOWN_HOST, NULL);
  return platform_string(name);
}

NATIVE_NOTHING("java/net/InetAddress", "init");
NATIVE_NOTHING("java/net/Inet4Address", "init");
NATIVE_NOTHING("java/net/Inet6Address", "init");
NATIVE("java/net/InetAddress", "isIPv4Available", "()Z", has_ipv4, NATIVE_LEAF);
NATIVE("java/net/InetAddress", "isIPv6Supported", "()Z", has_ipv6, 0);
NATIVE(IMPL4, "getLocalHostName", "()" STRING_TYPE, local_host_name, 0);
NATIVE(IMPL6, "getLocalHostName", "()" STRING_TYPE, local_host_name, 0);
NATIVE(IMPL4, "lookupAllHostAddr", "(" STRING_TYPE ")[" INET_TYPE, look_up_ipv4, 0);
NATIVE(IMPL6, "lookupAllHostAddr", "(" STRING_TYPE "I)[" INET_TYPE, look_up, 0);
NATIVE(IMPL4, "getHostByAddr", "([B)" STRING_TYPE, name_of_address, 0);
NATIVE(IMPL6, "getHostByAddr", "([B)" STRING_TYPE, name_of_address, 0);
