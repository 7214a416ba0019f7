// The local rules of `simplify`. Each looks at one node, whose inputs are current and carry all that is known there.
// A rule may edit the node, and add nodes before it. It returns the node to keep it, another value to replace it, or
// null to remove it.
#pragma once

#include "compiler/ir/ir.h"

Node *fold_arithmetic(Function *function, Node *node);
Node *fold_object_operation(Function *function, Node *node);
Node *fold_call(Function *function, Node *node);
// A call of a constant VarHandle, which was built as a bridge.
Node *fold_var_handle(Function *function, Node *bridge);

// Whether only a constructor writes the field, whatever the program does: reflection cannot write the final fields of
// records and hidden classes, and programs cannot reach those of the JDK without opening its modules.
bool field_is_stable(const Field *field);
// Integer.valueOf and its kin.
bool method_is_boxing(const Method *method);
