#include "runtime/thread/stack_bounds.h"

#include "runtime/thread/threads.h"
#include "runtime/vm/options.h"

#include <pthread.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>

enum : size_t {
  DEFAULT_SIZE = 1 << 20,
  SMALLEST_SIZE = 128 << 10,
  LARGEST_SIZE = 1UL << 46, // More than any system grants, and small enough not to overflow.
  C_RESERVE = 96 << 10,
  SYSTEM_SLACK = 64 << 10,    // What libc or the kernel keeps above the first frame; also a multiple of the page size.
  CERTAIN_GROWTH = 120 << 20, // The kernel maps nothing this close to the process's stack.
};

size_t stack_size_for(jlong requested) {
  size_t size = requested > 0 ? (size_t)requested : vm_options.thread_stack;
  return size ? MIN(MAX(size, SMALLEST_SIZE), LARGEST_SIZE) : DEFAULT_SIZE;
}

// Our frames can be larger than HotSpot's, and a recursion that fits there must fit here.
static size_t usable_size(size_t stack_size) { return 2 * stack_size + C_RESERVE; }

size_t stack_allocation_size(size_t stack_size) {
  return align_up(usable_size(stack_size), SYSTEM_SLACK) + SYSTEM_SLACK;
}

static void set_bounds(void *base_frame, uintptr_t end) {
  Thread *thread = current_thread;
  thread->base_frame = base_frame;
  thread->stack_end = end;
  thread->stack_limit = end + C_RESERVE;
  thread_refresh_entry_limit();
}

void stack_bounds_set(void *base_frame) {
  set_bounds(base_frame, (uintptr_t)base_frame - usable_size(current_thread->stack_size));
}

// Whether the process's stack can grow this far without meeting a mapping or the gap that the kernel keeps before one.
static bool has_room_below(uintptr_t top, size_t size) {
  if (size <= CERTAIN_GROWTH) return true;
  if (size > top / 2) return false;
  size_t length = size - CERTAIN_GROWTH + (2 << 20);
  void *start = (void *)(top - CERTAIN_GROWTH - length);
  void *probe = mmap(start, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (probe != MAP_FAILED) munmap(probe, length);
  return probe == start;
}

// Returns how much of `wanted` the process's stack can have.
static size_t grow_process_stack(uintptr_t top, size_t wanted) {
  while (!has_room_below(top, wanted)) wanted = align_up(wanted / 2, SYSTEM_SLACK);
  struct rlimit limit;
  getrlimit(RLIMIT_STACK, &limit);
  if (limit.rlim_cur >= wanted) return wanted;
  struct rlimit raised = {MIN(wanted, limit.rlim_max), limit.rlim_max};
  return setrlimit(RLIMIT_STACK, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

static uintptr_t pthread_stack_end(void) {
  pthread_attr_t attributes;
  void *lowest;
  size_t size;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) fatal("cannot find the stack");
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return (uintptr_t)lowest;
}

void stack_bounds_adopt(void *base_frame) {
  uintptr_t base = (uintptr_t)base_frame;
  size_t usable = usable_size(current_thread->stack_size);
  // The program's name is the topmost thing on the process's stack. Asking libc instead would read /proc.
  uintptr_t top = align_up(getauxval(AT_EXECFN), SYSTEM_SLACK) + SYSTEM_SLACK;
  if (top - base > CERTAIN_GROWTH) {
    set_bounds(base_frame, MAX(pthread_stack_end(), base - usable));
    return;
  }
  set_bounds(base_frame, top - grow_process_stack(top, align_up(top - base + usable, SYSTEM_SLACK)));
}

void stack_bounds_attach(void) {
  uintptr_t end = pthread_stack_end();
  set_bounds((void *)end, end);
}
