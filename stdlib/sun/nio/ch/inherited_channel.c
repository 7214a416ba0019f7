// System.inheritedChannel: the socket that a service manager may have put in the place of standard input.
#include "stdlib/java/net/sockets.h"
#include "stdlib/posix/text.h"
#include "stdlib/posix/vfs.h"

#define OWNER "sun/nio/ch/InheritedChannel"

enum { UNKNOWN = -1 };

static jint duplicate(jint fd) { return (jint)check_io(vfs_dup(fd)); }
static void duplicate_onto(jint fd, jint target) { check_io(SYSCALL(dup2(fd, target))); }
static void close_fd(jint fd) { check_io(vfs_close(fd)); }

// Java's constants for the access mode are Linux's.
static jint open_path(Object *path, jint mode) {
  SCOPED_ARENA(arena);
  return (jint)check_io(vfs_open(AT_FDCWD, platform_text(&arena, path), mode, 0));
}

static jint socket_type(jint fd) {
  int type = 0;
  if (get_int_option(fd, SOL_SOCKET, SO_TYPE, &type) < 0) return UNKNOWN;
  if (type == SOCK_STREAM) return 1;
  return type == SOCK_DGRAM ? 2 : UNKNOWN;
}

static jint socket_family(jint fd) {
  int family = AF_UNSPEC;
  get_int_option(fd, SOL_SOCKET, SO_DOMAIN, &family);
  switch (family) {
  case AF_INET: return 1;
  case AF_INET6: return 2;
  case AF_UNIX: return 3;
  default: return UNKNOWN;
  }
}

// The family is AF_UNSPEC if there is no peer.
static SocketAddress peer_of(int fd) {
  SocketAddress peer = {.local = {}};
  getpeername(fd, &peer.any, &(socklen_t){sizeof peer});
  return peer;
}

static bool is_inet(const SocketAddress *peer) {
  return peer->any.sa_family == AF_INET || peer->any.sa_family == AF_INET6;
}

static jboolean is_connected(jint fd) { return peer_of(fd).any.sa_family != AF_UNSPEC; }

static Object *peer_host(jint fd) {
  SocketAddress peer = peer_of(fd);
  return is_inet(&peer) ? address_to_java(&peer, NULL) : NULL;
}

static jint peer_port(jint fd) {
  SocketAddress peer = peer_of(fd);
  return is_inet(&peer) ? address_port(&peer) : UNKNOWN;
}

static ByteArray *peer_path(jint fd) {
  SocketAddress peer = peer_of(fd);
  return peer.any.sa_family == AF_UNIX ? address_path(&peer) : NULL;
}

NATIVE_NOTHING(OWNER, "initIDs");
NATIVE(OWNER, "dup", "(I)I", duplicate, 0);
NATIVE(OWNER, "dup2", "(II)V", duplicate_onto, 0);
NATIVE(OWNER, "open0", "(" STRING_TYPE "I)I", open_path, 0);
NATIVE(OWNER, "close0", "(I)V", close_fd, 0);
NATIVE(OWNER, "soType0", "(I)I", socket_type, NATIVE_LEAF);
NATIVE(OWNER, "addressFamily", "(I)I", socket_family, NATIVE_LEAF);
NATIVE(OWNER, "isConnected", "(I)Z", is_connected, NATIVE_LEAF);
NATIVE(OWNER, "inetPeerAddress0", "(I)" INET_TYPE, peer_host, 0);
NATIVE(OWNER, "peerPort0", "(I)I", peer_port, NATIVE_LEAF);
NATIVE(OWNER, "unixPeerAddress0", "(I)[B", peer_path, 0);
