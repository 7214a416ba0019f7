// Turns optimised IR into machine code through LLVM. It asks nothing of the VM, so any thread may run it.
#pragma once

#include "compiler/driver/cache.h"
#include "compiler/opt/passes.h"

typedef struct {
  Function *function; // Its nodes have their symbols, and its scopes their indices.
  Symbol *const *symbols;
  uint32_t symbol_count;
  bool print_llvm, print_asm;
  Bytes code; // The result: a MachineCode in C memory. Null if the method's frame is too large for compiled code.
} CodeRequest;

// Once, before any of the others.
void backend_start(void);

// Each function's code depends on that function alone, whatever else is in the batch.
void backend_compile(CodeRequest *requests, uint32_t count, Effort effort, bool verify);

// Changes whenever the same IR could give other code.
CacheKey backend_version(void);

// Symbols with the same identity have the same address.
static inline const void *symbol_identity(const Symbol *symbol) {
  return symbol->kind == SYMBOL_BRIDGE || symbol->kind == SYMBOL_COUNTERS ? (const void *)symbol : symbol->object;
}
