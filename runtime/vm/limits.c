// The defaults are HotSpot's.
#include "runtime/vm/limits.h"

#include "runtime/base/machine.h"
#include "runtime/diagnose/heap_dump.h"
#include "runtime/vm/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum { MAXIMUM_PERCENT = 25, SMALL_PERCENT = 50, SMALL_HEAP = 126 << 20, OUT_OF_MEMORY_EXIT_CODE = 3 };

unsigned limits_processors(void) {
  if (vm_options.processors) return vm_options.processors;
  return vm_options.ignore_container ? machine_allowed_processors() : machine_processors();
}

static size_t machine_memory(void) { return vm_options.maximum_memory ?: machine_physical_memory(); }

static size_t container_memory(void) {
  return vm_options.maximum_memory || vm_options.ignore_container ? machine_memory()
                                                                  : MIN(machine_container_memory(), machine_memory());
}

static size_t share(size_t memory, double percent) { return (size_t)((double)memory * percent / 100); }

// A machine is small if its own share gives less than SMALL_HEAP.
static size_t heap_for(size_t memory) {
  size_t heap = share(memory, vm_options.small_share ?: SMALL_PERCENT);
  if (heap >= SMALL_HEAP) heap = MAX(share(memory, vm_options.maximum_share ?: MAXIMUM_PERCENT), SMALL_HEAP);
  return MAX(heap, vm_options.initial_heap);
}

size_t limits_heap_by_machine(void) { return heap_for(machine_memory()); }
size_t limits_heap_by_container(void) { return heap_for(container_memory()); }

void limits_choose_initial_heap(void) {
  if (vm_options.initial_heap || !vm_options.initial_share) return;
  size_t memory = container_memory();
  vm_options.initial_heap = MIN(share(memory, vm_options.initial_share), vm_options.maximum_heap ?: heap_for(memory));
}

void limits_note_out_of_memory(const char *cause) {
  if (vm_options.dump_on_out_of_memory) heap_dump_on_out_of_memory(cause);
  if (!vm_options.exit_on_out_of_memory && !vm_options.crash_on_out_of_memory) return;
  dprintf(STDOUT_FILENO, "%s due to java.lang.OutOfMemoryError: %s\n",
          vm_options.crash_on_out_of_memory ? "Aborting" : "Terminating", cause);
  if (vm_options.crash_on_out_of_memory) abort();
  _exit(OUT_OF_MEMORY_EXIT_CODE);
}
