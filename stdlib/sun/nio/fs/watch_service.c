// LinuxWatchService, on inotify.
#include <poll.h>
#include <sys/inotify.h>
#include <sys/socket.h>

#include "runtime/heap/heap.h"
#include "stdlib/posix/vfs.h"
#include "stdlib/sun/nio/fs/errors.h"

#define OWNER "sun/nio/fs/LinuxWatchService"

typedef struct inotify_event Event;

static IntArray *event_offsets(void) {
  const jint offsets[] = {offsetof(Event, wd), offsetof(Event, mask), offsetof(Event, cookie), offsetof(Event, len),
                          offsetof(Event, name)};
  IntArray *array = heap_new_array(CLASS("[I"), COUNT_OF(offsets));
  memcpy(array->elements, offsets, sizeof offsets);
  return array;
}

static jint create(void) { return check_unix(inotify_init1(IN_CLOEXEC)); }
static jint add_watch(jint fd, jlong path, jint mask) {
  return check_unix(VFS_CHANGE(AT_FDCWD, as_pointer(path), inotify_add_watch(fd, as_pointer(path), (uint32_t)mask)));
}
static void remove_watch(jint fd, jint watch) { check_unix(inotify_rm_watch(fd, watch)); }
static void set_blocking(jint fd, jboolean blocking) { check_unix(vfs_set_blocking(fd, blocking)); }
static void make_socket_pair(IntArray *fds) {
  check_unix(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds->elements));
}

static jint wait_for_either(jint first, jint second) {
  struct pollfd waits[] = {{.fd = first, .events = POLLIN}, {.fd = second, .events = POLLIN}};
  return check_unix(SYSCALL(poll(waits, COUNT_OF(waits), -1)));
}

NATIVE_CONSTANT(OWNER, "eventSize", "I", sizeof(Event));
NATIVE(OWNER, "eventOffsets", "()[I", event_offsets, 0);
NATIVE(OWNER, "inotifyInit", "()I", create, 0);
NATIVE(OWNER, "inotifyAddWatch", "(IJI)I", add_watch, 0);
NATIVE(OWNER, "inotifyRmWatch", "(II)V", remove_watch, 0);
NATIVE(OWNER, "configureBlocking", "(IZ)V", set_blocking, 0);
NATIVE(OWNER, "socketpair", "([I)V", make_socket_pair, 0);
NATIVE(OWNER, "poll", "(II)I", wait_for_either, 0);
