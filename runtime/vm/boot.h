// Starts the VM and the class library, runs the program, and ends it.
#pragma once

#include "runtime/base/arena.h"

// Needs the archive open and `vm_options` filled. Starts the heap, the main thread and the library, from `vm_image` or
// from nothing. `base_frame` is the caller's frame, which must outlive all use of the VM.
void vm_boot(void *base_frame);

// The arguments of `main`, and then null. Set before the boot, which makes a property of them.
extern char **program_arguments;

// Runs the main class as the `java` launcher does, then shuts down.
_Noreturn void vm_run_main(void);

// Ends the process as C's exit does, which runs what foreign libraries have left to do.
_Noreturn void vm_exit(int code);

// Runs a step of the boot. If it throws, reports that as HotSpot does and ends the process.
void boot_step(void (*step)(void *context));

// Loads and links the main class. Returns why the launcher refuses it, or null.
const char *launch_load_main_class(Arena *arena, Class **class);
