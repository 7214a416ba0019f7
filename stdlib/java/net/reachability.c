// InetAddress.isReachable: an ICMP echo where the process may send one, else a connection to the echo port.
#include <netinet/icmp6.h>
#include <netinet/ip_icmp.h>
#include <poll.h>
#include <time.h>
#include <unistd.h>

#include "stdlib/java/net/sockets.h"

enum { ECHO_PORT = 7, RESEND_MILLISECONDS = 1000 };

// The header of an echo request or reply, which both protocols lay out alike.
typedef struct {
  uint8_t type, code;
  uint16_t checksum, identifier, sequence;
} Echo;

static jlong milliseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (now.tv_sec * 1000) + (now.tv_nsec / 1000000);
}

static bool wait_until(int fd, short events, jlong deadline) {
  for (;;) {
    jlong left = deadline - milliseconds_now();
    int ready = BLOCKING(poll(&(struct pollfd){.fd = fd, .events = events}, 1, left > 0 ? (int)left : 0));
    if (ready >= 0 || errno != EINTR) return ready > 0;
  }
}

static bool means_unreachable(int error) {
  return error == ENETUNREACH || error == EAFNOSUPPORT || error == EADDRNOTAVAIL || error == EINVAL ||
         error == EHOSTUNREACH || error == ETIMEDOUT;
}

// The kernel computes the checksum for IPv6.
static Echo echo_request(bool is_v6, uint16_t identifier) {
  if (is_v6) return (Echo){.type = ICMP6_ECHO_REQUEST, .identifier = identifier};
  uint32_t sum = (uint32_t)htons(ICMP_ECHO << 8) + identifier;
  return (Echo){.type = ICMP_ECHO, .checksum = (uint16_t)~(sum + (sum >> 16)), .identifier = identifier};
}

static bool receive_reply(int fd, const SocketAddress *target, uint16_t identifier) {
  uint8_t packet[128] = {0};
  SocketAddress sender = {0};
  if (recvfrom(fd, packet, sizeof packet, 0, &sender.any, &(socklen_t){sizeof sender}) < 0) return false;
  bool is_v6 = target->any.sa_family == AF_INET6;
  size_t ip_header_size = is_v6 ? 0 : (packet[0] & 15) * 4;
  Echo reply;
  memcpy(&reply, packet + ip_header_size, sizeof reply);
  return reply.type == (is_v6 ? ICMP6_ECHO_REPLY : ICMP_ECHOREPLY) && reply.identifier == identifier &&
         address_same_host(&sender, target);
}

static bool answers_echo(int fd, const SocketAddress *target, jlong deadline) {
  Echo request = echo_request(target->any.sa_family == AF_INET6, (uint16_t)gettid());
  do {
    if (sendto(fd, &request, sizeof request, 0, &target->any, address_size(target)) < 0) {
      if (means_unreachable(errno)) return false;
      throw_errno(SOCKET_EXCEPTION);
    }
    jlong resend = milliseconds_now() + RESEND_MILLISECONDS;
    while (wait_until(fd, POLLIN, resend < deadline ? resend : deadline)) {
      if (receive_reply(fd, target, request.identifier)) return true;
      if (milliseconds_now() > resend) break;
    }
  } while (milliseconds_now() < deadline);
  return false;
}

// A refusal also shows that the host is there.
static bool answers_connection(int fd, SocketAddress target, jlong deadline) {
  target.v4.sin_port = htons(ECHO_PORT);
  int error = connect(fd, &target.any, address_size(&target)) < 0 ? errno : 0;
  if (error == EINPROGRESS) {
    if (!wait_until(fd, POLLOUT, deadline) || get_int_option(fd, SOL_SOCKET, SO_ERROR, &error) < 0) return false;
  } else if (error && error != ECONNREFUSED && !means_unreachable(error)) {
    throw_new("java/net/ConnectException", "%s", strerror(error));
  }
  return !error || error == ECONNREFUSED;
}

static void close_socket(const int *fd) { close(*fd); }

static SocketAddress scoped_address(const ByteArray *bytes, jint scope) {
  SocketAddress address = address_from_bytes(bytes);
  if (address.any.sa_family == AF_INET6 && scope > 0) address.v6.sin6_scope_id = (uint32_t)scope;
  return address;
}

static jboolean is_reachable(Object *, ByteArray *host, jint scope, jint timeout, ByteArray *source, jint hops,
                             jint source_scope) {
  SocketAddress target = scoped_address(host, scope);
  int family = target.any.sa_family, flags = SOCK_NONBLOCK | SOCK_CLOEXEC;
  bool is_v6 = family == AF_INET6;
  int fd = socket(family, SOCK_RAW | flags, is_v6 ? IPPROTO_ICMPV6 : IPPROTO_ICMP);
  bool is_raw = fd >= 0;
  if (!is_raw) fd = check_socket(socket(family, SOCK_STREAM | flags, 0));
  DEFER(close_socket, &fd);
  if (hops > 0) check_socket(set_int_option(fd, is_v6 ? SOL_IPV6 : SOL_IP, is_v6 ? IPV6_UNICAST_HOPS : IP_TTL, hops));
  if (source) {
    SocketAddress local = scoped_address(source, source_scope);
    check_socket(bind(fd, &local.any, address_size(&local)));
  }
  jlong deadline = milliseconds_now() + timeout;
  return is_raw ? answers_echo(fd, &target, deadline) : answers_connection(fd, target, deadline);
}

static jboolean is_reachable_ipv4(Object *self, ByteArray *host, jint timeout, ByteArray *source, jint hops) {
  return is_reachable(self, host, 0, timeout, source, hops, 0);
}

NATIVE("java/net/Inet4AddressImpl", "isReachable0", "([BI[BI)Z", is_reachable_ipv4, 0);
NATIVE("java/net/Inet6AddressImpl", "isReachable0", "([BII[BII)Z", is_reachable, 0);
