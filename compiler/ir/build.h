// Builds the IR of one method: from its bytecode, or for a native, replaced or intrinsic method from what it means.
#pragma once

#include "compiler/ir/ir.h"

// Tidy, and with nothing inlined. Null for a method that is left to the interpreter: one that is abstract or unbound,
// whose class does not link, that has subroutines, or that catches a class which does not resolve.
Function *ir_build(Method *method);

// Whether the method means a few nodes, which are better than any call.
bool ir_is_intrinsic(const Method *method);

// Whether the method runs only once the class's initialisation has ended, or has begun on the same thread.
bool method_follows_check(const Method *method, const Class *class);

// A call, with the type and facts of its result.
Node *ir_add_call(Cursor *cursor, IrOp op, Method *method, uint32_t argument_count, Node *const *arguments);
// These add nothing where nothing is needed.
void ir_add_initialize(Cursor *cursor, Class *class);
Node *ir_add_null_check(Cursor *cursor, Node *value);
Node *ir_add_narrow(Cursor *cursor, Node *value, char kind);
