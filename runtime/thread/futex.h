// Waiting on a word of memory, and the lock that is built on it. Nothing here knows about safepoints.
#pragma once

#include "runtime/base/clock.h"

// A deadline is a value of monotonic_nanos.
#define NO_DEADLINE INT64_MAX

// Saturates at NO_DEADLINE.
jlong deadline_after(jlong amount, jlong nanos_per_unit);

// Sleeps if the word has this value. May return early; returns false once the deadline has passed. Both keep errno.
bool futex_wait(uint32_t *word, uint32_t value, jlong deadline);
void futex_wake(uint32_t *word, int count);

// About as long as it takes to put a thread to sleep and wake it.
enum { SPIN_LIMIT = 100 };

static inline void spin_pause(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __builtin_arm_isb(15); // `yield` takes no time on most cores.
#else
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
#endif
}

enum { FUTEX_FREE, FUTEX_HELD, FUTEX_CONTENDED };

static inline bool futex_try_lock(uint32_t *word) {
  uint32_t expected = FUTEX_FREE;
  return __atomic_compare_exchange_n(word, &expected, FUTEX_HELD, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

bool futex_spin_lock(uint32_t *word, int tries);
void futex_lock(uint32_t *word);

static inline void futex_unlock(uint32_t *word) {
  if (__atomic_exchange_n(word, FUTEX_FREE, __ATOMIC_RELEASE) == FUTEX_CONTENDED) futex_wake(word, 1);
}
