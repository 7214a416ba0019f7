#include "compiler/ir/symbol.h"

#include "compiler/ir/vm_queries.h"
#include "runtime/base/map.h"
#include "runtime/class/loader.h"
#include "runtime/heap/strings.h"

#include <stdio.h>

static Arena symbol_arena;
static Map symbols;

static bool resolve(Symbol *symbol) {
  const Symbol *parent = symbol->parent;
  switch (symbol->kind) {
  case SYMBOL_CLASS:
    symbol->class = parent ? query_generated_class(parent->class, symbol->text)
                           : query_class_named(loader_builtin(symbol->number), symbol->text);
    return symbol->class;
  case SYMBOL_METHOD:
    if (symbol->number >= class_members(parent->class)->method_count) return false;
    symbol->method = &class_members(parent->class)->methods[symbol->number];
    return true;
  case SYMBOL_BRIDGE:
  case SYMBOL_COUNTERS: symbol->method = parent->method; return true;
  case SYMBOL_MIRROR: symbol->object = class_mirror(parent->class); return true;
  case SYMBOL_STRING: symbol->object = string_intern_utf8(symbol->text); return true;
  case SYMBOL_FIELD_VALUE: symbol->object = get_ref(parent->object, symbol->number); return symbol->object;
  }
  return false;
}

// `class` is the answer for a class symbol, where the caller has it.
static Symbol *intern(Symbol wanted) {
  char buffer[512];
  uint32_t parent = wanted.parent ? wanted.parent->id + 1 : 0;
  const char *key = buffer;
  if ((size_t)snprintf(buffer, sizeof buffer, "%x %x %x %s", wanted.kind, parent, wanted.number, wanted.text) >=
      sizeof buffer)
    key = arena_format(&symbol_arena, "%x %x %x %s", wanted.kind, parent, wanted.number, wanted.text);
  Symbol *symbol = map_get(&symbols, key);
  if (symbol) return symbol;
  if (!wanted.class && !resolve(&wanted)) return NULL;
  symbol = ARENA_NEW(&symbol_arena, Symbol, 1);
  *symbol = wanted;
  symbol->id = symbols.count;
  symbol->key = arena_text(&symbol_arena, key);
  symbol->text = arena_text(&symbol_arena, wanted.text);
  map_put(&symbols, symbol->key, symbol);
  return symbol;
}

Symbol *symbol_get(SymbolKind kind, Symbol *parent, uint32_t number, const char *text) {
  return intern((Symbol){.kind = kind, .parent = parent, .number = number, .text = text});
}

bool class_has_symbol(const Class *class) {
  if (class->element) return class_has_symbol(class_element(class)) && !(class_element(class)->flags & CLASS_HIDDEN);
  return class->flags & CLASS_GENERATED ? class_has_symbol(class->host) : !(class->flags & CLASS_HIDDEN);
}

Symbol *symbol_of_class(Class *class) {
  return intern((Symbol){.kind = SYMBOL_CLASS,
                         .parent = class->flags & CLASS_GENERATED ? symbol_of_class(class->host) : NULL,
                         .number = loader_kind(class->loader),
                         .text = class->name,
                         .class = class});
}

Symbol *symbol_of_method(Method *method) {
  return symbol_get(SYMBOL_METHOD, symbol_of_class(method->owner), method->index, "");
}

Symbol *symbol_of_mirror(Class *class) { return symbol_get(SYMBOL_MIRROR, symbol_of_class(class), 0, ""); }

uint32_t symbol_count(void) { return symbols.count; }
