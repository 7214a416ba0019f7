// What the natives of sockets share: addresses in their C and Java forms, and the exception for each error.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "stdlib/posix/calls.h"

#define SOCKET_EXCEPTION "java/net/SocketException"
#define INET_TYPE "Ljava/net/InetAddress;"

typedef union {
  struct sockaddr any;
  struct sockaddr_in v4;
  struct sockaddr_in6 v6;
  struct sockaddr_un local;
} SocketAddress;

// Whether the machine has IPv6, and java.net.preferIPv4Stack allows it. May collect.
bool ipv6_available(void);

// With `as_v6`, an IPv4 address becomes one that an IPv6 socket takes. Never collects.
SocketAddress address_from_java(const Object *inet_address, int port, bool as_v6);
// From the 4 or 16 bytes of an address, with port 0.
SocketAddress address_from_bytes(const ByteArray *bytes);
// An IPv4-mapped address gives an Inet4Address. `host` may be null.
Object *address_to_java(const SocketAddress *address, Object *host);
// The path of a Unix domain address that the kernel wrote over zeroes.
ByteArray *address_path(const SocketAddress *address);

// These two are for IPv4 and IPv6.
static inline int address_port(const SocketAddress *address) { return ntohs(address->v4.sin_port); }
static inline socklen_t address_size(const SocketAddress *address) {
  return address->any.sa_family == AF_INET6 ? sizeof address->v6 : sizeof address->v4;
}
bool address_same_host(const SocketAddress *a, const SocketAddress *b);

// Throws ConnectException, BindException or another SocketException, as suits the error.
_Noreturn void throw_socket_error(int error);

static inline jint check_socket(jlong result) {
  if (UNLIKELY(result < 0)) throw_socket_error(errno);
  return (jint)result;
}

static inline int set_int_option(int fd, int level, int name, int value) {
  return setsockopt(fd, level, name, &value, sizeof value);
}
static inline int get_int_option(int fd, int level, int name, int *value) {
  return getsockopt(fd, level, name, value, &(socklen_t){sizeof *value});
}
