// Sending and receiving on stream and datagram sockets. Buffers and addresses are in C memory.
#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include "stdlib/java/net/sockets.h"
#include "stdlib/sun/nio/ch/status.h"

#define STREAM "sun/nio/ch/SocketDispatcher"
#define PACKET "sun/nio/ch/DatagramDispatcher"
#define CHANNEL "sun/nio/ch/DatagramChannelImpl"
#define ADDRESS "sun/nio/ch/NativeSocketAddress"

enum { MAX_PACKET_SIZE = 65536 };

static ssize_t receive(const Object *descriptor, jlong buffer, jint size) {
  int fd = descriptor_get(descriptor);
  return BLOCKING(read(fd, as_pointer(buffer), (size_t)size));
}
static ssize_t receive_parts(const Object *descriptor, jlong parts, jint count) {
  int fd = descriptor_get(descriptor);
  return BLOCKING(readv(fd, as_pointer(parts), count));
}
static ssize_t transmit(const Object *descriptor, jlong buffer, jint size) {
  int fd = descriptor_get(descriptor);
  return BLOCKING(write(fd, as_pointer(buffer), (size_t)size));
}
static ssize_t transmit_parts(const Object *descriptor, jlong parts, jint count) {
  int fd = descriptor_get(descriptor);
  return BLOCKING(writev(fd, as_pointer(parts), count));
}

static jlong stream_read_status(ssize_t count) {
  if (count < 0 && errno == ECONNRESET) throw_new("sun/net/ConnectionResetException", "Connection reset");
  return read_status(count, IO_EXCEPTION);
}

static jint stream_read(Object *descriptor, jlong buffer, jint size) {
  return (jint)stream_read_status(receive(descriptor, buffer, size));
}
static jlong stream_read_parts(Object *descriptor, jlong parts, jint count) {
  return stream_read_status(receive_parts(descriptor, parts, count));
}
static jint stream_write(Object *descriptor, jlong buffer, jint size) {
  return (jint)io_status(transmit(descriptor, buffer, size), IO_EXCEPTION);
}
static jlong stream_write_parts(Object *descriptor, jlong parts, jint count) {
  return io_status(transmit_parts(descriptor, parts, count), IO_EXCEPTION);
}

static jint send_urgent(Object *descriptor, jbyte byte) {
  int fd = descriptor_get(descriptor);
  return (jint)io_status(BLOCKING(send(fd, &byte, 1, MSG_OOB)), IO_EXCEPTION);
}

static jboolean discard_urgent(Object *descriptor) {
  char byte = 0;
  return recv(descriptor_get(descriptor), &byte, 1, MSG_OOB | MSG_DONTWAIT) > 0;
}

NATIVE(STREAM, "read0", "(" FD_TYPE "JI)I", stream_read, 0);
NATIVE(STREAM, "readv0", "(" FD_TYPE "JI)J", stream_read_parts, 0);
NATIVE(STREAM, "write0", "(" FD_TYPE "JI)I", stream_write, 0);
NATIVE(STREAM, "writev0", "(" FD_TYPE "JI)J", stream_write_parts, 0);
NATIVE("sun/nio/ch/Net", "sendOOB", "(" FD_TYPE "B)I", send_urgent, 0);
NATIVE("sun/nio/ch/Net", "discardOOB", "(" FD_TYPE ")Z", discard_urgent, NATIVE_LEAF);

static ssize_t unless_refused(ssize_t count) {
  if (count < 0 && errno == ECONNREFUSED) throw_new("java/net/PortUnreachableException", NULL);
  return count;
}

static jint packet_read(Object *descriptor, jlong buffer, jint size) {
  return (jint)read_status(unless_refused(receive(descriptor, buffer, size)), IO_EXCEPTION);
}
static jlong packet_read_parts(Object *descriptor, jlong parts, jint count) {
  return read_status(unless_refused(receive_parts(descriptor, parts, count)), IO_EXCEPTION);
}
static jint packet_write(Object *descriptor, jlong buffer, jint size) {
  return (jint)io_status(unless_refused(transmit(descriptor, buffer, size)), IO_EXCEPTION);
}
static jlong packet_write_parts(Object *descriptor, jlong parts, jint count) {
  return io_status(unless_refused(transmit_parts(descriptor, parts, count)), IO_EXCEPTION);
}
static void replace_socket(Object *source, Object *target) {
  check_io(RESTARTING(dup3(descriptor_get(source), descriptor_get(target), O_CLOEXEC)));
}

NATIVE(PACKET, "read0", "(" FD_TYPE "JI)I", packet_read, 0);
NATIVE(PACKET, "readv0", "(" FD_TYPE "JI)J", packet_read_parts, 0);
NATIVE(PACKET, "write0", "(" FD_TYPE "JI)I", packet_write, 0);
NATIVE(PACKET, "writev0", "(" FD_TYPE "JI)J", packet_write_parts, 0);
NATIVE(PACKET, "dup0", "(" FD_TYPE FD_TYPE ")V", replace_socket, 0);

static jint addressed_status(ssize_t count) {
  if (unless_refused(count) < 0 && errno != EAGAIN && errno != EINTR) throw_socket_error(errno);
  return (jint)io_status(count, SOCKET_EXCEPTION);
}

static size_t packet_size(jint size) { return size < MAX_PACKET_SIZE ? (size_t)size : MAX_PACKET_SIZE; }

static jint receive_from(Object *descriptor, jlong buffer, jint size, jlong sender, jboolean is_connected) {
  int fd = descriptor_get(descriptor);
  for (;;) {
    socklen_t sender_size = sizeof(struct sockaddr_in6);
    ssize_t count = BLOCKING(
        recvfrom(fd, as_pointer(buffer), packet_size(size), 0, (struct sockaddr *)as_pointer(sender), &sender_size));
    // An unconnected socket is not told that an earlier packet was refused.
    if (count >= 0 || errno != ECONNREFUSED || is_connected) return addressed_status(count);
  }
}

static jint send_to(Object *descriptor, jlong buffer, jint size, jlong target, jint target_size) {
  int fd = descriptor_get(descriptor);
  const struct sockaddr *address = as_pointer(target);
  return addressed_status(
      BLOCKING(sendto(fd, as_pointer(buffer), packet_size(size), 0, address, (socklen_t)target_size)));
}

static void disconnect(Object *descriptor, jboolean) {
  SocketAddress nobody = {.v6 = {.sin6_family = AF_UNSPEC}};
  check_socket(connect(descriptor_get(descriptor), &nobody.any, sizeof nobody.v6));
}

NATIVE(CHANNEL, "receive0", "(" FD_TYPE "JIJZ)I", receive_from, 0);
NATIVE(CHANNEL, "send0", "(" FD_TYPE "JIJI)I", send_to, 0);
NATIVE(CHANNEL, "disconnect0", "(" FD_TYPE "Z)V", disconnect, 0);

// Java reads and writes the addresses of packets itself.
NATIVE_CONSTANT(ADDRESS, "AFINET", "I", AF_INET);
NATIVE_CONSTANT(ADDRESS, "AFINET6", "I", AF_INET6);
NATIVE_CONSTANT(ADDRESS, "sizeofSockAddr4", "I", sizeof(struct sockaddr_in));
NATIVE_CONSTANT(ADDRESS, "sizeofSockAddr6", "I", sizeof(struct sockaddr_in6));
NATIVE_CONSTANT(ADDRESS, "sizeofFamily", "I", sizeof(sa_family_t));
NATIVE_CONSTANT(ADDRESS, "offsetFamily", "I", offsetof(SocketAddress, any.sa_family));
NATIVE_CONSTANT(ADDRESS, "offsetSin4Port", "I", offsetof(SocketAddress, v4.sin_port));
NATIVE_CONSTANT(ADDRESS, "offsetSin4Addr", "I", offsetof(SocketAddress, v4.sin_addr));
NATIVE_CONSTANT(ADDRESS, "offsetSin6Port", "I", offsetof(SocketAddress, v6.sin6_port));
NATIVE_CONSTANT(ADDRESS, "offsetSin6Addr", "I", offsetof(SocketAddress, v6.sin6_addr));
NATIVE_CONSTANT(ADDRESS, "offsetSin6ScopeId", "I", offsetof(SocketAddress, v6.sin6_scope_id));
NATIVE_CONSTANT(ADDRESS, "offsetSin6FlowInfo", "I", offsetof(SocketAddress, v6.sin6_flowinfo));
