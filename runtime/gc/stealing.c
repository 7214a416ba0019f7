#include "runtime/gc/stealing.h"

#include "runtime/gc/workers.h"
#include "runtime/thread/futex.h"
#include "runtime/vm/options.h"

#include <string.h>

// About a third of a millisecond, which is several times what it takes to wake a worker.
enum { STEPS_ALONE = 64 };

// The trace is over when nobody is busy and the pool is empty. A worker that comes later finds just that.
static uint32_t lock;
static WorkList pool;
static unsigned busy, idle;
static uint32_t news;              // Changes when the pool fills or the trace ends.
alignas(64) static bool in_demand; // Whether there are idle workers and no pool. Read without the lock.

static size_t length_of(const WorkList *list) { return list->top - list->bottom; }

static void unlock(void) {
  __atomic_store_n(&in_demand, idle && work_list_is_empty(&pool), __ATOMIC_RELAXED);
  futex_unlock(&lock);
}

bool trace_alone(TraceStep *step, void *tracer) {
  for (int steps = vm_options.collect_every ? 0 : STEPS_ALONE; steps > 0; steps--)
    if (!step(tracer)) return true;
  return false;
}

// The oldest entries tend to have the most behind them.
static void give_half(WorkList *work) {
  size_t given = length_of(work) / 2;
  futex_lock(&lock);
  for (size_t i = 0; i < given; i++) work_list_push(&pool, work->bottom[i]);
  workers_announce(&news, news + 1);
  unlock();
  work->top -= given;
  memmove(work->bottom, work->bottom + given, length_of(work) * sizeof(Ref));
}

static bool steal(WorkList *work) {
  futex_lock(&lock);
  busy--;
  idle++;
  while (busy && work_list_is_empty(&pool)) {
    uint32_t seen = news;
    unlock();
    workers_await(&news, seen);
    futex_lock(&lock);
  }
  size_t share = (length_of(&pool) + idle - 1) / idle;
  for (size_t i = 0; i < share; i++) work_list_push(work, *--pool.top);
  idle--;
  if (share)
    busy++;
  else
    workers_announce(&news, news + 1);
  unlock();
  return share;
}

void trace_share(TraceStep *step, void *tracer, WorkList *work) {
  futex_lock(&lock);
  busy++;
  unlock();
  do {
    while (step(tracer))
      if (__atomic_load_n(&in_demand, __ATOMIC_RELAXED) && length_of(work) > 1) give_half(work);
  } while (steal(work));
  work_list_free(work);
}

void trace_together(unsigned workers, WorkList *work, void (*task)(void)) {
  pool = *work;
  *work = (WorkList){0};
  workers_run(workers, task);
  work_list_free(&pool);
}
