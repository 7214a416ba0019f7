// The state of translating one method's bytecode, shared by the files that do it.
#pragma once

#include "compiler/ir/build.h"
#include "compiler/ir/bytecode_blocks.h"
#include "runtime/classfile/opcodes.h"

typedef struct {
  Cursor at;
  Method *method;
  const ClassFile *file;
  Node **locals, **stack; // One array. A long or double is followed by a null.
  uint32_t depth;
  BytecodeBlock **blocks, *current;
  VECTOR(BytecodeBlock *) waiting;
  Block *outer_handler; // Where exceptions go that the bytecode does not catch.
  bool in_try;          // The cursor's block has a landing that sees today's locals.
  uint32_t *counter_at; // When the binary records a profile: the first word of each site, by bci.
  Block *exit;
  Node *result; // A phi in `exit`.
} Builder;

static inline void builder_push(Builder *builder, Node *value) {
  if (value->type == TYPE_VOID) return;
  builder->stack[builder->depth++] = value;
  if (value->type == TYPE_I64 || value->type == TYPE_F64) builder->stack[builder->depth++] = NULL;
}

static inline Node *builder_pop(Builder *builder) {
  Node *value = builder->stack[--builder->depth];
  return value ? value : builder->stack[--builder->depth];
}

// The cursor, made ready for nodes that throw.
Cursor *builder_throwing(Builder *builder);

// `parameters` are those of the method. False if it must be left to the interpreter.
bool build_bytecode(Cursor *cursor, Node *const *parameters, uint32_t parameter_count);
// An instruction that does not end its block.
void build_instruction(Builder *builder, const Instruction *instruction);
// An instruction that names a constant.
void build_symbolic_instruction(Builder *builder, const Instruction *instruction);
// Returns the result, which may have no type. The cursor is left in the block that returns.
Node *build_intrinsic(Cursor *cursor, const Method *method, Node *const *parameters, uint32_t parameter_count);
