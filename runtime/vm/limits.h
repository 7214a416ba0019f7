// What the program may use of the machine, by the container's limits and the options that override them.
#pragma once

#include "runtime/base/base.h"

unsigned limits_processors(void);

// Without -Xmx, the heap's maximum is the lower of these. The second reads several files.
size_t limits_heap_by_machine(void);
size_t limits_heap_by_container(void);
// Turns -XX:InitialRAMPercentage into `vm_options.initial_heap`.
void limits_choose_initial_heap(void);

// The VM is about to throw OutOfMemoryError. Ends the process instead, if an option asks for that.
void limits_note_out_of_memory(const char *cause);
