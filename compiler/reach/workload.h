// Keeps huge functions away from the parts of LLVM whose time grows faster than their input.
#pragma once

#include "compiler/opt/passes.h"

// The effort, or a lower one that the back end can afford for this optimised function.
Effort workload_effort(const Function *function, Effort effort);

// Whether it keeps so many references across so many calls that it is better left to the interpreter.
bool workload_is_excessive(const Function *function);
