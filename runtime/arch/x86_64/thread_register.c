// Compiled code reaches its Thread through %gs, which leaves %fs to libc and makes every offset a constant.
#include "runtime/arch/arch.h"

#include <asm/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

void arch_set_thread_register(Thread *thread) {
  if (syscall(SYS_arch_prctl, ARCH_SET_GS, thread) != 0) fatal("cannot set the thread register");
}
