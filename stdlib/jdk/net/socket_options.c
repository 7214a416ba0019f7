// The options of jdk.net.ExtendedSocketOptions.
#include <netinet/tcp.h>
#include <unistd.h>

#include "stdlib/java/net/sockets.h"

#define OWNER "jdk/net/LinuxSocketOptions"

static void check_option(int result) {
  if (result < 0 && errno == ENOPROTOOPT)
    throw_new("java/lang/UnsupportedOperationException", "unsupported socket option");
  check_call(result, SOCKET_EXCEPTION);
}

static void set(int fd, int level, int name, int value) { check_option(set_int_option(fd, level, name, value)); }

static jint get(int fd, int level, int name) {
  int value = 0;
  check_option(get_int_option(fd, level, name, &value));
  return value;
}

static void set_probes(jint fd, jint count) { set(fd, SOL_TCP, TCP_KEEPCNT, count); }
static jint get_probes(jint fd) { return get(fd, SOL_TCP, TCP_KEEPCNT); }
static void set_idle_time(jint fd, jint seconds) { set(fd, SOL_TCP, TCP_KEEPIDLE, seconds); }
static jint get_idle_time(jint fd) { return get(fd, SOL_TCP, TCP_KEEPIDLE); }
static void set_interval(jint fd, jint seconds) { set(fd, SOL_TCP, TCP_KEEPINTVL, seconds); }
static jint get_interval(jint fd) { return get(fd, SOL_TCP, TCP_KEEPINTVL); }
static void set_quick_ack(jint fd, jboolean on) { set(fd, SOL_TCP, TCP_QUICKACK, on); }
static jboolean get_quick_ack(jint fd) { return get(fd, SOL_TCP, TCP_QUICKACK) != 0; }
static jint get_receive_queue(jint fd) { return get(fd, SOL_SOCKET, SO_INCOMING_NAPI_ID); }

// An IPv6 socket also sends IPv4 packets.
static void set_dont_fragment(jint fd, jboolean on, jboolean is_v6) {
  if (is_v6) set(fd, SOL_IPV6, IPV6_MTU_DISCOVER, on ? IPV6_PMTUDISC_DO : IPV6_PMTUDISC_DONT);
  set(fd, SOL_IP, IP_MTU_DISCOVER, on ? IP_PMTUDISC_DO : IP_PMTUDISC_DONT);
}
static jboolean get_dont_fragment(jint fd, jboolean is_v6) {
  return (is_v6 ? get(fd, SOL_IPV6, IPV6_MTU_DISCOVER) : get(fd, SOL_IP, IP_MTU_DISCOVER)) == IP_PMTUDISC_DO;
}

// The user is in the high half, and the group in the low one.
static jlong peer_credentials(jint fd) {
  struct ucred peer;
  check_option(getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}));
  if (peer.uid == (uid_t)-1) throw_new(SOCKET_EXCEPTION, "%s", strerror(ENOTCONN));
  return (jlong)(((uint64_t)peer.uid << 32) | peer.gid);
}

static jboolean has_receive_queues(void) {
  int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), queue = 0;
  if (fd < 0) return false;
  bool supported = get_int_option(fd, SOL_SOCKET, SO_INCOMING_NAPI_ID, &queue) == 0;
  close(fd);
  return supported;
}

NATIVE_CONSTANT(OWNER, "keepAliveOptionsSupported0", "Z", true);
NATIVE_CONSTANT(OWNER, "quickAckSupported0", "Z", true);
NATIVE(OWNER, "incomingNapiIdSupported0", "()Z", has_receive_queues, NATIVE_LEAF);
NATIVE(OWNER, "setTcpKeepAliveProbes0", "(II)V", set_probes, 0);
NATIVE(OWNER, "getTcpKeepAliveProbes0", "(I)I", get_probes, 0);
NATIVE(OWNER, "setTcpKeepAliveTime0", "(II)V", set_idle_time, 0);
NATIVE(OWNER, "getTcpKeepAliveTime0", "(I)I", get_idle_time, 0);
NATIVE(OWNER, "setTcpKeepAliveIntvl0", "(II)V", set_interval, 0);
NATIVE(OWNER, "getTcpKeepAliveIntvl0", "(I)I", get_interval, 0);
NATIVE(OWNER, "setQuickAck0", "(IZ)V", set_quick_ack, 0);
NATIVE(OWNER, "getQuickAck0", "(I)Z", get_quick_ack, 0);
NATIVE(OWNER, "setIpDontFragment0", "(IZZ)V", set_dont_fragment, 0);
NATIVE(OWNER, "getIpDontFragment0", "(IZ)Z", get_dont_fragment, 0);
NATIVE(OWNER, "getIncomingNapiId0", "(I)I", get_receive_queue, 0);
NATIVE(OWNER, "getSoPeerCred0", "(I)J", peer_credentials, 0);
