// Checks the invariants of ir.h.
#include "compiler/ir/flow.h"

typedef struct {
  Function *function;
  uint32_t *positions; // Of each node in its block.
} Verifier;

static bool is_available(const Verifier *verifier, const Node *value, const Node *user) {
  if (ir_is_constant(value)) return true;
  if (!value->block || value->type == TYPE_VOID) return false;
  const BlockList *blocks = &verifier->function->blocks;
  if (value->block->order >= blocks->count || blocks->items[value->block->order] != value->block) return false;
  if (value->block != user->block) return ir_dominates(value->block, user->block);
  return verifier->positions[value->id] < verifier->positions[user->id];
}

static bool takes_object(IrOp op) {
  switch (op) {
  case IR_NULL_CHECK ... IR_BOUNDS_CHECK:
  case IR_CAST ... IR_STORE_CHECK:
  case IR_LOAD_FIELD ... IR_CLASS_OF:
  case IR_INSTANCE_OF ... IR_FETCH_ADD:
  case IR_MONITOR_ENTER ... IR_MONITOR_EXIT:
  case IR_CALL_VIRTUAL ... IR_CALL_INTERFACE:
  case IR_THROW: return true;
  default: return false;
  }
}

static bool has_matching_types(const Function *function, const Node *node) {
  IrType first = node->input_count ? node->inputs[0]->type : TYPE_VOID;
  if (node->input_count && takes_object(node->op) && first != TYPE_REF) return false;
  if (node->op == IR_RETURN) return first == ir_type_of_kind(function->method->result_kind);
  if (node->op == IR_IF || node->op == IR_SWITCH) return first == TYPE_I32;
  if (node->op == IR_STORE_FIELD) return node->inputs[1]->type == ir_type_of_kind(node->field->kind);
  if (node->op == IR_COMPARE || node->op == IR_ORDER) return node->inputs[0]->type == node->inputs[1]->type;
  bool is_shift = node->op >= IR_SHL && node->op <= IR_USHR;
  uint32_t alike = is_shift || ir_effects(node) & FX_ALIASES ? 1 : 0;
  if (!alike && (node->op == IR_PHI || (node->op >= IR_ADD && node->op <= IR_XOR))) alike = node->input_count;
  for (uint32_t i = 0; i < alike; i++)
    if (node->inputs[i]->type != node->type) return false;
  return true;
}

static bool is_landing(const Block *block) {
  const Block *from = block->predecessors.count == 1 ? block->predecessors.items[0] : NULL;
  return from && from->last->op == IR_TRY && from->successors.items[0] != block;
}

static const char *node_fault(const Verifier *verifier, const Block *block, const Node *node) {
  int expected = node->op == IR_PHI ? (int)block->predecessors.count : ir_op_info[node->op].input_count;
  if (node->block != block) return "is in another block than it says";
  if (expected != ANY_COUNT && (uint32_t)expected != node->input_count) return "has the wrong number of inputs";
  if (!(ir_effects(node) & FX_ENDS) != (node != block->last)) return "is not where a block's end belongs";
  if (node->op == IR_PHI && node->previous && node->previous->op != IR_PHI) return "is a phi after other nodes";
  if (node->op == IR_CATCH && (node->previous || !is_landing(block))) return "does not start a landing";
  for (uint32_t i = 0; i < node->input_count; i++) {
    const Node *user = node->op == IR_PHI ? block->predecessors.items[i]->last : node;
    if (!is_available(verifier, node->inputs[i], user)) return "has an input that does not dominate it";
  }
  if (!has_matching_types(verifier->function, node)) return "has an input of the wrong type";
  const Block *handler = ir_effects(node) & FX_THROWS ? block->handler : NULL;
  if (handler && (!is_landing(handler) || handler->dominator == block || !ir_dominates(handler->dominator, block)))
    return "throws to a block that is not the landing of a dominating try";
  return NULL;
}

static const char *block_fault(const Block *block) {
  IrOp end = block->last->op;
  uint32_t expected = end == IR_GOTO ? 1 : end == IR_IF || end == IR_TRY ? 2 : 0;
  if (end != IR_SWITCH && block->successors.count != expected) return "has the wrong number of successors";
  if (block->order == 0 && block->predecessors.count) return "is the entry, and has a predecessor";
  if (is_landing(block) && block->first->op != IR_CATCH) return "is a landing without a catch";
  EACH_BLOCK (successor, block->successors) {
    if (block_list_index(&successor->predecessors, block) == successor->predecessors.count)
      return "is not a predecessor of its successor";
    if (block->successors.count > 1 && successor->predecessors.count > 1) return "has a critical edge";
  }
  return NULL;
}

const char *ir_verify(Function *function) {
  Verifier verifier = {function, ARENA_NEW(&function->arena, uint32_t, function->node_count)};
  uint32_t position = 0;
  EACH_BLOCK (block, function->blocks) {
    EACH_NODE (node, block) verifier.positions[node->id] = position++;
  }
  EACH_BLOCK (block, function->blocks) {
    const char *fault = block_fault(block);
    if (fault) return arena_format(&function->arena, "b%u %s", block->id, fault);
    EACH_NODE (node, block)
      if ((fault = node_fault(&verifier, block, node)))
        return arena_format(&function->arena, "%s %%%u in b%u %s", ir_op_info[node->op].text, node->id, block->id,
                            fault);
  }
  return NULL;
}
