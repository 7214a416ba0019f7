// A binary starts on old CPUs, so a method that gains from wider vectors is compiled twice, and chooses on entry.
#pragma once

#include "compiler/llvm/emitter.h"

// Emits the function again, for the wide CPU, if it looks promising.
void wide_version_add(Emitter *self, const Function *function, uint32_t number);

// After the optimiser: deletes the wide versions in which it found nothing to gain.
void wide_versions_prune(LLVMModuleRef module);
