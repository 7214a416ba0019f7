// The C library has run cpuid already, which is slow in a virtual machine.
#include "runtime/arch/features.h"

#include <sys/platform/x86.h>

#define AS_INDEX(name, feature) x86_cpu_##feature,

uint32_t arch_missing_features(uint32_t wanted) {
  static const uint16_t INDICES[] = {X86_64_FEATURES(AS_INDEX)};
  for (size_t i = 0; i < COUNT_OF(INDICES); i++)
    if (wanted >> i & 1 && x86_cpu_active(INDICES[i])) wanted ^= 1U << i;
  return wanted;
}
