// A symbol names something that code refers to, in a way that means the same in every build: cached code holds
// symbols, and each link gives them addresses. Symbols are unique and never freed. Only the VM's thread makes them.
#pragma once

#include "runtime/class/class.h"

typedef enum : uint8_t {
  SYMBOL_CLASS,       // `text` in the built-in loader `number`. A generated class has its host as parent.
  SYMBOL_METHOD,      // The method `number` of the parent class.
  SYMBOL_BRIDGE,      // The instruction at `number` in the parent method, run by the interpreter.
  SYMBOL_COUNTERS,    // Of the parent method, in an instrumented binary.
  SYMBOL_MIRROR,      // Of the parent class.
  SYMBOL_STRING,      // The interned `text`.
  SYMBOL_FIELD_VALUE, // What the parent object of the base heap refers to at the offset `number`.
} SymbolKind;

typedef struct Symbol {
  SymbolKind kind;
  uint32_t id; // Dense, in order of creation.
  struct Symbol *parent;
  uint32_t number;
  const char *text;
  const char *key; // All of the above as unique text.
  union {
    Class *class;
    Method *method; // Also of a bridge and of counters.
    Object *object;
  };
} Symbol;

// Finds what the description names, loading classes as needed. Null if there is no such thing.
Symbol *symbol_get(SymbolKind kind, Symbol *parent, uint32_t number, const char *text);

// A hidden class that the JDK defined has no name to find it by.
bool class_has_symbol(const Class *class);
Symbol *symbol_of_class(Class *class);
Symbol *symbol_of_method(Method *method);
Symbol *symbol_of_mirror(Class *class);

static inline bool symbol_is_object(const Symbol *symbol) { return symbol->kind >= SYMBOL_MIRROR; }
uint32_t symbol_count(void);
