#include "compiler/ir/print.h"

#include "compiler/image/address_map.h"

#include <inttypes.h>

const char *const IR_TYPE_NAMES[] = {"void", "i32", "i64", "f32", "f64", "ref"};
const char *const IR_CONDITION_NAMES[] = {"eq", "ne", "lt", "ge", "gt", "le", "below", "not_below"};

static void print_method(FILE *out, const Method *method) {
  fprintf(out, "%s.%s%s", method->owner->name, method->name, method->descriptor);
}

static void print_object(FILE *out, const Symbol *symbol) {
  if (symbol->kind == SYMBOL_MIRROR) {
    fprintf(out, "mirror(%s)", symbol->parent->text);
  } else if (symbol->kind == SYMBOL_FIELD_VALUE) {
    print_object(out, symbol->parent);
    fprintf(out, "+%u", symbol->number);
  } else {
    fputc('"', out);
    for (const uint8_t *at = (const uint8_t *)symbol->text; *at; at++)
      fprintf(out, *at < ' ' || *at > '~' || *at == '"' || *at == '\\' ? "\\%02x" : "%c", *at);
    fputc('"', out);
  }
}

static void print_value(FILE *out, Node *node) {
  node = ir_current(node);
  Value bits = {.j = node->number};
  if (!ir_is_constant(node))
    fprintf(out, "%%%u", node->id);
  else if (node->op == IR_OBJECT)
    print_object(out, node->symbol);
  else if (node->op == IR_CLASS)
    fprintf(out, "class(%s)", node->class->name);
  else if (node->type == TYPE_REF)
    fputs("null", out);
  else if (node->type == TYPE_F32 && __builtin_isnan(bits.f))
    fprintf(out, "nan(%x)F", bits.i);
  else if (node->type == TYPE_F64 && __builtin_isnan(bits.d))
    fprintf(out, "nan(%" PRIx64 ")D", bits.j);
  else if (node->type == TYPE_F32)
    fprintf(out, "%.9gF", bits.f);
  else if (node->type == TYPE_F64)
    fprintf(out, "%.17gD", bits.d);
  else
    fprintf(out, "%" PRId64 "%s", node->number, node->type == TYPE_I64 ? "L" : "");
}

static void print_operand(FILE *out, const Node *node) {
  if (node->kind) fprintf(out, ".%c", node->kind);
  if (node->op == IR_COMPARE)
    fprintf(out, ".%s", IR_CONDITION_NAMES[node->number]);
  else if (node->op != IR_SWITCH && (node->number || node->op == IR_PARAMETER))
    fprintf(out, " #%" PRId64, node->number);
  switch (ir_op_info[node->op].operand) {
  case CLASS_OPERAND: fprintf(out, " %s", node->class->name); break;
  case FIELD_OPERAND: fprintf(out, " %s.%s", node->field->owner->name, node->field->name); break;
  case METHOD_OPERAND: fputc(' ', out), print_method(out, node->method); break;
  case TEXT_OPERAND: fprintf(out, " %s", node->text); break;
  case NO_OPERAND: break;
  }
}

static void print_facts(FILE *out, const Facts *facts) {
  if (!facts->class && !facts->non_null && !facts->likely) return;
  fprintf(out, " {%s%s%s", facts->non_null ? "nonnull " : "", facts->exact ? "exact " : "",
          facts->class ? facts->class->name : "any");
  if (facts->likely && !facts->exact) fprintf(out, " likely %s", facts->likely->name);
  fputc('}', out);
}

static bool has_site(const Node *node) { return ir_effects(node) & FX_THROWS || node->op == IR_POLL; }

// `scopes` numbers the inlined ones.
static void print_site(FILE *out, const AddressMap *scopes, const Scope *scope, uint16_t bci) {
  fprintf(out, " at %u", bci);
  if (scope->parent) fprintf(out, " in %s.%u", scope->method->name, address_map_get(scopes, scope));
}

static void declare_scope(FILE *out, AddressMap *scopes, const Scope *scope) {
  if (!scope->parent || address_map_get(scopes, scope)) return;
  declare_scope(out, scopes, scope->parent);
  address_map_put(scopes, scope, scopes->count + 1);
  fprintf(out, "inlined %s.%u = ", scope->method->name, address_map_get(scopes, scope));
  print_method(out, scope->method);
  print_site(out, scopes, scope->parent, scope->parent_bci);
  fputc('\n', out);
}

static void print_label(FILE *out, const Block *block) {
  fprintf(out, "b%u", block->id);
  for (uint32_t i = 0; i < block->predecessors.count; i++)
    fprintf(out, "%sb%u", i ? ", " : " from ", block->predecessors.items[i]->id);
  if (block->handler) fprintf(out, " handler b%u", block->handler->id);
  if (block->weight != 0) fprintf(out, " weight %.9g", block->weight);
  fprintf(out, "%s%s: ; runs %.3g%s\n", block->is_versioned ? " versioned" : "", block->is_fallback ? " fallback" : "",
          block->frequency, block->loop && block->loop->header == block ? ", loop" : "");
}

static void print_node(FILE *out, const AddressMap *scopes, const Node *node) {
  fputs("  ", out);
  if (node->type != TYPE_VOID) fprintf(out, "%%%u: %s = ", node->id, IR_TYPE_NAMES[node->type]);
  fputs(ir_op_info[node->op].text, out);
  print_operand(out, node);
  EACH_INPUT (input, node) {
    fputs(input == node->inputs ? " " : ", ", out);
    print_value(out, *input);
  }
  print_facts(out, &node->facts);
  if (node == node->block->last) {
    const BlockList *successors = &node->block->successors;
    for (uint32_t i = 0; i < successors->count && (i == 0 || node->op != IR_SWITCH); i++)
      fprintf(out, "%sb%u", i ? ", " : " -> ", successors->items[i]->id);
    for (uint32_t i = 0; node->op == IR_SWITCH && i < node->number; i++)
      fprintf(out, ", %d: b%u", node->cases[i].key, successors->items[node->cases[i].successor]->id);
  }
  if (has_site(node)) print_site(out, scopes, node->scope, node->bci);
  fputc('\n', out);
}

void ir_print(FILE *out, const Function *function) {
  fputs("func ", out);
  print_method(out, function->method);
  fputs(" {\n", out);
  AddressMap scopes = {0};
  EACH_BLOCK (block, function->blocks) {
    EACH_NODE (node, block)
      if (has_site(node)) declare_scope(out, &scopes, node->scope);
  }
  EACH_BLOCK (block, function->blocks) {
    print_label(out, block);
    EACH_NODE (node, block) print_node(out, &scopes, node);
  }
  fputs("}\n", out);
  address_map_free(&scopes);
}
