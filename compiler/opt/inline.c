// Inlines the calls that are worth it, the most promising first, and guards those whose target is only a guess.
// One round goes one level deep, but for callees that are no larger than their calls: `simplify` runs in between, so a
// decision sees what the arguments really are.
#include "compiler/ir/build.h"
#include "compiler/ir/facts.h"
#include "compiler/opt/fold.h"
#include "compiler/opt/guess.h"
#include "compiler/opt/outline.h"
#include "compiler/opt/templates.h"

#include <stdlib.h>

enum { DEEPEST_SCOPE = 24, LARGEST_FUNCTION = 20000, TRIVIAL_MARGIN = 3, LARGEST_FORCED = 60 };

// In the units of node_cost.
typedef struct {
  uint32_t plain;    // The largest callee for a call that has nothing special about it,
  uint32_t in_loop;  // for one that runs more often than its caller,
  uint32_t informed; // and what is added if inlining may remove an allocation or find a call's target.
  uint32_t growth;   // For the whole function.
} Budget;

static const Budget BUDGETS[] = {
    [EFFORT_PLAIN] = {.plain = 14, .in_loop = 28, .informed = 6, .growth = 80},
    [EFFORT_LIBRARY] = {.plain = 24, .in_loop = 60, .informed = 25, .growth = 220},
    [EFFORT_SPEED] = {.plain = 45, .in_loop = 170, .informed = 110, .growth = 1300},
};

// For a call that the user's profile finds hot: one that makes at least this share of all that was counted.
static const Budget HOT_BUDGET = {.plain = 260, .in_loop = 260, .informed = 150, .growth = 2600};
static const double HOT_SHARE = 2e-5;

static const float HOT_RATIO = 6;
static const float RARE_FREQUENCY = 0.07F;
static const float LEAST_MISS_SHARE = 0.005F;

typedef struct {
  Node *call;
  float priority;
} Candidate;

static unsigned recursion_depth(const Node *call, const Method *method) {
  unsigned count = 0;
  for (const Scope *scope = call->scope; scope; scope = scope->parent) count += scope->method == method;
  return count;
}

static const Template *usable_template(const Optimizer *optimizer, const Node *call, Method *method) {
  if (call->number == CALL_THROWS_ANEW || call->scope->depth >= DEEPEST_SCOPE ||
      (method_is_boxing(method) && !optimizer->is_late))
    return NULL;
  if (optimizer->effort == EFFORT_NONE && !ir_is_intrinsic(method)) return NULL;
  const Template *template = template_of(method, optimizer->options);
  if (!template || (template->needs_frame && call->block->handler)) return NULL;
  return recursion_depth(call, method) > (optimizer->effort == EFFORT_SPEED) ? NULL : template;
}

static bool is_trivial(const Optimizer *optimizer, const Node *call, const Template *template) {
  if (ir_is_intrinsic(template->function->method))
    return template->cost < LARGEST_FORCED && (!call->block->exceptional || template->cost <= node_cost(call));
  if (call->block->exceptional) return template->cost <= 2;
  if (template->is_forced && optimizer->effort > EFFORT_PLAIN && template->cost < LARGEST_FORCED) return true;
  return template->cost <= node_cost(call) + (optimizer->effort > EFFORT_PLAIN ? TRIVIAL_MARGIN : 0);
}

static bool passes_lambda(const Node *call) {
  EACH_INPUT (input, call) {
    Facts facts = ir_current(*input)->facts;
    if (facts.exact && facts.class->flags & CLASS_GENERATED) return true;
  }
  return false;
}

static bool is_informed(const Node *call, const Template *template) {
  EACH_INPUT (input, call) {
    const Node *origin = ir_origin(*input);
    if (origin->op == IR_NEW || (origin->op == IR_OBJECT && origin->symbol->kind == SYMBOL_MIRROR)) return true;
  }
  return template->returns_fresh || template->function->method->flags & METHOD_CALLER_SENSITIVE || passes_lambda(call);
}

// Early rounds must leave room for the calls that later ones find in the hottest loop, and large callees for the small
// ones inside them.
static bool has_room(const Optimizer *optimizer, const Node *call, const Budget *budget, uint32_t cost) {
  float frequency = call->block->frequency;
  float share = frequency * HOT_RATIO >= optimizer->hottest ? 1 : frequency > 1 ? 0.7F : 0.4F;
  if (budget == &HOT_BUDGET)
    share = cost <= BUDGETS[EFFORT_SPEED].plain ? 2 : share / 2;
  else if (frequency > 1 && cost <= budget->plain)
    share *= 2;
  return (float)(optimizer->growth + cost) <= share * (float)budget->growth;
}

// Null for a call that runs too seldom to be worth any.
static const Budget *budget_for(const Optimizer *optimizer, const Node *call) {
  if (call->block->exceptional || optimizer->effort < EFFORT_PLAIN) return NULL;
  float frequency = call->block->frequency;
  if (optimizer->entry_share * frequency >= HOT_SHARE) return &HOT_BUDGET;
  return frequency < RARE_FREQUENCY ? NULL : &BUDGETS[optimizer->effort];
}

// Zero for a call that is not worth inlining.
static float priority(const Optimizer *optimizer, const Node *call, const Template *template) {
  if (!template) return 0;
  if (is_trivial(optimizer, call, template)) return __builtin_inff();
  const Budget *budget = budget_for(optimizer, call);
  float frequency = call->block->frequency;
  if (!budget) return 0;
  bool informed = is_informed(call, template);
  uint32_t limit = (frequency > 1 ? budget->in_loop : budget->plain) + (informed ? budget->informed : 0);
  // A loop soon pays for its own call.
  if (template->has_loop && !passes_lambda(call)) limit /= 3;
  if (template->cost > limit || !has_room(optimizer, call, budget, template->cost)) return 0;
  return frequency * (informed ? 3 : 1) / (float)(template->cost + 8);
}

static Node *add_guard(Cursor *at, Node *class, const Guess *guess) {
  if (guess->class) return ir_add_compare(at, EQUAL, class, ir_class(at->function, guess->class));
  Node *selects = IR_ADD_NODE(at, IR_SELECTS, TYPE_I32, class);
  selects->method = guess->target;
  return selects;
}

// Puts a direct call of each guess before the call, which is left for the other receivers.
static void guard_call(Function *function, Node *call, const Guess *guesses, unsigned count, NodeList *calls) {
  Cursor at = {function, call->block, NULL, call->scope, call->bci};
  Block *merge = ir_split_before(function, call);
  Cursor merging = ir_before(function, call);
  Node *result = call->type == TYPE_VOID ? NULL : ir_add(&merging, IR_PHI, call->type, 0, NULL);
  Node *class = IR_ADD_NODE(&at, IR_CLASS_OF, TYPE_I32, call->inputs[0]);
  float left = 1;
  for (unsigned i = 0; i <= count; i++) {
    Block *otherwise =
        i < count ? ir_add_fork(&at, IR_IF, add_guard(&at, class, &guesses[i]), i + 1 == count ? BIAS_TRUE : BIAS_NONE)
                  : NULL;
    at.block->frequency = merge->frequency / (float)count;
    if (otherwise && guesses[i].share > 0) {
      at.block->frequency = merge->frequency * (at.block->weight = guesses[i].share);
      left -= guesses[i].share;
      otherwise->weight = left + LEAST_MISS_SHARE;
    }
    Node *copy = ir_add_copy(&at, call);
    copy->number = i == count;
    if (i < count) {
      Cursor before = ir_before(function, copy);
      Facts facts = guesses[i].class ? facts_exactly(guesses[i].class) : facts_of_class(guesses[i].target->owner);
      copy->inputs[0] = ir_add_refine(&before, call->inputs[0], facts);
      copy->op = IR_CALL;
      copy->method = guesses[i].target;
      VECTOR_PUSH(calls, copy);
    }
    if (result) ir_append_input(function, result, copy);
    ir_add_goto(&at, merge);
    at.block = otherwise;
  }
  if (result) result->facts = call->facts;
  ir_replace(call, result);
}

// A guard pays if its target is inlined, or if it spares the search of an interface call.
static bool try_guard(Function *function, Optimizer *optimizer, Node *call, NodeList *calls) {
  const Budget *budget = budget_for(optimizer, call);
  if (call->number || !budget) return false;
  Guess guesses[MOST_GUESSES];
  unsigned count = guess_targets(function, call, guesses);
  bool pays = count && call->op == IR_CALL_INTERFACE && optimizer->effort == EFFORT_SPEED;
  for (unsigned i = 0; i < count; i++)
    pays |= priority(optimizer, call, usable_template(optimizer, call, guesses[i].target)) > 0;
  uint32_t cost = count * (node_cost(call) + 2);
  if (!pays || !has_room(optimizer, call, budget, cost)) return false;
  optimizer->growth += cost;
  guard_call(function, call, guesses, count, calls);
  return true;
}

static void inline_call(Function *function, Optimizer *optimizer, Node *call, const Template *template) {
  if (template->cost > node_cost(call)) optimizer->growth += template->cost - node_cost(call);
  NodeList exposed = {0};
  template_expand(function, call, template, &exposed);
  // A callee that branches is left for the next round, which may find the branch dead.
  for (uint32_t i = exposed.count; i-- && template->function->blocks.count == 1;) {
    Node *inner = exposed.items[i];
    if (function->node_count > LARGEST_FUNCTION) break;
    const Template *callee = usable_template(optimizer, inner, inner->method);
    if (callee && is_trivial(optimizer, inner, callee)) inline_call(function, optimizer, inner, callee);
  }
  free(exposed.items);
}

// Later calls first, among equals: splitting a block costs the length of its tail.
static int by_priority(const void *left, const void *right) {
  const Candidate *a = left;
  const Candidate *b = right;
  return a->priority != b->priority ? (a->priority < b->priority ? 1 : -1) : (int)b->call->id - (int)a->call->id;
}

bool inline_calls(Function *function, Optimizer *optimizer) {
  NodeList calls = {0};
  optimizer->hottest = 0;
  EACH_BLOCK (block, function->blocks) {
    if (block->frequency > optimizer->hottest) optimizer->hottest = block->frequency;
    EACH_NODE (node, block)
      if (ir_is_java_call(node)) VECTOR_PUSH(&calls, node);
  }
  bool changed = false;
  VECTOR(Candidate) candidates = {0};
  for (uint32_t i = 0; i < calls.count; i++) {
    Node *call = calls.items[i];
    if (call->op != IR_CALL)
      changed |= try_guard(function, optimizer, call, &calls);
    else
      VECTOR_PUSH(&candidates,
                  (Candidate){call, priority(optimizer, call, usable_template(optimizer, call, call->method))});
  }
  if (candidates.count) qsort(candidates.items, candidates.count, sizeof *candidates.items, by_priority);
  VECTOR_EACH (candidate, &candidates) {
    if (candidate->priority == 0 || function->node_count > LARGEST_FUNCTION) break;
    const Template *template = template_of(candidate->call->method, optimizer->options);
    if (priority(optimizer, candidate->call, template) == 0) continue;
    inline_call(function, optimizer, candidate->call, template);
    changed = true;
  }
  free(calls.items);
  free(candidates.items);
  if (changed) ir_tidy(function);
  return changed;
}
