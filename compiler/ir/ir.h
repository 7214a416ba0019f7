// The SSA form that methods are optimised in: blocks of nodes, each node a value, an effect or both.
// - Every successor of a block with several has one predecessor, so what a branch proves has a block to be stated in.
// - Exceptions: a `try` forks to the guarded code and to a landing block. A node that throws goes to its block's
//   handler, which is the landing of a `try` that dominates it. So a landing sees the values, and the facts, from
//   before the `try`, and nothing of the guarded code; but memory may have changed.
// - There are no use lists. A replaced node points to its replacement until the next ir_tidy.
#pragma once

#include "compiler/ir/ops.h"
#include "compiler/ir/symbol.h"

typedef enum : uint8_t { TYPE_VOID, TYPE_I32, TYPE_I64, TYPE_F32, TYPE_F64, TYPE_REF } IrType;

// What is known of a reference.
typedef struct {
  Class *class;  // Its class is this or a subtype; null for any. The verifier proves nothing of an interface.
  Class *likely; // A guess at its exact class.
  bool exact, non_null;
} Facts;

// A method, and the call that it was inlined at.
typedef struct Scope {
  Method *method;
  struct Scope *parent;
  uint16_t parent_bci;
  uint16_t depth;
  uint32_t index;     // In the compiled unit, from 1.
  struct Scope *copy; // While its function is being inlined.
} Scope;

typedef struct {
  jint key;
  uint32_t successor;
} SwitchCase;

typedef struct Block Block;

typedef struct Node {
  IrOp op;
  IrType type;
  char kind; // A descriptor letter: of an element, a raw access or a narrowing.
  uint16_t bci;
  uint32_t id; // Dense. 0 for constants, which any function may share.
  uint32_t input_count;
  struct Node **inputs;
  int64_t number;
  union {
    Class *class;
    Field *field;
    Method *method;
    const char *text;
    const SwitchCase *cases;
    const void *operand;
  };
  Symbol *symbol; // Of a constant from the start; of other nodes once the function is in a unit.
  Facts facts;
  Scope *scope;
  Block *block;
  struct Node *previous, *next, *replacement;
} Node;

typedef struct {
  Block **items;
  uint32_t count, capacity;
} BlockList;

typedef struct Loop {
  Block *header;
  struct Loop *outer;
  uint32_t depth;
  uint32_t last; // The order of its last block.
  float trips;   // An estimate, for each entry.
  bool is_innermost;
} Loop;

struct Block {
  uint32_t id;
  Node *first, *last;
  BlockList predecessors, successors;
  Block *handler;
  bool is_versioned; // Of a loop header: version_loops has dealt with it,
  bool is_fallback;  // and this is the version that seldom runs.
  float weight;      // Of the branch to it, beside its siblings, by a profile. 0 if unknown.
  // Set by ir_analyze.
  uint32_t order; // Its place in Function.blocks.
  Block *dominator;
  uint32_t enter, leave; // Its span in a walk of the dominator tree.
  Loop *loop;            // The innermost one.
  float probability;     // That its predecessor goes here.
  bool is_informed;      // Something is known of which way its branch goes.
  float frequency;       // An estimate of its runs for each call of the function.
  bool exceptional;      // Only on the way to a throw, or after a catch.
};

typedef struct {
  Arena arena;
  Method *method;
  Scope *scope;
  // The application's classes that it uses as already initialised, perhaps without any node left to show it.
  VECTOR(Class *) assumed;
  BlockList blocks; // The entry first. After ir_analyze, the reachable ones in reverse postorder.
  uint32_t node_count, block_count, variable_count; // Limits of the ids.
} Function;

Function *ir_function_new(Method *method);
void ir_function_free(Function *function);
Scope *ir_scope_new(Function *function, Method *method, Scope *parent, uint16_t parent_bci);
IrType ir_type_of_kind(char kind);

// These allow the removal of the current node, and do not show what is inserted right after it.
#define EACH_NODE(node, block)                                                \
  for (Node *node = (block)->first, *after_ = node ? node->next : NULL; node; \
       node = after_, after_ = node ? node->next : NULL)
#define EACH_BLOCK(block, list) \
  for (Block * block, **at_ = (list).items, **end_ = at_ + (list).count; at_ < end_ && (block = *at_); at_++)
#define EACH_INPUT(input, node) \
  for (Node **input = (node)->inputs; input < (node)->inputs + (node)->input_count; input++)

// Constants.
Node *ir_constant(Function *function, IrType type, int64_t bits);
Node *ir_object(Function *function, Symbol *symbol);
Node *ir_class(Function *function, Class *class);
static inline bool ir_is_constant(const Node *node) { return node->op <= IR_CLASS; }
static inline bool ir_is_null(const Node *node) { return node->op == IR_CONSTANT && node->type == TYPE_REF; }
static inline bool ir_is_number(const Node *node, int64_t number) {
  return node->op == IR_CONSTANT && node->number == number;
}

// Where new nodes go, and the bytecode that they stand for.
typedef struct {
  Function *function;
  Block *block;
  Node *before; // Null for the end of the block.
  Scope *scope;
  uint16_t bci;
} Cursor;

static inline Cursor ir_before(Function *function, Node *node) {
  return (Cursor){function, node->block, node, node->scope, node->bci};
}
Cursor ir_after_phis(Function *function, Block *block);

Node *ir_add(Cursor *cursor, IrOp op, IrType type, uint32_t input_count, Node *const *inputs);
#define IR_ADD_NODE(cursor, op, type, ...) \
  ir_add(cursor, op, type, sizeof((Node *[]){__VA_ARGS__}) / sizeof(Node *), (Node *[]){__VA_ARGS__})
Node *ir_add_compare(Cursor *cursor, Condition condition, Node *left, Node *right);
Node *ir_add_refine(Cursor *cursor, Node *value, Facts facts);
// A copy of `original`, with the same inputs.
Node *ir_add_copy(Cursor *cursor, const Node *original);
// Ends the cursor's block, and leaves the cursor in `target`.
void ir_add_goto(Cursor *cursor, Block *target);
// Ends the cursor's block with two new successors. Leaves the cursor in the first, and returns the second.
Block *ir_add_fork(Cursor *cursor, IrOp op, Node *condition, Bias bias);

void ir_insert(Cursor *cursor, Node *node);
void ir_remove(Node *node);
void ir_replace(Node *node, Node *replacement);
void ir_append_input(Function *function, Node *phi, Node *input);

static inline Node *ir_current(Node *node) {
  while (node->replacement) node = node->replacement;
  return node;
}
// The value itself, without the checks and refinements that alias it.
static inline Node *ir_origin(Node *node) {
  for (node = ir_current(node); ir_op_info[node->op].effects & FX_ALIASES;) node = ir_current(node->inputs[0]);
  return node;
}
bool ir_same_value(Node *a, Node *b);
// Those of its operation, adjusted for its operand: a volatile load is ordered, a leaf native does not throw.
unsigned ir_effects(const Node *node);
static inline bool ir_is_java_call(const Node *node) { return node->op >= IR_CALL && node->op <= IR_CALL_INTERFACE; }

// Blocks and edges. Removing an edge removes its phi inputs; adding one leaves them to the caller.
Block *ir_block_new(Function *function, Block *handler);
void block_list_push(Function *function, BlockList *list, Block *block);
uint32_t block_list_index(const BlockList *list, const Block *block);
void ir_add_edge(Function *function, Block *from, Block *to);
void ir_remove_edge(Block *from, Block *to);
// Makes the block's last node a goto to this successor.
void ir_keep_successor(Block *block, Block *successor);
// Moves `node` and all after it, with the successors, to a new block. The old one is left without an end.
Block *ir_split_before(Function *function, Node *node);
// Moves the nodes and successors of `from` to the end of `to`.
void ir_move_contents(Block *from, Block *to);
