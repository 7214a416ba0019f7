#include "compiler/reach/code_queue.h"

#include <pthread.h>
#include <stdlib.h>

// A module has a cost of its own, and LLVM works fastest on one that fits in the processor's cache.
enum { BATCH_NODES = 3000, WORKER_STACK = 64 << 20 };

typedef struct {
  Effort effort;
  uint32_t node_count;
  VECTOR(CodeRequest) requests;
  VECTOR(Unit *) units;
} Batch;

struct CodeQueue {
  const BuildOptions *options;
  Batch open[EFFORT_SPEED + 1];
  VECTOR(pthread_t) workers;
  pthread_mutex_t lock; // Guards what follows.
  pthread_cond_t changed;
  VECTOR(Batch) waiting;
  bool is_closed;
};

CodeQueue *code_queue_new(const BuildOptions *options) {
  CodeQueue *queue = must_allocate(sizeof *queue);
  *queue = (CodeQueue){.options = options, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
  backend_start();
  return queue;
}

static void run_batch(const CodeQueue *queue, Batch batch) {
  backend_compile(batch.requests.items, batch.requests.count, batch.effort, queue->options->verify_ir);
  for (uint32_t i = 0; i < batch.units.count; i++) {
    batch.units.items[i]->code = batch.requests.items[i].code;
    ir_function_free(batch.requests.items[i].function);
  }
  free(batch.requests.items);
  free(batch.units.items);
}

// Runs batches until no more than `left` are waiting.
static void work(CodeQueue *queue, uint32_t left, bool waits_for_more) {
  pthread_mutex_lock(&queue->lock);
  while (queue->waiting.count > left || (waits_for_more && !queue->is_closed)) {
    if (queue->waiting.count <= left) {
      pthread_cond_wait(&queue->changed, &queue->lock);
      continue;
    }
    Batch batch = queue->waiting.items[--queue->waiting.count];
    pthread_mutex_unlock(&queue->lock);
    run_batch(queue, batch);
    pthread_mutex_lock(&queue->lock);
  }
  pthread_mutex_unlock(&queue->lock);
}

static void *worker_main(void *queue) {
  work(queue, 0, true);
  return NULL;
}

// A worker that cannot start leaves its share to the others.
static void start_worker(CodeQueue *queue) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, WORKER_STACK);
  pthread_t worker;
  if (pthread_create(&worker, &attributes, worker_main, queue) == 0) VECTOR_PUSH(&queue->workers, worker);
  pthread_attr_destroy(&attributes);
}

// The calling thread is one of the jobs: it helps rather than pile up IR.
static void submit(CodeQueue *queue, Batch *batch) {
  if (!batch->units.count) return;
  pthread_mutex_lock(&queue->lock);
  VECTOR_PUSH(&queue->waiting, *batch);
  pthread_cond_signal(&queue->changed);
  pthread_mutex_unlock(&queue->lock);
  *batch = (Batch){0};
  if (queue->workers.count + 1 < queue->options->jobs) start_worker(queue);
  work(queue, 4 * queue->workers.count, false);
}

void code_queue_add(CodeQueue *queue, Unit *unit, Function *function, Effort effort) {
  CodeRequest request = {.function = function,
                         .symbols = unit->symbols.items,
                         .symbol_count = unit->symbols.count,
                         .print_llvm = should_print(queue->options, unit->method, "llvm"),
                         .print_asm = should_print(queue->options, unit->method, "asm")};
  Batch alone = {0};
  Batch *batch = request.print_llvm || request.print_asm ? &alone : &queue->open[effort];
  batch->effort = effort;
  EACH_BLOCK (block, function->blocks) {
    EACH_NODE (node, block) batch->node_count++;
  }
  VECTOR_PUSH(&batch->requests, request);
  VECTOR_PUSH(&batch->units, unit);
  if (batch == &alone)
    run_batch(queue, alone);
  else if (batch->node_count >= BATCH_NODES)
    submit(queue, batch);
}

void code_queue_finish(CodeQueue *queue) {
  for (size_t i = 0; i < COUNT_OF(queue->open); i++) submit(queue, &queue->open[i]);
  pthread_mutex_lock(&queue->lock);
  queue->is_closed = true;
  pthread_cond_broadcast(&queue->changed);
  pthread_mutex_unlock(&queue->lock);
  work(queue, 0, false);
  VECTOR_EACH (worker, &queue->workers) pthread_join(*worker, NULL);
  free(queue->workers.items);
  free(queue->waiting.items);
  free(queue);
}
