#include "compiler/opt/templates.h"

#include "compiler/image/address_map.h"
#include "compiler/ir/build.h"
#include "compiler/ir/debug_marks.h"
#include "compiler/ir/vm_queries.h"
#include "compiler/opt/outline.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_BYTECODE = 700, EXCEPTIONAL_DISCOUNT = 3 };

uint32_t node_cost(const Node *node) {
  switch (node->op) {
  case IR_PARAMETER ... IR_REFINE:
  case IR_COUNT ... IR_COUNT_RECEIVER:
  case IR_PUBLISH:
  case IR_GOTO:
  case IR_TRY:
  case IR_RETURN: return 0;
  case IR_BOUNDS_CHECK ... IR_INITIALIZE:
  case IR_INSTANCE_OF:
  case IR_POLL: return 2;
  case IR_NEW:
  case IR_NEW_ARRAY: return 5;
  case IR_ARRAY_COPY:
  case IR_MONITOR_ENTER:
  case IR_MONITOR_EXIT: return 9;
  case IR_CALL_INTERFACE: return 7 + node->input_count;
  case IR_SWITCH: return 1 + (uint32_t)node->number;
  default: return node->op >= IR_CALL && node->op <= IR_CALL_NATIVE ? 3 + node->input_count : 1;
  }
}

static bool is_annotated(Method *method, const char *annotation) {
  return class_is_library(method->owner) && method->info &&
         classfile_has_annotation(class_members(method->owner)->file, method->info->attributes, annotation);
}

static void measure(Template *template) {
  uint32_t costs[2] = {0};
  EACH_BLOCK (block, template->function->blocks) {
    template->has_loop |= block->loop != NULL;
    EACH_NODE (node, block) {
      costs[block->exceptional] += node_cost(node);
      template->returns_fresh |= node->op == IR_RETURN && node->input_count && ir_origin(node->inputs[0])->op == IR_NEW;
      template->needs_frame |= node->op == IR_CALL_NATIVE && ir_effects(node) & FX_THROWS;
    }
  }
  template->cost = costs[false] + costs[true] / EXCEPTIONAL_DISCOUNT;
}

static Template *template_new(Method *method, const BuildOptions *options) {
  if ((method->code && !method->binding && method->code->length > LONGEST_BYTECODE) ||
      method_matches(&options->interpret, method) || is_annotated(method, "Ljdk/internal/vm/annotation/DontInline;"))
    return NULL;
  Function *function = method_is_debugged(method) ? NULL : ir_build(method);
  if (!function) return NULL;
  simplify(function, NULL);
  outline_throws(function);
  Template *template = must_allocate(sizeof *template);
  template->function = function;
  template->is_forced = ir_is_intrinsic(method) ||
                        (method->owner->flags & CLASS_GENERATED && strstr(method->owner->name, "$$Record")) ||
                        is_annotated(method, "Ljdk/internal/vm/annotation/ForceInline;");
  measure(template);
  // What only throws is no faster for being inlined.
  if (function->blocks.items[0]->exceptional) template->cost = UINT16_MAX;
  return template;
}

const Template *template_of(Method *method, const BuildOptions *options) {
  static AddressMap numbers;
  static VECTOR(Template *) templates;
  if (!address_map_get(&numbers, method)) {
    VECTOR_PUSH(&templates, template_new(method, options));
    address_map_put(&numbers, method, templates.count);
  }
  return templates.items[address_map_get(&numbers, method) - 1];
}

typedef struct {
  Function *function;
  Node *call;
  Scope *scope;
  Node **nodes;   // The copies, by the originals' ids.
  Block **blocks; // The same.
  Block *tail;
  Node *result;
} Expansion;

static void copy_block(Expansion *expansion, const Block *original, NodeList *calls) {
  Function *function = expansion->function;
  const Block *site = expansion->call->block;
  Block *block = expansion->blocks[original->id];
  block->handler = original->handler ? expansion->blocks[original->handler->id] : site->handler;
  block->weight = original->weight;
  block->frequency = original->frequency * site->frequency;
  block->exceptional = original->exceptional || site->exceptional;
  EACH_BLOCK (to, original->successors) block_list_push(function, &block->successors, expansion->blocks[to->id]);
  EACH_BLOCK (from, original->predecessors)
    block_list_push(function, &block->predecessors, expansion->blocks[from->id]);
  Cursor at = {function, block, NULL, expansion->scope, 0};
  EACH_NODE (node, original) {
    if (node->op == IR_PARAMETER) {
      Node *argument = expansion->call->inputs[node->number];
      expansion->nodes[node->id] = node->type == TYPE_REF ? ir_add_refine(&at, argument, node->facts) : argument;
    } else if (node->op == IR_RETURN) {
      expansion->result = node->input_count ? node->inputs[0] : NULL;
      ir_add_goto(&at, expansion->tail);
    } else {
      Node *copy = expansion->nodes[node->id] = ir_add_copy(&at, node);
      bool throws_anew = copy->op == IR_CALL && copy->number == CALL_THROWS_ANEW;
      copy->scope = throws_anew ? expansion->call->scope : expansion->scope;
      if (throws_anew) copy->bci = expansion->call->bci;
      if (copy->op == IR_CALL) VECTOR_PUSH(calls, copy);
    }
  }
}

static Node *copy_of(const Expansion *expansion, Node *original) {
  return ir_is_constant(original) ? original : expansion->nodes[original->id];
}

void template_expand(Function *function, Node *call, const Template *template, NodeList *calls) {
  const Function *callee = template->function;
  Expansion expansion = {.function = function,
                         .call = call,
                         .scope = ir_scope_new(function, callee->method, call->scope, call->bci),
                         .nodes = must_allocate(callee->node_count * sizeof(Node *)),
                         .blocks = must_allocate(callee->block_count * sizeof(Block *))};
  Cursor head = {function, call->block, NULL, call->scope, call->bci};
  expansion.tail = ir_split_before(function, call);
  EACH_BLOCK (block, callee->blocks) expansion.blocks[block->id] = ir_block_new(function, NULL);
  ir_add_goto(&head, expansion.blocks[callee->blocks.items[0]->id]);
  EACH_BLOCK (block, callee->blocks) copy_block(&expansion, block, calls);
  EACH_BLOCK (block, callee->blocks) {
    EACH_NODE (node, block)
      if (node->op != IR_PARAMETER && node->op != IR_RETURN)
        EACH_INPUT (input, expansion.nodes[node->id]) *input = copy_of(&expansion, *input);
  }
  // Where the callee never returns, the call's uses are unreachable.
  Node *result = expansion.result ? copy_of(&expansion, expansion.result) : ir_constant(function, call->type, 0);
  Cursor at = ir_before(function, call);
  ir_replace(call, call->type == TYPE_REF ? ir_add_refine(&at, result, call->facts) : result);
  VECTOR_EACH (class, &callee->assumed) VECTOR_PUSH(&function->assumed, *class);
  free(expansion.nodes);
  free(expansion.blocks);
}
