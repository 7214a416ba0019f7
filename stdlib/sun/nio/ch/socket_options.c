// The standard socket options, and multicast groups. Java passes Linux's own numbers for levels and names.
#include "stdlib/java/net/sockets.h"

#define NET "sun/nio/ch/Net"

static bool is_linger(jint level, jint name) { return level == SOL_SOCKET && name == SO_LINGER; }

static jint read_option(int fd, int level, int name) {
  int value = 0;
  check_call(get_int_option(fd, level, name, &value), SOCKET_EXCEPTION);
  return value;
}

// `as_set` asks for the value in the terms in which it was set: Linux reports twice the size of a buffer.
static jint get_option(Object *descriptor, jboolean as_set, jint level, jint name) {
  int fd = descriptor_get(descriptor);
  if (is_linger(level, name)) {
    struct linger linger;
    check_call(getsockopt(fd, level, name, &linger, &(socklen_t){sizeof linger}), SOCKET_EXCEPTION);
    return linger.l_onoff ? linger.l_linger : -1;
  }
  bool is_doubled = as_set && level == SOL_SOCKET && (name == SO_SNDBUF || name == SO_RCVBUF);
  return read_option(fd, level, name) / (is_doubled ? 2 : 1);
}

static void set_option(Object *descriptor, jboolean adjust, jint level, jint name, jint value, jboolean) {
  enum { SERVICE_TYPE_BITS = 0xFE, MIN_RECEIVE_BUFFER = 1024 };
  int fd = descriptor_get(descriptor);
  if (is_linger(level, name)) {
    struct linger linger = {.l_onoff = value >= 0, .l_linger = value >= 0 ? value : 0};
    check_call(setsockopt(fd, level, name, &linger, sizeof linger), SOCKET_EXCEPTION);
    return;
  }
  if (adjust && level == SOL_IP && name == IP_TOS) value &= SERVICE_TYPE_BITS;
  if (adjust && level == SOL_SOCKET && name == SO_RCVBUF && value < MIN_RECEIVE_BUFFER) value = MIN_RECEIVE_BUFFER;
  check_call(set_int_option(fd, level, name, value), SOCKET_EXCEPTION);
}

NATIVE(NET, "getIntOption0", "(" FD_TYPE "ZII)I", get_option, 0);
NATIVE(NET, "setIntOption0", "(" FD_TYPE "ZIIIZ)V", set_option, 0);

static struct in_addr ipv4(jint address) { return (struct in_addr){htonl((uint32_t)address)}; }

static jint filter_source4(const Object *descriptor, int name, jint group, jint interface, jint source) {
  struct ip_mreq_source request = {ipv4(group), ipv4(interface), ipv4(source)};
  return check_socket(setsockopt(descriptor_get(descriptor), SOL_IP, name, &request, sizeof request));
}

static jint filter_source6(const Object *descriptor, int name, const ByteArray *group, jint index,
                           const ByteArray *source) {
  struct group_source_req request = {.gsr_interface = (uint32_t)index};
  *(struct sockaddr_in6 *)&request.gsr_group = address_from_bytes(group).v6;
  *(struct sockaddr_in6 *)&request.gsr_source = address_from_bytes(source).v6;
  return check_socket(setsockopt(descriptor_get(descriptor), SOL_IPV6, name, &request, sizeof request));
}

static jint join_or_drop4(jboolean join, Object *descriptor, jint group, jint interface, jint source) {
  if (source)
    return filter_source4(descriptor, join ? IP_ADD_SOURCE_MEMBERSHIP : IP_DROP_SOURCE_MEMBERSHIP, group, interface,
                          source);
  struct ip_mreq request = {ipv4(group), ipv4(interface)};
  int name = join ? IP_ADD_MEMBERSHIP : IP_DROP_MEMBERSHIP;
  return check_socket(setsockopt(descriptor_get(descriptor), SOL_IP, name, &request, sizeof request));
}

static jint join_or_drop6(jboolean join, Object *descriptor, ByteArray *group, jint index, ByteArray *source) {
  if (source)
    return filter_source6(descriptor, join ? MCAST_JOIN_SOURCE_GROUP : MCAST_LEAVE_SOURCE_GROUP, group, index, source);
  struct ipv6_mreq request = {address_from_bytes(group).v6.sin6_addr, (unsigned)index};
  int name = join ? IPV6_JOIN_GROUP : IPV6_LEAVE_GROUP;
  return check_socket(setsockopt(descriptor_get(descriptor), SOL_IPV6, name, &request, sizeof request));
}

static jint block4(jboolean block, Object *descriptor, jint group, jint interface, jint source) {
  return filter_source4(descriptor, block ? IP_BLOCK_SOURCE : IP_UNBLOCK_SOURCE, group, interface, source);
}
static jint block6(jboolean block, Object *descriptor, ByteArray *group, jint index, ByteArray *source) {
  return filter_source6(descriptor, block ? MCAST_BLOCK_SOURCE : MCAST_UNBLOCK_SOURCE, group, index, source);
}

static void set_interface4(Object *descriptor, jint address) {
  check_socket(set_int_option(descriptor_get(descriptor), SOL_IP, IP_MULTICAST_IF, (int)ipv4(address).s_addr));
}
static jint get_interface4(Object *descriptor) {
  return (jint)ntohl((uint32_t)read_option(descriptor_get(descriptor), SOL_IP, IP_MULTICAST_IF));
}
static void set_interface6(Object *descriptor, jint index) {
  check_socket(set_int_option(descriptor_get(descriptor), SOL_IPV6, IPV6_MULTICAST_IF, index));
}
static jint get_interface6(Object *descriptor) {
  return read_option(descriptor_get(descriptor), SOL_IPV6, IPV6_MULTICAST_IF);
}

NATIVE(NET, "joinOrDrop4", "(Z" FD_TYPE "III)I", join_or_drop4, 0);
NATIVE(NET, "joinOrDrop6", "(Z" FD_TYPE "[BI[B)I", join_or_drop6, 0);
NATIVE(NET, "blockOrUnblock4", "(Z" FD_TYPE "III)I", block4, 0);
NATIVE(NET, "blockOrUnblock6", "(Z" FD_TYPE "[BI[B)I", block6, 0);
NATIVE(NET, "setInterface4", "(" FD_TYPE "I)V", set_interface4, 0);
NATIVE(NET, "getInterface4", "(" FD_TYPE ")I", get_interface4, 0);
NATIVE(NET, "setInterface6", "(" FD_TYPE "I)V", set_interface6, 0);
NATIVE(NET, "getInterface6", "(" FD_TYPE ")I", get_interface6, 0);
