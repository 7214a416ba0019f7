// Gives an innermost loop a second version without the checks that one test before it can prove to pass: those of
// invariant values, of classes' initialisation, and of indices that follow the loop's counter. The original stays for
// when the test fails, so every exception is still thrown at its own place and time.
#include "compiler/opt/loops.h"
#include "compiler/opt/region.h"
#include "compiler/opt/templates.h"

#include <stdlib.h>

enum { LARGEST_LOOP = 300, MOST_VERSIONS = 12 };

static const float LEAST_SHARE = 0.3F;

typedef struct {
  Function *function;
  Loop *loop;
  Counter counter;
  bool is_counted;
  Cursor at; // Before the loop.
  Node *test;
} Versioner;

// Whether the index is the counter plus an invariant, which is then left in `offset` as a node or null.
static bool follows_counter(const Versioner *self, const Node *check, Node **offset, bool *subtracts) {
  const Node *index = check->inputs[1];
  if (!self->is_counted || !ir_dominates(self->counter.body, check->block)) return false;
  *offset = NULL;
  *subtracts = index->op == IR_SUB;
  if (index == self->counter.index) return true;
  if (index->op != IR_ADD && index->op != IR_SUB) return false;
  bool is_second = index->op == IR_ADD && index->inputs[1] == self->counter.index;
  *offset = index->inputs[!is_second];
  return index->inputs[is_second] == self->counter.index && is_invariant(self->loop, *offset);
}

// `for (i = 0; i < a.length; i++) a[i]` needs no second version: LLVM sees that by itself.
static bool is_plainly_in_bounds(const Versioner *self, const Node *check) {
  const Counter *counter = &self->counter;
  return check->inputs[1] == counter->index && check->inputs[2] == counter->limit && counter->condition == LESS &&
         counter->step == 1 && counter->start->op == IR_CONSTANT && counter->start->number >= 0;
}

static bool is_provable(const Versioner *self, Node *node) {
  switch (node->op) {
  case IR_INITIALIZE: return true;
  case IR_NULL_CHECK: return invariant_alias(self->loop, node->inputs[0]);
  case IR_IF: return node->number == BIAS_TRUE && is_invariant(self->loop, node->inputs[0]);
  case IR_BOUNDS_CHECK:
    return is_invariant(self->loop, node->inputs[2]) &&
           (is_invariant(self->loop, node->inputs[1]) || follows_counter(self, node, &(Node *){0}, &(bool){0}));
  default: return false;
  }
}

static void require(Versioner *self, Node *condition) {
  self->test = self->test ? IR_ADD_NODE(&self->at, IR_AND, TYPE_I32, self->test, condition) : condition;
}

static Node *widened(Versioner *self, Node *value) { return IR_ADD_NODE(&self->at, IR_CONVERT, TYPE_I64, value); }

static Node *plus(Versioner *self, Node *value, int64_t number) {
  return IR_ADD_NODE(&self->at, IR_ADD, TYPE_I64, value, ir_constant(self->function, TYPE_I64, number));
}

// In 64 bits, where nothing wraps. The counter itself must not wrap on its last step either.
static void require_range(Versioner *self, const Node *check, Node *offset, bool subtracts) {
  const Counter *counter = &self->counter;
  Cursor *at = &self->at;
  Node *first = widened(self, counter->start);
  Node *last =
      plus(self, widened(self, counter->limit), counter->condition == LESS ? -1 : counter->condition == GREATER);
  Node *after = plus(self, last, counter->step);
  require(self, ir_add_compare(at, EQUAL, after, widened(self, IR_ADD_NODE(at, IR_CONVERT, TYPE_I32, after))));
  Node *ends[] = {counter->step > 0 ? first : last, counter->step > 0 ? last : first};
  for (int i = 0; i < 2 && offset; i++)
    ends[i] = IR_ADD_NODE(at, subtracts ? IR_SUB : IR_ADD, TYPE_I64, ends[i], widened(self, offset));
  require(self, ir_add_compare(at, AT_LEAST, ends[0], ir_constant(self->function, TYPE_I64, 0)));
  require(self, ir_add_compare(at, LESS, ends[1], widened(self, check->inputs[2])));
}

static void require_pass(Versioner *self, Node *check) {
  Cursor *at = &self->at;
  Node *offset = NULL;
  bool subtracts = false;
  if (check->op == IR_INITIALIZE) {
    Node *is_initialized = IR_ADD_NODE(at, IR_IS_INITIALIZED, TYPE_I32);
    is_initialized->class = check->class;
    require(self, is_initialized);
  } else if (check->op == IR_NULL_CHECK) {
    require(self, ir_add_compare(at, NOT_EQUAL, invariant_alias(self->loop, check->inputs[0]),
                                 ir_constant(self->function, TYPE_REF, 0)));
  } else if (check->op == IR_IF) {
    require(self, ir_add_compare(at, NOT_EQUAL, check->inputs[0], ir_constant(self->function, TYPE_I32, 0)));
  } else if (follows_counter(self, check, &offset, &subtracts)) {
    require_range(self, check, offset, subtracts);
  } else {
    require(self, ir_add_compare(at, BELOW, check->inputs[1], check->inputs[2]));
  }
}

// Turns the copy of a check into what the test has proven.
static void assume_pass(const Versioner *self, Block *fast, const Node *original, Node *check) {
  if (check->op == IR_IF) {
    check->inputs[0] = ir_constant(self->function, TYPE_I32, 1);
  } else if (check->op == IR_INITIALIZE) {
    ir_remove(check);
  } else {
    Cursor before = ir_before(self->function, fast->last);
    if (check->op == IR_NULL_CHECK)
      ir_add_refine(&before, invariant_alias(self->loop, original->inputs[0]), (Facts){.non_null = true});
    check->op = IR_REFINE;
    check->input_count = 1;
  }
}

// A loop that makes calls has little to gain.
static bool find_checks(const Versioner *self, const Region *region, NodeList *checks) {
  bool pays = false;
  EACH_BLOCK (block, region->blocks) {
    if (block->exceptional || block->frequency < LEAST_SHARE * self->loop->header->frequency) continue;
    EACH_NODE (node, block) {
      if (node->op >= IR_CALL && node->op <= IR_CALL_NATIVE) return false;
      if (!is_provable(self, node)) continue;
      VECTOR_PUSH(checks, node);
      pays |= node->op != IR_BOUNDS_CHECK || !self->is_counted || !is_plainly_in_bounds(self, node);
    }
  }
  return pays;
}

static bool version(Function *function, Loop *loop) {
  Block *preheader = loop->header->dominator;
  Versioner self = {.function = function, .loop = loop, .at = ir_before(function, preheader->last)};
  self.is_counted = find_counter(loop, &self.counter);
  Region region = region_new(function, loop->header);
  region_add_loop(&region, loop);
  NodeList checks = {0};
  bool pays = find_checks(&self, &region, &checks) && region_close(&region) && region.cost <= LARGEST_LOOP;
  if (pays) {
    VECTOR_EACH (check, &checks) require_pass(&self, *check);
    Block *slow = ir_split_before(function, preheader->last);
    self.at.before = NULL;
    ir_add_goto(
        &(Cursor){function, ir_add_fork(&self.at, IR_IF, self.test, BIAS_TRUE), NULL, self.at.scope, self.at.bci},
        slow);
    Block *fast = self.at.block;
    uint32_t entry = block_list_index(&loop->header->predecessors, slow);
    for (Node *phi = loop->header->first; phi->op == IR_PHI; phi = phi->next)
      ir_append_input(function, phi, phi->inputs[entry]);
    ir_add_goto(&self.at, loop->header);
    region_duplicate(&region, fast);
    VECTOR_EACH (check, &checks) {
      assume_pass(&self, fast, *check, region.node_copies[(*check)->id]);
    }
    region.block_copies[loop->header->id]->is_versioned = true;
    loop->header->is_fallback = true;
  }
  free(checks.items);
  return pays;
}

static bool version_one(Function *function, Effort effort) {
  make_preheaders(function);
  EACH_BLOCK (block, function->blocks) {
    Loop *loop = block->loop;
    if (!loop || loop->header != block || !loop->is_innermost || block->is_versioned || block->exceptional) continue;
    block->is_versioned = true;
    if (block->frequency > (effort == EFFORT_SPEED ? 0.5F : 1.5F) && version(function, loop)) return true;
  }
  return false;
}

bool version_loops(Function *function, Optimizer *optimizer) {
  unsigned count = 0;
  for (; count < MOST_VERSIONS && version_one(function, optimizer->effort); count++) ir_tidy(function);
  return count > 0;
}
