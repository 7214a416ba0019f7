#include "runtime/gc/workers.h"

#include "runtime/thread/bias.h"
#include "runtime/thread/futex.h"
#include "runtime/vm/limits.h"
#include "runtime/vm/options.h"

#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <sys/param.h>

enum {
  BYTES_PER_WORKER = 3 << 20,
  STACK_SIZE = 256 << 10,
  LONG_SPIN = 20 * SPIN_LIMIT,
  LONGEST_REST = 64,
  ALWAYS_SHARED = 128 << 20, // Such a task outlasts many time slices.
};
enum : uint32_t { OPEN = 1U << 31 };

static unsigned started;
static uint32_t invitations; // Counts the tasks. Idle workers sleep on it.
static uint32_t attendance;  // The workers in the task, and OPEN while more may enter.
static uint32_t places;
static uint32_t sleepers; // In workers_await.
static void (*current_task)(void);

// On a busy machine, workers wait for each other more than they help. Then they are left out of the next tasks, for
// twice as many each time.
static jlong processor_time; // Spent on the current task.
static unsigned rest_length, rest_left;

static unsigned default_count(void) {
  enum { FULLY_USED = 8 }; // Beyond this many processors, memory is the limit.
  unsigned processors = limits_processors();
  return processors <= FULLY_USED ? processors : FULLY_USED + (processors - FULLY_USED) / 2;
}

unsigned workers_for(size_t bytes) {
  if (vm_options.collector != COLLECTOR_PARALLEL) return 1;
  size_t useful = vm_options.collect_every ? SIZE_MAX : bytes / BYTES_PER_WORKER;
  if (useful < 2) return 1;
  if (vm_options.gc_threads) return MIN(vm_options.gc_threads, useful);
  if (!rest_left || bytes >= ALWAYS_SHARED) return MIN(default_count(), useful);
  rest_left--;
  return 1;
}

void workers_await(uint32_t *word, uint32_t value) {
  for (int spins = 0; __atomic_load_n(word, __ATOMIC_ACQUIRE) == value; spins++) {
    if (spins < LONG_SPIN) {
      spin_pause();
      continue;
    }
    __atomic_add_fetch(&sleepers, 1, __ATOMIC_SEQ_CST);
    futex_wait(word, value, NO_DEADLINE);
    __atomic_sub_fetch(&sleepers, 1, __ATOMIC_RELAXED);
  }
}

static void wake_sleepers(uint32_t *word) {
  if (__atomic_load_n(&sleepers, __ATOMIC_SEQ_CST)) futex_wake(word, INT_MAX);
}

void workers_announce(uint32_t *word, uint32_t value) {
  __atomic_store_n(word, value, __ATOMIC_SEQ_CST);
  wake_sleepers(word);
}

static bool enter_task(void) {
  uint32_t seen = __atomic_load_n(&attendance, __ATOMIC_ACQUIRE);
  while (seen & OPEN && (seen & ~OPEN) < __atomic_load_n(&places, __ATOMIC_RELAXED))
    if (__atomic_compare_exchange_n(&attendance, &seen, seen + 1, true, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE))
      return true;
  return false;
}

static jlong own_processor_time(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * NANOS_PER_SECOND + time.tv_nsec;
}

static void run_timed(void) {
  jlong start = own_processor_time();
  current_task();
  __atomic_add_fetch(&processor_time, own_processor_time() - start, __ATOMIC_RELAXED);
}

static void *worker_main(void *) {
  for (;;) {
    uint32_t seen = __atomic_load_n(&invitations, __ATOMIC_ACQUIRE);
    if (enter_task()) {
      run_timed();
      if (__atomic_sub_fetch(&attendance, 1, __ATOMIC_SEQ_CST) == 0) wake_sleepers(&attendance);
    }
    futex_wait(&invitations, seen, NO_DEADLINE);
  }
}

// If the system refuses a thread, the collection does with fewer.
static void start_workers(unsigned count) {
  bias_prepare();
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, STACK_SIZE);
  // Signal handlers expect a Java thread, but a fault must still reach its own.
  sigset_t blocked, earlier;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGSEGV);
  sigdelset(&blocked, SIGBUS);
  pthread_sigmask(SIG_BLOCK, &blocked, &earlier);
  for (pthread_t id; started < count && pthread_create(&id, &attributes, worker_main, NULL) == 0; started++)
    pthread_setname_np(id, "GC worker");
  pthread_sigmask(SIG_SETMASK, &earlier, NULL);
  pthread_attr_destroy(&attributes);
}

// Racing costs about a quarter more work.
static void judge_task(jlong elapsed) {
  if (elapsed < NANOS_PER_MILLI) return;
  bool helped = processor_time > elapsed + elapsed / 4;
  rest_length = helped ? rest_length / 2 : MIN(2 * rest_length + 1, LONGEST_REST);
  rest_left = helped ? 0 : rest_length;
}

void workers_run(unsigned count, void (*task)(void)) {
  if (count == 1) {
    task();
    return;
  }
  jlong start = monotonic_nanos();
  current_task = task;
  processor_time = 0;
  __atomic_store_n(&places, count - 1, __ATOMIC_RELAXED);
  __atomic_store_n(&attendance, OPEN, __ATOMIC_RELEASE);
  __atomic_add_fetch(&invitations, 1, __ATOMIC_RELEASE);
  futex_wake(&invitations, (int)count - 1);
  if (started < count - 1) start_workers(count - 1);
  run_timed();
  __atomic_and_fetch(&attendance, ~OPEN, __ATOMIC_SEQ_CST);
  for (uint32_t inside; (inside = __atomic_load_n(&attendance, __ATOMIC_ACQUIRE));) workers_await(&attendance, inside);
  judge_task(monotonic_nanos() - start);
}
