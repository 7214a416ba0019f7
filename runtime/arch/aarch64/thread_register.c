// Compiled code loads `current_thread` with one instruction from the thread pointer, and anew after each call.
#include "runtime/arch/arch.h"
#include "runtime/thread/thread.h"

enum { LOAD_REACH = 4096 };

void arch_set_thread_register(Thread *) {
  if ((char *)&current_thread - (char *)__builtin_thread_pointer() >= LOAD_REACH)
    fatal("too much thread-local data lies before current_thread");
}
