// Decides how much code each method is worth. Without a profile that is a guess, and its price is build time, so
// the larger a jar is, the less each of its methods gets.
#pragma once

#include "compiler/opt/passes.h"

// Tells of a class of the application, before any effort is asked for.
void effort_add_class(Class *class);

// Whether the class is in the main class's package, and that is small.
bool is_small_own_code(const Class *class);

// For a function as ir_build leaves it.
Effort effort_for(const BuildOptions *options, const Function *function);

// An initialiser runs once, and a long one is mostly tables, which are smaller and no slower as bytecode.
bool is_better_interpreted(const Function *function);
