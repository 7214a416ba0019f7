#include "compiler/ir/parse.h"

#include "compiler/driver/files.h"
#include "compiler/image/base_heap.h"
#include "compiler/ir/flow.h"
#include "compiler/ir/print.h"
#include "compiler/ir/vm_queries.h"
#include "runtime/base/map.h"
#include "runtime/class/loader.h"
#include "runtime/heap/heap.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

// Names such as %7 and b7 keep their numbers as ids. Other names are numbered after them.
enum { LARGEST_ID = 1 << 24 };

static const char PUNCTUATION[] = ",:{}";

typedef struct {
  const char *path, *rest;
  unsigned line;
  char *word; // The one in hand: "\n" at the end of a line, and "" at the end of the text.
  Arena arena;
  // Of the current function. A value is a stand-in, whose replacement is set where it is defined.
  Cursor at;
  Map values, blocks, scopes;
} Parser;

static _Noreturn PRINTF(2) void refuse(const Parser *self, const char *format, ...) {
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  build_error("%s:%u: %s", self->path, self->line, message);
}

static bool is(const Parser *self, const char *word) { return strcmp(self->word, word) == 0; }
static bool at_line_end(const Parser *self) { return is(self, "\n") || is(self, ""); }

// Returns the word in hand, and reads the next. A word that starts with ';' starts a comment.
static char *take(Parser *self) {
  char *taken = self->word;
  self->line += is(self, "\n");
  const char *start = self->rest + strspn(self->rest, " \t\r");
  if (*start == ';') start += strcspn(start, "\n");
  const char *end = *start == '"' ? start + 1 + strcspn(start + 1, "\"\n") : start;
  end += strcspn(end, " \t\r\n,:{}");
  if (end == start && *start) end++;
  self->word = arena_copy(&self->arena, start, (size_t)(end - start));
  self->rest = end;
  return taken;
}

static bool accept(Parser *self, const char *word) { return is(self, word) && take(self); }

static void expect(Parser *self, const char *word) {
  if (!accept(self, word)) refuse(self, "expected %s", *word == '\n' ? "the end of the line" : word);
}

static char *take_name(Parser *self) {
  if (at_line_end(self) || strchr(PUNCTUATION, *self->word)) refuse(self, "expected a name or a value");
  return take(self);
}

static int64_t whole_number(const Parser *self, const char *text, int64_t least, int64_t most) {
  char *end = NULL;
  errno = 0;
  int64_t number = strtoll(text, &end, 10);
  if (end == text || *end || errno || number < least || number > most) refuse(self, "bad number %s", text);
  return number;
}

static unsigned name_index(const Parser *self, const char *name, const char *const *names, unsigned count) {
  for (unsigned i = 0; i < count; i++)
    if (strcmp(name, names[i]) == 0) return i;
  refuse(self, "unknown word %s", name);
}

// Ends the text at the separator, and returns what followed it, or null.
static char *cut(char *separator) {
  if (separator) *separator++ = 0;
  return separator;
}

static Class *class_named(Parser *self, const char *name) {
  Class *class = query_class_named(loader_builtin(LOADER_APP), name);
  // A generated class is named after its host.
  for (const char *at = name; !class && (at = strstr(at, "$$")); at++) {
    Class *host = query_class_named(loader_builtin(LOADER_APP), arena_copy(&self->arena, name, (size_t)(at - name)));
    if (host) class = query_generated_class(host, name);
  }
  if (!class) refuse(self, "no class %s", name);
  return class;
}

static Field *take_field(Parser *self) {
  char *owner = take_name(self);
  const char *name = cut(strchr(owner, '.'));
  Field *field = name ? class_declared_field(class_named(self, owner), name, NULL) : NULL;
  if (!field) refuse(self, "no field %s in %s", name ? name : "is named", owner);
  return field;
}

// The descriptor may be left out.
static Method *take_method(Parser *self) {
  char *owner = take_name(self);
  const char *member = cut(strchr(owner, '.'));
  const char *name = member ? arena_copy(&self->arena, member, strcspn(member, "(")) : NULL;
  Method *method = name ? class_declared_method(class_named(self, owner), name, strchr(member, '(')) : NULL;
  if (!method) refuse(self, "no method %s in %s", member ? member : "is named", owner);
  return method;
}

static void unescape(const Parser *self, char *text) {
  char *out = text;
  for (const char *at = text; *at; out++) {
    bool is_escape = *at == '\\';
    if (is_escape && strspn(at + 1, "0123456789abcdef") < 2) refuse(self, "bad escape in a string");
    *out = is_escape ? (char)strtoul((char[]){at[1], at[2], 0}, NULL, 16) : *at;
    at += is_escape ? 3 : 1;
  }
  *out = 0;
}

// A string or a mirror, then "+offset" for each field on the way from there.
static Symbol *object_named(Parser *self, char *word) {
  char *offsets = cut(*word == '"' ? strchr(word + 1, '"') : strchr(word, ')'));
  if (!offsets) refuse(self, "%s does not end", word);
  if (*word == '"') unescape(self, word);
  Symbol *symbol = *word == '"' ? symbol_get(SYMBOL_STRING, NULL, 0, word + 1)
                                : symbol_of_mirror(class_named(self, text_after(word, "mirror(")));
  if (*offsets && symbol->parent) base_heap_is_initialized(symbol->parent->class); // It may set the statics.
  for (const char *offset; (offset = strtok_r(offsets, "+", &offsets));) {
    int64_t last = (int64_t)(object_size(symbol->object) - sizeof(Ref));
    symbol = symbol_get(SYMBOL_FIELD_VALUE, symbol, (uint32_t)whole_number(self, offset, sizeof(Object), last), "");
    if (!symbol) refuse(self, "the field at %s is null", offset);
  }
  return symbol;
}

static int64_t float_bits(const Parser *self, const char *text, IrType type) {
  if (text_after(text, "nan(")) return (int64_t)strtoull(text_after(text, "nan("), NULL, 16);
  char *end = NULL;
  Value bits = {0};
  if (type == TYPE_F32)
    bits.f = strtof(text, &end);
  else
    bits.d = strtod(text, &end);
  if (end == text || *end) refuse(self, "bad number %s", text);
  return bits.j;
}

static Node *number_named(const Parser *self, char *word) {
  char *last = word + strlen(word) - 1;
  IrType type = *last == 'L' ? TYPE_I64 : *last == 'F' ? TYPE_F32 : *last == 'D' ? TYPE_F64 : TYPE_I32;
  if (type != TYPE_I32) cut(last);
  int64_t most = type == TYPE_I32 ? INT32_MAX : INT64_MAX;
  return ir_constant(self->at.function, type,
                     type >= TYPE_F32 ? float_bits(self, word, type) : whole_number(self, word, -most - 1, most));
}

static Node *stand_in(Parser *self, const char *name) {
  if (!map_get(&self->values, name)) map_put(&self->values, name, ARENA_NEW(&self->arena, Node, 1));
  Node *value = map_get(&self->values, name);
  value->text = name;
  return value;
}

static Node *take_value(Parser *self) {
  Function *function = self->at.function;
  char *word = take_name(self);
  if (*word == '%') return stand_in(self, word);
  if (strcmp(word, "null") == 0) return ir_constant(function, TYPE_REF, 0);
  if (*word == '"' || text_after(word, "mirror(")) return ir_object(function, object_named(self, word));
  if (!text_after(word, "class(")) return number_named(self, word);
  cut(strchr(word, ')'));
  return ir_class(function, class_named(self, text_after(word, "class(")));
}

// The id that a name such as %7 or b7 asks for, or else `otherwise`.
static uint32_t id_in(const char *name, uint32_t otherwise) {
  size_t digits = strspn(name + 1, "0123456789");
  bool is_number = (*name == '%' || *name == 'b') && digits && !name[1 + digits] && name[1] != '0';
  return is_number && strtoul(name + 1, NULL, 10) < LARGEST_ID ? (uint32_t)strtoul(name + 1, NULL, 10) : otherwise;
}

static Block *take_block(Parser *self) {
  const char *name = take_name(self);
  Block *block = map_get(&self->blocks, name);
  if (block) return block;
  block = self->blocks.count ? ir_block_new(self->at.function, NULL) : self->at.function->blocks.items[0];
  block->id = id_in(name, block->id);
  map_put(&self->blocks, name, block);
  return block;
}

static Facts take_facts(Parser *self) {
  Facts facts = {0};
  if (!accept(self, "{")) return facts;
  facts.non_null = accept(self, "nonnull");
  facts.exact = accept(self, "exact");
  if (facts.exact || (!accept(self, "any") && !is(self, "}"))) facts.class = class_named(self, take_name(self));
  facts.likely = accept(self, "likely") ? class_named(self, take_name(self)) : facts.exact ? facts.class : NULL;
  expect(self, "}");
  return facts;
}

// "at BCI in SCOPE", where either part may be left out.
static void take_site(Parser *self, Scope **scope, uint16_t *bci) {
  *bci = accept(self, "at") ? (uint16_t)whole_number(self, take_name(self), 0, UINT16_MAX) : 0;
  const char *name = accept(self, "in") ? take_name(self) : NULL;
  *scope = name ? map_get(&self->scopes, name) : self->at.function->scope;
  if (!*scope) refuse(self, "no scope %s", name);
}

static void take_scope(Parser *self) {
  const char *name = take_name(self);
  expect(self, "=");
  Method *method = take_method(self);
  Scope *parent = NULL;
  uint16_t bci = 0;
  take_site(self, &parent, &bci);
  map_put(&self->scopes, name, ir_scope_new(self->at.function, method, parent, bci));
}

static void take_label(Parser *self) {
  Block *block = self->at.block = take_block(self);
  if (block->first) refuse(self, "this block is defined twice");
  if (accept(self, "from")) {
    do block_list_push(self->at.function, &block->predecessors, take_block(self));
    while (accept(self, ","));
  }
  if (accept(self, "handler")) block->handler = take_block(self);
  if (accept(self, "weight")) block->weight = (Value){.j = float_bits(self, take_name(self), TYPE_F32)}.f;
  block->is_versioned = accept(self, "versioned");
  block->is_fallback = accept(self, "fallback");
  expect(self, ":");
}

// IR_OP_COUNT if the word names no operation that stands in a block.
static IrOp operation_named(const char *word) {
  size_t length = strcspn(word, ".");
  IrOp op = IR_PARAMETER;
  while (op < IR_OP_COUNT && (strncmp(word, ir_op_info[op].text, length) != 0 || ir_op_info[op].text[length])) op++;
  return op;
}

// All of a node up to its inputs.
static void take_operation(Parser *self, Node *node) {
  char *word = take_name(self);
  const char *suffix = cut(strchr(word, '.'));
  if ((node->op = operation_named(word)) == IR_OP_COUNT) refuse(self, "unknown operation %s", word);
  if (node->op == IR_COMPARE)
    node->number = name_index(self, suffix ? suffix : "", IR_CONDITION_NAMES, COUNT_OF(IR_CONDITION_NAMES));
  else if (suffix && (strlen(suffix) != 1 || !strchr("ZBCSIJFDL", node->kind = *suffix)))
    refuse(self, "unknown kind %s", suffix);
  if (*self->word == '#' && node->op != IR_COMPARE && node->op != IR_SWITCH)
    node->number = whole_number(self, take(self) + 1, -1, LARGEST_ID);
  switch (ir_op_info[node->op].operand) {
  case CLASS_OPERAND: node->class = class_named(self, take_name(self)); break;
  case FIELD_OPERAND: node->field = take_field(self); break;
  case METHOD_OPERAND: node->method = take_method(self); break;
  case TEXT_OPERAND: node->text = arena_text(&self->at.function->arena, take_name(self)); break;
  case NO_OPERAND: break;
  }
  if (node->op == IR_CALL_NATIVE && !node->method->binding) refuse(self, "this method has no native");
}

static void take_successors(Parser *self, Node *node) {
  Function *function = self->at.function;
  BlockList *successors = &node->block->successors;
  VECTOR(SwitchCase) cases = {0};
  do {
    bool is_case = node->op == IR_SWITCH && successors->count;
    jint key = is_case ? (jint)whole_number(self, take_name(self), INT32_MIN, INT32_MAX) : 0;
    if (is_case) expect(self, ":");
    Block *target = take_block(self);
    uint32_t index = is_case ? block_list_index(successors, target) : successors->count;
    if (index == successors->count) block_list_push(function, successors, target);
    if (is_case) VECTOR_PUSH(&cases, (SwitchCase){key, index});
  } while (accept(self, ","));
  if (!cases.count) return;
  node->cases = arena_copy(&function->arena, cases.items, cases.count * sizeof *cases.items);
  node->number = cases.count;
  free(cases.items);
}

static void take_node(Parser *self) {
  Function *function = self->at.function;
  Node model = {0};
  Node *named = *self->word == '%' ? stand_in(self, take(self)) : NULL;
  if (named) {
    if (named->replacement) refuse(self, "%s is defined twice", named->text);
    expect(self, ":");
    model.type = name_index(self, take_name(self), IR_TYPE_NAMES, COUNT_OF(IR_TYPE_NAMES));
    expect(self, "=");
  }
  take_operation(self, &model);
  VECTOR(Node *) inputs = {0};
  bool has_inputs = !at_line_end(self) && !is(self, "{") && !is(self, "->") && !is(self, "at") && !is(self, "in");
  for (; has_inputs; has_inputs = accept(self, ",")) VECTOR_PUSH(&inputs, take_value(self));
  model.inputs = inputs.items;
  model.input_count = inputs.count;
  model.facts = take_facts(self);
  if (!self->at.block) refuse(self, "a node needs a block");
  Node *node = ir_add_copy(&self->at, &model);
  free(inputs.items);
  if (accept(self, "->")) take_successors(self, node);
  take_site(self, &node->scope, &node->bci);
  if (named) (named->replacement = node)->id = id_in(named->text, node->id);
  if ((node->op == IR_GET_VARIABLE || node->op == IR_SET_VARIABLE) && node->number >= function->variable_count)
    function->variable_count = (uint32_t)node->number + 1;
}

// A block without "from" has its predecessors in the order in which the text first names them.
static void connect_blocks(const Parser *self, Function *function) {
  bool *is_listed = must_allocate(function->block_count);
  uint32_t *edge_counts = must_allocate(function->block_count * sizeof *edge_counts);
  EACH_BLOCK (block, function->blocks) is_listed[block->id] = block->predecessors.count;
  EACH_BLOCK (block, function->blocks) {
    if (!block->first) refuse(self, "a block of this function is empty, or not defined");
    EACH_BLOCK (to, block->successors) {
      if (!is_listed[to->id]) block_list_push(function, &to->predecessors, block);
      if (block_list_index(&to->predecessors, block) == to->predecessors.count)
        refuse(self, "a \"from\" lacks a block");
      edge_counts[to->id]++;
    }
  }
  EACH_BLOCK (block, function->blocks)
    if (edge_counts[block->id] != block->predecessors.count) refuse(self, "a \"from\" has a block too many");
  free(is_listed);
  free(edge_counts);
}

static void connect_values(const Parser *self, const Function *function) {
  EACH_BLOCK (block, function->blocks) {
    EACH_NODE (node, block) {
      EACH_INPUT (input, node) {
        if ((*input)->op == IR_CONSTANT && (*input)->text && !(*input)->replacement)
          refuse(self, "%s is not defined", (*input)->text);
        *input = ir_current(*input);
      }
    }
  }
}

// Looks ahead to the function's end.
static uint32_t largest_id(Parser *self) {
  Parser ahead = {.rest = self->rest, .word = self->word};
  uint32_t largest = 0;
  while (!is(&ahead, "") && !is(&ahead, "func")) {
    uint32_t id = id_in(take(&ahead), 0);
    if (id > largest) largest = id;
  }
  arena_free(&ahead.arena);
  return largest;
}

static Function *take_function(Parser *self) {
  expect(self, "func");
  Function *function = ir_function_new(take_method(self));
  function->node_count = function->block_count = largest_id(self) + 1;
  self->at = (Cursor){.function = function};
  expect(self, "{");
  while (expect(self, "\n"), !is(self, "}")) {
    if (is(self, "\n")) continue;
    if (accept(self, "inlined"))
      take_scope(self);
    else if (*self->word == '%' || operation_named(self->word) != IR_OP_COUNT)
      take_node(self);
    else
      take_label(self);
  }
  connect_blocks(self, function);
  connect_values(self, function);
  expect(self, "}");
  map_free(&self->values);
  map_free(&self->blocks);
  map_free(&self->scopes);
  self->values = self->blocks = self->scopes = (Map){0};
  ir_analyze(function);
  return function;
}

FunctionList ir_parse(const char *path, const char *text) {
  Parser self = {.path = path, .rest = text, .word = "\n"};
  FunctionList functions = {0};
  while (!is(&self, ""))
    if (!accept(&self, "\n")) VECTOR_PUSH(&functions, take_function(&self));
  arena_free(&self.arena);
  return functions;
}
