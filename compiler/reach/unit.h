// A unit is the result of compiling one method: its machine code, and all that the code refers to or may lead to.
#pragma once

#include "compiler/llvm/backend.h"

typedef enum : uint8_t {
  EDGE_CALL,       // Of a method.
  EDGE_DISPATCH,   // Of whatever overrides a method.
  EDGE_NEW,        // Of a class.
  EDGE_INITIALIZE, // Of a class.
  EDGE_NAME,       // A class's mirror is used as a value, so the class may be used through reflection.
} EdgeKind;

typedef struct {
  uint32_t symbol;
  EdgeKind kind;
  bool is_exceptional;
  uint16_t unused;
} Edge;

// Scope n + 1 of the code's sites.
typedef struct {
  uint32_t method; // Its symbol.
  uint16_t parent, parent_bci;
} UnitScope;

typedef struct Unit {
  Method *method;
  const struct Unit *cause; // The unit that first led to it, or null for a root.
  VECTOR(Symbol *) symbols;
  VECTOR(Edge) edges;
  VECTOR(UnitScope) scopes;
  CacheKey ir_key; // Of all that the back end reads. Where it is the same, so is the code.
  Bytes code;      // A MachineCode, or null for a method that is interpreted.
} Unit;

typedef VECTOR(Unit *) UnitList;

// Fills all but the code from the optimised function, and gives its nodes their symbols.
void unit_describe(Unit *unit, Function *function, Effort effort);
