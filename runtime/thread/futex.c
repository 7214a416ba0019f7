#include "runtime/thread/futex.h"
#include "runtime/diagnose/thread_dump.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

jlong deadline_after(jlong amount, jlong nanos_per_unit) {
  jlong nanos, deadline;
  if (__builtin_mul_overflow(amount, nanos_per_unit, &nanos)) return NO_DEADLINE;
  return __builtin_add_overflow(monotonic_nanos(), nanos, &deadline) ? NO_DEADLINE : deadline;
}

bool futex_wait(uint32_t *word, uint32_t value, jlong deadline) {
  int saved = errno;
  struct timespec time = {deadline / NANOS_PER_SECOND, deadline % NANOS_PER_SECOND};
  long result = syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, value, deadline == NO_DEADLINE ? NULL : &time, NULL,
                        FUTEX_BITSET_MATCH_ANY);
  bool timed_out = result != 0 && errno == ETIMEDOUT;
  if (result != 0 && errno == EINTR) thread_dump_poll();
  errno = saved;
  return !timed_out;
}

void futex_wake(uint32_t *word, int count) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, count); }

bool futex_spin_lock(uint32_t *word, int tries) {
  for (int spins = 0; spins < tries; spins++) {
    if (__atomic_load_n(word, __ATOMIC_RELAXED) == FUTEX_FREE && futex_try_lock(word)) return true;
    spin_pause();
  }
  return false;
}

// A thread that has slept cannot know whether others still do, so it takes the lock as contended.
void futex_lock(uint32_t *word) {
  if (futex_try_lock(word)) return;
  while (__atomic_exchange_n(word, FUTEX_CONTENDED, __ATOMIC_ACQUIRE) != FUTEX_FREE)
    futex_wait(word, FUTEX_CONTENDED, NO_DEADLINE);
}
