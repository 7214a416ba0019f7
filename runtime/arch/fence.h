// A thread that finds an object through a race must see its header and its final fields. Its own loads depend on the
// reference, which orders them on all our CPUs, so only the writer needs a fence. Compiled code has one after each
// allocation and each constructor that sets a final field, and none where it stores a reference. C and the interpreter
// have none where they allocate, and one wherever a reference leaves them: for the heap, or for compiled code.
#pragma once

// Keeps later stores after earlier ones, as x86-64 does by itself.
static inline void store_fence(void) {
#if defined(__aarch64__)
  __asm__ volatile("dmb ishst" ::: "memory");
#elif defined(__riscv)
  __asm__ volatile("fence w, w" ::: "memory");
#endif
}
