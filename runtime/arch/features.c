#include "runtime/arch/features.h"

#include <stdio.h>
#include <stdlib.h>

void require_features(uint32_t wanted) {
  static const char *const NAMES[] = {THIS_CPU(FEATURES)(FEATURE_NAME)};
  uint32_t missing = wanted ? arch_missing_features(wanted) : 0;
  if (LIKELY(!missing)) return;
  fputs("Error: this program was compiled for a CPU with instructions that this one lacks:", stderr);
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    if (missing >> i & 1) fprintf(stderr, " %s", NAMES[i]);
  fputs("\nCompile it with a lower -march or -mcpu.\n", stderr);
  exit(1);
}
