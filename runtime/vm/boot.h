// Starts the VM and the class library, runs the program, and ends it.
#pragma once

#include "runtime/base/base.h"

// Needs the archive open and `vm_options` filled. Starts the heap, the main thread and the library, from `vm_image` or
// from nothing. `base_frame` is the caller's frame, which must outlive all use of the VM.
void vm_boot(void *base_frame);

// Runs the main class as the `java` launcher does, then shuts down.
_Noreturn void vm_run_main(int argument_count, char **arguments);

// Runs a step of the boot. If it throws, reports that as HotSpot does and ends the process.
void boot_step(void (*step)(void *context));

// The method that the launcher would run, or null. Never collects.
Method *launch_find_main(Class *class);
// Why the launcher would refuse this main class, or null. Never collects.
const char *launch_refusal(Class *class);
