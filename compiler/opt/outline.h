// Keeps the code that builds and throws an exception out of a method's callers. Where the way to it depends only on the
// arguments and has no effect, as in a check of preconditions, the inlined copy calls the method itself, to throw.
#pragma once

#include "compiler/ir/ir.h"

// The `number` of such a call, whose place is that of the call that was inlined.
enum { CALL_THROWS_ANEW = 2 };

// For a template.
void outline_throws(Function *function);
