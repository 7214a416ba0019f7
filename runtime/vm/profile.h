// What an instrumented binary counts, and the text that it writes. docs/profiles.md gives the format.
#pragma once

#include "runtime/class/class.h"
#include "runtime/classfile/opcodes.h"

#include <stdio.h>

#define PROFILE_MAGIC "jaotc-profile"
enum { PROFILE_VERSION = 1 };

// A receiver site counts this many classes, each as two words, and then all the others in one.
enum { PROFILED_RECEIVERS = 6 };

// The counters of one method: its entries, then those of each site in the order of the code.
typedef struct {
  LowAddress owner;
  uint32_t method_index;
  uint64_t word_count;
  uint64_t words[];
} MethodCounters;

static inline bool profile_counts_receivers(uint8_t opcode) {
  return opcode == OP_INVOKEVIRTUAL || opcode == OP_INVOKEINTERFACE;
}

// 0 for an instruction that is no site. A branch counts each way that it can go.
uint32_t profile_site_words(const Instruction *instruction);
uint32_t profile_method_words(const Code *code);

// A hash of the method's instructions without their operands, which edits elsewhere in its class leave alone.
uint32_t profile_shape(const Code *code);

// A generated class is "<host>$$<n>", for the host's nth call site constant, since its own name moves with every edit.
const char *profile_class_name(Arena *arena, Class *class);

bool profile_is_recording(void);
// Arranges for an instrumented binary to write its profile when it exits.
void profile_start(void);
