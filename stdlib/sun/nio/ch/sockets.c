// Making, connecting and inspecting sockets, for the Internet (Net) and the Unix domain (UnixDomainSockets).
#include "stdlib/java/net/sockets.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "runtime/interp/call.h"
#include "stdlib/sun/nio/ch/status.h"

#define NET "sun/nio/ch/Net"
#define UNIX "sun/nio/ch/UnixDomainSockets"

static jboolean has_ipv6(void) { return ipv6_available(); }

NATIVE_NOTHING(NET, "initIDs");
NATIVE(NET, "isIPv6Available0", "()Z", has_ipv6, 0);
NATIVE_CONSTANT(NET, "isExclusiveBindAvailable", "I", -1);
// How Linux's sockets behave.
NATIVE_CONSTANT(NET, "isReusePortAvailable0", "Z", true);
NATIVE_CONSTANT(NET, "shouldShutdownWriteBeforeClose0", "Z", false);
NATIVE_CONSTANT(NET, "shouldSetBothIPv4AndIPv6Options0", "Z", true);
NATIVE_CONSTANT(NET, "canIPv6SocketJoinIPv4Group0", "Z", true);
NATIVE_CONSTANT(NET, "canJoin6WithIPv4Group0", "Z", false);
NATIVE_CONSTANT(NET, "canUseIPv6OptionsWithIPv4LocalAddress0", "Z", true);
NATIVE_CONSTANT(UNIX, "init", "Z", true);

// Java's datagram sockets hear only the groups that they joined, and their multicasts stay on the link.
static int set_datagram_defaults(int fd, bool is_v6) {
  if (set_int_option(fd, SOL_IP, IP_MULTICAST_ALL, 0) < 0 && errno != ENOPROTOOPT) return -1;
  if (!is_v6) return 0;
  if (set_int_option(fd, SOL_IPV6, IPV6_MULTICAST_ALL, 0) < 0 && errno != ENOPROTOOPT) return -1;
  return set_int_option(fd, SOL_IPV6, IPV6_MULTICAST_HOPS, 1);
}

static jint new_socket(jboolean prefer_v6, jboolean is_stream, jboolean reuse, jboolean) {
  bool is_v6 = prefer_v6 && ipv6_available();
  int fd = check_socket(socket(is_v6 ? AF_INET6 : AF_INET, (is_stream ? SOCK_STREAM : SOCK_DGRAM) | SOCK_CLOEXEC, 0));
  if ((is_v6 && set_int_option(fd, SOL_IPV6, IPV6_V6ONLY, 0) < 0) ||
      (reuse && set_int_option(fd, SOL_SOCKET, SO_REUSEADDR, 1) < 0) ||
      (!is_stream && set_datagram_defaults(fd, is_v6) < 0)) {
    close(fd);
    throw_errno(SOCKET_EXCEPTION);
  }
  return fd;
}

static SocketAddress endpoint(const Object *host, jint port, bool as_v6) {
  SocketAddress address = address_from_java(host, port, as_v6);
  if (!as_v6 && address.any.sa_family == AF_INET6) throw_new(SOCKET_EXCEPTION, "Protocol family unavailable");
  return address;
}

static void bind_inet(Object *descriptor, jboolean as_v6, jboolean, Object *host, jint port) {
  SocketAddress address = endpoint(host, port, as_v6);
  check_socket(bind(descriptor_get(descriptor), &address.any, address_size(&address)));
}

static void start_listening(Object *descriptor, jint backlog) {
  check_socket(listen(descriptor_get(descriptor), backlog));
}

static jint connect_to(int fd, const SocketAddress *address, socklen_t size) {
  if (BLOCKING(connect(fd, &address->any, size)) == 0) return 1;
  if (errno == EINPROGRESS) return IO_UNAVAILABLE;
  if (errno == EINTR) return IO_INTERRUPTED;
  throw_socket_error(errno);
}

static jint connect_inet(jboolean as_v6, Object *descriptor, Object *host, jint port) {
  SocketAddress address = endpoint(host, port, as_v6);
  return connect_to(descriptor_get(descriptor), &address, address_size(&address));
}

static Object *describe_peer(const SocketAddress *peer) {
  if (peer->any.sa_family == AF_UNIX) return (Object *)address_path(peer);
  Object *host = address_to_java(peer, NULL);
  return new_object(METHOD("java/net/InetSocketAddress", "<init>", "(" INET_TYPE "I)V"), host, address_port(peer));
}

static jint accept_peer(Object *listener, Object *accepted, RefArray *peers) {
  ROOT(accepted);
  ROOT(peers);
  int fd = descriptor_get(listener), connection = -1;
  SocketAddress peer = {.local = {}};
  do connection = BLOCKING(accept4(fd, &peer.any, &(socklen_t){sizeof peer}, SOCK_CLOEXEC));
  while (connection < 0 && errno == ECONNABORTED);
  if (connection < 0) return (jint)io_status(connection, IO_EXCEPTION);
  descriptor_set(accepted, connection);
  Object *description = describe_peer(&peer);
  array_set(peers, 0, description);
  return 1;
}

// Java's constants for `how` are Linux's.
static void shut_down(Object *descriptor, jint how) {
  if (shutdown(descriptor_get(descriptor), how) < 0 && errno != ENOTCONN) throw_socket_error(errno);
}

NATIVE(NET, "socket0", "(ZZZZ)I", new_socket, 0);
NATIVE(NET, "bind0", "(" FD_TYPE "ZZ" INET_TYPE "I)V", bind_inet, 0);
NATIVE(NET, "listen", "(" FD_TYPE "I)V", start_listening, 0);
NATIVE(NET, "connect0", "(Z" FD_TYPE INET_TYPE "I)I", connect_inet, 0);
NATIVE(NET, "accept", "(" FD_TYPE FD_TYPE "[Ljava/net/InetSocketAddress;)I", accept_peer, 0);
NATIVE(NET, "shutdown", "(" FD_TYPE "I)V", shut_down, 0);

static SocketAddress *own_address(const Object *descriptor, SocketAddress *address) {
  check_socket(getsockname(descriptor_get(descriptor), &address->any, &(socklen_t){sizeof *address}));
  return address;
}
static SocketAddress *peer_address(const Object *descriptor, SocketAddress *address) {
  check_socket(getpeername(descriptor_get(descriptor), &address->any, &(socklen_t){sizeof *address}));
  return address;
}

#define BLANK (&(SocketAddress){.local = {}})

static jint local_port(Object *descriptor) { return address_port(own_address(descriptor, BLANK)); }
static jint remote_port(Object *descriptor) { return address_port(peer_address(descriptor, BLANK)); }
static Object *local_host(Object *descriptor) { return address_to_java(own_address(descriptor, BLANK), NULL); }
static Object *remote_host(Object *descriptor) { return address_to_java(peer_address(descriptor, BLANK), NULL); }
static ByteArray *local_path(Object *descriptor) { return address_path(own_address(descriptor, BLANK)); }

static jint bytes_waiting(Object *descriptor) {
  int count = 0;
  check_socket(ioctl(descriptor_get(descriptor), FIONREAD, &count));
  return count;
}

NATIVE(NET, "localPort", "(" FD_TYPE ")I", local_port, 0);
NATIVE(NET, "remotePort", "(" FD_TYPE ")I", remote_port, 0);
NATIVE(NET, "localInetAddress", "(" FD_TYPE ")" INET_TYPE, local_host, 0);
NATIVE(NET, "remoteInetAddress", "(" FD_TYPE ")" INET_TYPE, remote_host, 0);
NATIVE(NET, "available", "(" FD_TYPE ")I", bytes_waiting, 0);

static SocketAddress unix_endpoint(const ByteArray *path) {
  SocketAddress address = {.local = {.sun_family = AF_UNIX}};
  if ((size_t)path->length + 1 >= sizeof address.local.sun_path)
    throw_new(SOCKET_EXCEPTION, "Unix domain path too long");
  memcpy(address.local.sun_path, path->elements, (size_t)path->length);
  return address;
}

static jint new_unix_socket(void) { return check_socket(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)); }

static void bind_unix(Object *descriptor, ByteArray *path) {
  SocketAddress address = unix_endpoint(path);
  int fd = descriptor_get(descriptor);
  check_socket(BLOCKING(bind(fd, &address.any, sizeof address.local)));
}

static jint connect_unix(Object *descriptor, ByteArray *path) {
  SocketAddress address = unix_endpoint(path);
  return connect_to(descriptor_get(descriptor), &address, sizeof address.local);
}

NATIVE(UNIX, "socket0", "()I", new_unix_socket, 0);
NATIVE(UNIX, "bind0", "(" FD_TYPE "[B)V", bind_unix, 0);
NATIVE(UNIX, "connect0", "(" FD_TYPE "[B)I", connect_unix, 0);
NATIVE(UNIX, "accept0", "(" FD_TYPE FD_TYPE "[Ljava/lang/Object;)I", accept_peer, 0);
NATIVE(UNIX, "localAddress0", "(" FD_TYPE ")[B", local_path, 0);
