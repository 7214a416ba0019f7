// The kernel tells a process what its CPU has.
#include "runtime/arch/features.h"

#include <sys/auxv.h>

#define AS_BIT(name, bit) bit,

uint32_t arch_missing_features(uint32_t wanted) {
  static const unsigned long BITS[] = {AARCH64_FEATURES(AS_BIT)};
  for (size_t i = 0; i < COUNT_OF(BITS); i++)
    if (getauxval(AT_HWCAP) & BITS[i]) wanted &= ~(1U << i);
  return wanted;
}
