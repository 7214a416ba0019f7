// Waiting for descriptors: poll for one socket, and epoll with eventfd for selectors and asynchronous channels.
#include <limits.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>

#include "stdlib/java/net/sockets.h"
#include "stdlib/sun/nio/ch/status.h"

#define NET "sun/nio/ch/Net"
#define EPOLL "sun/nio/ch/EPoll"

// Returns the events that came: none if the time ran out or a signal came first.
static int wait_for(int fd, int events, jlong timeout) {
  struct pollfd wait = {.fd = fd, .events = (short)events};
  int limit = timeout > INT_MAX ? INT_MAX : (int)timeout;
  if (BLOCKING(poll(&wait, 1, timeout < 0 ? -1 : limit)) < 0 && errno != EINTR) throw_socket_error(errno);
  return wait.revents;
}

static jint poll_one(Object *descriptor, jint events, jlong timeout) {
  return wait_for(descriptor_get(descriptor), events, timeout);
}

static void check_connected(jint fd) {
  int error = 0;
  check_socket(get_int_option(fd, SOL_SOCKET, SO_ERROR, &error));
  if (error) throw_socket_error(error);
}

static jboolean poll_connect(Object *descriptor, jlong timeout) {
  int fd = descriptor_get(descriptor), events = wait_for(fd, POLLOUT, timeout);
  if (!events) return false;
  check_connected(fd);
  if (events & POLLHUP) throw_socket_error(ENOTCONN);
  return true;
}

static jint poll_many(jlong waits, jint count, jint timeout) {
  return (jint)io_status(BLOCKING(poll(as_pointer(waits), (nfds_t)count, timeout)), IO_EXCEPTION);
}

NATIVE(NET, "poll", "(" FD_TYPE "IJ)I", poll_one, 0);
NATIVE(NET, "pollConnect", "(" FD_TYPE "J)Z", poll_connect, 0);
NATIVE_CONSTANT(NET, "pollinValue", "S", POLLIN);
NATIVE_CONSTANT(NET, "polloutValue", "S", POLLOUT);
NATIVE_CONSTANT(NET, "pollerrValue", "S", POLLERR);
NATIVE_CONSTANT(NET, "pollhupValue", "S", POLLHUP);
NATIVE_CONSTANT(NET, "pollnvalValue", "S", POLLNVAL);
NATIVE_CONSTANT(NET, "pollconnValue", "S", POLLOUT);
NATIVE("sun/nio/ch/UnixAsynchronousSocketChannelImpl", "checkConnect", "(I)V", check_connected, 0);
NATIVE("sun/nio/ch/PollSelectorImpl", "poll", "(JII)I", poll_many, 0);

static jint new_epoll(void) { return (jint)check_io(epoll_create1(EPOLL_CLOEXEC)); }

// Returns errno, or 0.
static jint control(jint epoll, jint operation, jint fd, jint events) {
  struct epoll_event event = {.events = (uint32_t)events, .data.fd = fd};
  return epoll_ctl(epoll, operation, fd, &event) < 0 ? errno : 0;
}

static jint wait_for_events(jint epoll, jlong events, jint capacity, jint timeout) {
  return (jint)io_status(BLOCKING(epoll_wait(epoll, as_pointer(events), capacity, timeout)), IO_EXCEPTION);
}

static jint new_event(void) { return (jint)check_io(eventfd(0, EFD_CLOEXEC)); }
static jint signal_event(jint fd) { return (jint)io_status(eventfd_write(fd, 1), IO_EXCEPTION); }

NATIVE_CONSTANT(EPOLL, "eventSize", "I", sizeof(struct epoll_event));
NATIVE_CONSTANT(EPOLL, "eventsOffset", "I", offsetof(struct epoll_event, events));
NATIVE_CONSTANT(EPOLL, "dataOffset", "I", offsetof(struct epoll_event, data));
NATIVE(EPOLL, "create", "()I", new_epoll, 0);
NATIVE(EPOLL, "ctl", "(IIII)I", control, NATIVE_LEAF);
NATIVE(EPOLL, "wait", "(IJII)I", wait_for_events, 0);
NATIVE("sun/nio/ch/EventFD", "eventfd0", "()I", new_event, 0);
NATIVE("sun/nio/ch/EventFD", "set0", "(I)I", signal_event, 0);
