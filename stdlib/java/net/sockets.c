// Converts socket addresses and errors.
#include "stdlib/java/net/sockets.h"

#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "stdlib/posix/text.h"
#include "stdlib/posix/vfs.h"

#define HOLDER "java/net/InetAddress$InetAddressHolder"
#define HOLDER6 "java/net/Inet6Address$Inet6AddressHolder"

static bool has_ipv6_address(void) {
  char start[2];
  return vfs_read_text("/proc/net/if_inet6", start, sizeof start) > 0;
}

bool ipv6_available(void) {
  static _Atomic enum { UNKNOWN, ABSENT, PRESENT } state;
  if (state == UNKNOWN) {
    Object *property = string_new("java.net.preferIPv4Stack");
    bool refused = call_java(METHOD("java/lang/Boolean", "getBoolean", "(" STRING_TYPE ")Z"), property).i;
    state = !refused && has_ipv6_address() ? PRESENT : ABSENT;
  }
  return state == PRESENT;
}

SocketAddress address_from_bytes(const ByteArray *bytes) {
  SocketAddress address = {.local = {}};
  bool is_v6 = bytes->length == sizeof(struct in6_addr);
  address.any.sa_family = is_v6 ? AF_INET6 : AF_INET;
  memcpy(is_v6 ? (void *)&address.v6.sin6_addr : (void *)&address.v4.sin_addr, bytes->elements, (size_t)bytes->length);
  return address;
}

SocketAddress address_from_java(const Object *inet_address, int port, bool as_v6) {
  SocketAddress address = {.local = {}};
  if (object_class(inet_address) == CLASS("java/net/Inet6Address")) {
    const Object *holder = get_ref(inet_address, FIELD("java/net/Inet6Address", "holder6"));
    address = address_from_bytes(get_ref(holder, FIELD(HOLDER6, "ipaddress")));
    address.v6.sin6_scope_id = FIELD_AT(uint32_t, holder, FIELD(HOLDER6, "scope_id"));
  } else {
    const Object *holder = get_ref(inet_address, FIELD("java/net/InetAddress", "holder"));
    in_addr_t host = htonl(FIELD_AT(uint32_t, holder, FIELD(HOLDER, "address")));
    address.any.sa_family = as_v6 ? AF_INET6 : AF_INET;
    if (!as_v6) address.v4.sin_addr.s_addr = host;
    // The wildcard stays "::", which listens on both protocols.
    if (as_v6 && host != INADDR_ANY) address.v6.sin6_addr = (struct in6_addr){.s6_addr32 = {0, 0, htonl(0xFFFF), host}};
  }
  address.v4.sin_port = htons((uint16_t)port);
  return address;
}

static Object *new_inet4(Object *host, in_addr_t address) {
  return new_object(METHOD("java/net/Inet4Address", "<init>", "(" STRING_TYPE "I)V"), host, (jint)ntohl(address));
}

Object *address_to_java(const SocketAddress *address, Object *host) {
  if (address->any.sa_family == AF_INET) return new_inet4(host, address->v4.sin_addr.s_addr);
  if (IN6_IS_ADDR_V4MAPPED(&address->v6.sin6_addr)) return new_inet4(host, address->v6.sin6_addr.s6_addr32[3]);
  ROOT(host);
  ByteArray *bytes = byte_array_new(&address->v6.sin6_addr, sizeof address->v6.sin6_addr);
  jint scope = address->v6.sin6_scope_id ? (jint)address->v6.sin6_scope_id : -1;
  return new_object(METHOD("java/net/Inet6Address", "<init>", "(" STRING_TYPE "[BI)V"), host, bytes, scope);
}

ByteArray *address_path(const SocketAddress *address) {
  return byte_array_new(address->local.sun_path, strnlen(address->local.sun_path, sizeof address->local.sun_path));
}

bool address_same_host(const SocketAddress *a, const SocketAddress *b) {
  if (a->any.sa_family != b->any.sa_family) return false;
  if (a->any.sa_family == AF_INET) return a->v4.sin_addr.s_addr == b->v4.sin_addr.s_addr;
  return IN6_ARE_ADDR_EQUAL(&a->v6.sin6_addr, &b->v6.sin6_addr);
}

static const char *exception_for(int error) {
  switch (error) {
  case EPROTO: return "java/net/ProtocolException";
  case ECONNREFUSED:
  case ETIMEDOUT:
  case ENOTCONN: return "java/net/ConnectException";
  case EHOSTUNREACH: return "java/net/NoRouteToHostException";
  case EADDRINUSE:
  case EADDRNOTAVAIL:
  case EACCES: return "java/net/BindException";
  default: return SOCKET_EXCEPTION;
  }
}

void throw_socket_error(int error) { throw_new(exception_for(error), "%s", strerror(error)); }
