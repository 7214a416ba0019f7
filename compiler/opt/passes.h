// The optimiser: everything that needs Java's rules. Each pass takes and leaves a tidy, analysed function.
#pragma once

#include "compiler/driver/build_options.h"
#include "compiler/ir/flow.h"

// How much code a method is worth.
typedef enum : uint8_t {
  EFFORT_NONE,    // -O0
  EFFORT_SIZE,    // Probably cold: nothing that makes it larger.
  EFFORT_PLAIN,   // One of very many: what is quick to compile.
  EFFORT_LIBRARY, // Hot in some programs, and in most binaries.
  EFFORT_SPEED,
} Effort;

typedef struct {
  const BuildOptions *options;
  Effort effort;
  double entry_share; // The method's entries, as a share of all that the user's profile counted. 0 without one.
  float hottest;      // The highest frequency of any block.
  uint32_t growth;    // The cost of what was inlined so far, beyond the calls that it replaced.
  bool is_late;       // Set for the last rounds, once boxes have had their chance to vanish.
} Optimizer;

// These return whether they changed anything.
bool simplify(Function *function, Optimizer *optimizer);
bool inline_calls(Function *function, Optimizer *optimizer);
bool guard_var_handles(Function *function, Optimizer *optimizer);
bool forward_fresh_fields(Function *function, Optimizer *optimizer);
bool split_paths(Function *function, Optimizer *optimizer);
bool replace_scalars(Function *function, Optimizer *optimizer);
bool hoist_invariants(Function *function, Optimizer *optimizer);
bool version_loops(Function *function, Optimizer *optimizer);
bool remove_polls(Function *function, Optimizer *optimizer);

// Runs the pass list, printing and verifying as the options ask.
void optimize(Function *function, const BuildOptions *options, Effort effort);

// Runs one pass and nothing after it, for tests. False if no pass has this name.
bool run_named_pass(Function *function, Optimizer *optimizer, const char *name);

// Whether any of the patterns of fnmatch matches the method's full name.
bool method_matches(const TextList *patterns, const Method *method);
// Whether the options ask to see this method after this stage.
bool should_print(const BuildOptions *options, const Method *method, const char *stage);
