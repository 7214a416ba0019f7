#include "compiler/opt/passes.h"

#include "compiler/ir/print.h"
#include "compiler/ir/profile.h"
#include "compiler/ir/vm_queries.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
  const char *name;
  bool (*run)(Function *function, Optimizer *optimizer);
  Effort least_effort;
} Pass;

static const Pass SIMPLIFY = {"simplify", simplify, EFFORT_NONE};

// Each of these gives the others more to do, so they run in rounds. `simplify` follows any that changed something.
static const Pass ROUND[] = {
    {"inline", inline_calls, EFFORT_NONE},
    {"var-handles", guard_var_handles, EFFORT_SIZE},
    {"fresh-fields", forward_fresh_fields, EFFORT_SIZE},
    {"split-paths", split_paths, EFFORT_LIBRARY},
};

static const Pass FINISH[] = {
    {"hoist", hoist_invariants, EFFORT_LIBRARY}, {"version-loops", version_loops, EFFORT_LIBRARY},
    {"hoist", hoist_invariants, EFFORT_LIBRARY}, // Versioning takes away what stood in its way.
    {"scalars", replace_scalars, EFFORT_SIZE},   // Late: its variables hide what they hold from other passes.
    {"polls", remove_polls, EFFORT_SIZE},
};

static const unsigned MOST_ROUNDS[] = {
    [EFFORT_NONE] = 1, [EFFORT_SIZE] = 3, [EFFORT_PLAIN] = 4, [EFFORT_LIBRARY] = 8, [EFFORT_SPEED] = 14};

static bool is_listed(const TextList *names, const char *name) {
  VECTOR_EACH (listed, names)
    if (strcmp(*listed, name) == 0) return true;
  return false;
}

bool method_matches(const TextList *patterns, const Method *method) {
  if (!patterns->count) return false;
  Arena arena = {0};
  const char *name = method_full_name(&arena, method);
  bool matches = false;
  VECTOR_EACH (pattern, patterns) matches |= strcmp(*pattern, name) == 0 || fnmatch(*pattern, name, 0) == 0;
  arena_free(&arena);
  return matches;
}

bool should_print(const BuildOptions *options, const Method *method, const char *stage) {
  if (!method_matches(&options->print, method)) return false;
  return options->print_after.count ? is_listed(&options->print_after, stage) : strcmp(stage, "optimize") == 0;
}

static void after_stage(Function *function, const BuildOptions *options, const char *stage) {
  const char *fault = options->verify_ir ? ir_verify(function) : NULL;
  if (fault) {
    ir_print(stderr, function);
    fatal("after %s, %s", stage, fault);
  }
  if (!should_print(options, function->method, stage)) return;
  printf("; after %s\n", stage);
  ir_print(stdout, function);
}

static bool run_pass(Function *function, Optimizer *optimizer, const Pass *pass) {
  if (optimizer->effort < pass->least_effort || is_listed(&optimizer->options->skip_passes, pass->name)) return false;
  if (!pass->run(function, optimizer)) return false;
  after_stage(function, optimizer->options, pass->name);
  if (pass != &SIMPLIFY) run_pass(function, optimizer, &SIMPLIFY);
  return true;
}

static bool run_passes(Function *function, Optimizer *optimizer, const Pass *passes, size_t count) {
  bool changed = false;
  for (size_t i = 0; i < count; i++) changed |= run_pass(function, optimizer, &passes[i]);
  return changed;
}

static const Pass *find_pass(const Pass *passes, size_t count, const char *name) {
  for (size_t i = 0; i < count; i++)
    if (strcmp(passes[i].name, name) == 0) return &passes[i];
  return NULL;
}

bool run_named_pass(Function *function, Optimizer *optimizer, const char *name) {
  const Pass *pass = find_pass(&SIMPLIFY, 1, name);
  if (!pass) pass = find_pass(ROUND, COUNT_OF(ROUND), name);
  if (!pass) pass = find_pass(FINISH, COUNT_OF(FINISH), name);
  if (!pass) return false;
  pass->run(function, optimizer);
  after_stage(function, optimizer->options, name);
  return true;
}

void optimize(Function *function, const BuildOptions *options, Effort effort) {
  Optimizer optimizer = {.options = options, .effort = effort};
  const MethodProfile *profile = profile_of(function->method);
  if (profile && !profile->is_general && profile->sites) optimizer.entry_share = profile->entries / profiles_total();
  after_stage(function, options, "build");
  run_pass(function, &optimizer, &SIMPLIFY);
  for (unsigned round = 0; round < MOST_ROUNDS[effort]; round++)
    if (!run_passes(function, &optimizer, ROUND, COUNT_OF(ROUND))) break;
  optimizer.is_late = true;
  for (unsigned round = 0; round < 2 && effort > EFFORT_PLAIN; round++)
    if (!run_pass(function, &optimizer, &ROUND[0])) break;
  run_passes(function, &optimizer, FINISH, COUNT_OF(FINISH));
  after_stage(function, options, "optimize");
}
