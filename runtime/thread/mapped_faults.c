// The handler lays a blank page over the one that faulted, and keeps a second mapping of that to put it back with.
#include "runtime/thread/mapped_faults.h"

#include "runtime/stack/throw.h"
#include "runtime/thread/futex.h"
#include "runtime/thread/threads.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
  void *page, *original;
} Cover;

// One instruction can touch four pages. A long copy reuses the entries in turn.
static Cover covers[16];
static uint32_t next_cover;
static uint32_t lock; // Its holder touches no mapped file, so the handler may take it.
static struct sigaction earlier_action;

static void uncover(Cover *cover) {
  if (cover->page) mremap(cover->original, getpagesize(), getpagesize(), MREMAP_MAYMOVE | MREMAP_FIXED, cover->page);
  cover->page = NULL;
}

// The page is mapped throughout, since other threads may be using it.
static bool cover_page(void *page) {
  for (size_t i = 0; i < COUNT_OF(covers); i++)
    if (covers[i].page == page) return true;
  size_t size = getpagesize();
  void *original = mremap(page, 0, size, MREMAP_MAYMOVE); // This form is for shared mappings only.
  if (original == MAP_FAILED) original = mremap(page, size, size, MREMAP_MAYMOVE | MREMAP_DONTUNMAP, NULL);
  if (original == MAP_FAILED) return false;
  Cover *cover = &covers[next_cover++ % COUNT_OF(covers)];
  uncover(cover);
  *cover = (Cover){page, original};
  return mmap(page, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
}

static bool recover(uintptr_t address) {
  int saved_errno = errno;
  futex_lock(&lock);
  bool is_covered = cover_page((void *)(address & -(uintptr_t)getpagesize()));
  futex_unlock(&lock);
  errno = saved_errno;
  return is_covered;
}

// Faults in foreign code, and in the executable itself, are left to whoever had the signal before.
static void on_bus_error(int number, siginfo_t *info, void *) {
  Thread *thread = current_thread;
  uintptr_t address = (uintptr_t)info->si_addr;
  if (info->si_code == BUS_ADRERR && thread && !thread->blocked && address >= METASPACE_LIMIT && recover(address)) {
    thread->has_faulted = true;
    thread->poll_requested = 1;
    thread->entry_limit = UINTPTR_MAX;
    return;
  }
  sigaction(number, &earlier_action, NULL);
  if (info->si_code <= 0) (void)raise(number); // It was sent, so returning would not repeat it.
}

static void install_handler(void) {
  sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO}, &earlier_action);
}

void mapped_faults_watch(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, install_handler);
}

void mapped_faults_restore(void) {
  futex_lock(&lock);
  for (size_t i = 0; i < COUNT_OF(covers); i++) uncover(&covers[i]);
  futex_unlock(&lock);
}

// The next safepoint withdraws the request for a poll. Doing it here could lose one that is pending.
static void nothing(void *) {}

void mapped_faults_throw(void) {
  mapped_faults_restore();
  current_thread->has_faulted = false;
  at_safepoint(nothing, NULL);
  throw_new("java/lang/InternalError", "a fault occurred in an unsafe memory access operation");
}
