// Calls from C into Java. Each runs machine code where there is some, and may collect and throw.
// Arguments need no roots: they are copied before anything can collect.
#pragma once

#include "runtime/class/known.h"

// Runs exactly this method, whose class is initialised. `arguments` has one entry for each, the receiver first.
Value call_method(Method *method, const Value *arguments);

// Takes the receiver, if there is one, and then the parameters, as C values of the descriptor's types.
// Initialises the class for a static method, and dispatches on the receiver for a virtual one.
Value call_java(const Known *method, ...);

// Initialises the constructor's class, allocates an instance and runs the constructor.
void *new_object(const Known *constructor, ...);
