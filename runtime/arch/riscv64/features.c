// Tries an instruction of each extension, since kernels before 6.4, which many boards run, cannot be asked.
#include "runtime/arch/features.h"

#include <signal.h>
#include <ucontext.h>

static volatile sig_atomic_t was_illegal;

static void skip_instruction(int, siginfo_t *, void *context) {
  was_illegal = true;
  ((ucontext_t *)context)->uc_mcontext.__gregs[REG_PC] += 4;
}

#define TRY(name, instruction)                                                                                  \
  was_illegal = false;                                                                                          \
  if (wanted & bit)                                                                                             \
    __asm__ volatile(".option push; .option arch, +" name "; " instruction "; .option pop" ::: "t0", "memory"); \
  if (was_illegal) missing |= bit;                                                                              \
  bit <<= 1;

uint32_t arch_missing_features(uint32_t wanted) {
  struct sigaction before;
  sigaction(SIGILL, &(struct sigaction){.sa_sigaction = skip_instruction, .sa_flags = SA_SIGINFO}, &before);
  uint32_t missing = 0, bit = 1;
  RISCV64_FEATURES(TRY)
  sigaction(SIGILL, &before, NULL);
  return missing;
}
