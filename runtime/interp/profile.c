// -XX:+PrintInterpreted: counts the calls and backward branches of each interpreted method. Only bodies that are
// translated with the option on hold counting operations.
#include "runtime/vm/profile.h"
#include "runtime/interp/handlers.h"
#include "runtime/interp/interpreter.h"
#include "runtime/vm/options.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Counter {
  struct Counter *next;
  const char *method; // A copy, since its class may be unloaded.
  uint64_t count;
} Counter;

static Counter *counters;

static int highest_first(const void *a, const void *b) {
  uint64_t left = ((const Counter *)a)->count, right = ((const Counter *)b)->count;
  return (left < right) - (left > right);
}

void interpreter_each_count(void (*visit)(const char *method, uint64_t count, void *context), void *context) {
  VECTOR(Counter) rows = {0};
  for (const Counter *counter = __atomic_load_n(&counters, __ATOMIC_ACQUIRE); counter; counter = counter->next)
    if (counter->count) VECTOR_PUSH(&rows, *counter);
  if (!rows.count) return;
  qsort(rows.items, rows.count, sizeof(Counter), highest_first);
  VECTOR_EACH (row, &rows) visit(row->method, row->count, context);
  free(rows.items);
}

static void print_count(const char *method, uint64_t count, void *out) {
  fprintf(out, "%" PRIu64 " %s\n", count, method);
}

static void print_profile(void) { interpreter_each_count(print_count, stderr); }

uint64_t *profile_counter(const Method *method) {
  if (!vm_options.print_interpreted && !profile_is_recording()) return NULL;
  char *name;
  if (asprintf(&name, "%s.%s%s", method->owner->name, method->name, method->descriptor) < 0) return NULL;
  Counter *counter = must_allocate(sizeof(Counter));
  *counter = (Counter){.next = __atomic_load_n(&counters, __ATOMIC_RELAXED), .method = name};
  while (!__atomic_compare_exchange_n(&counters, &counter->next, counter, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
  }
  if (!counter->next && vm_options.print_interpreted) atexit(print_profile);
  return &counter->count;
}

HANDLER(op_count) {
  __atomic_fetch_add((uint64_t *)pc->pointer, 1, __ATOMIC_RELAXED);
  NEXT();
}
