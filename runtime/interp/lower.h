// Lowers the call sites of javac's bootstraps (lambdas, concatenation, record methods, type and enum switches) to
// ordinary bytecode in a generated class, for the compiler and the interpreter alike.
#pragma once

#include "runtime/class/class.h"

// A static method whose call does what the invokedynamic constant `index` of `host` does, and has the same parameters
// and result. Its class still needs initialising. Null where only java.lang.invoke can link the site: another
// bootstrap, or arguments that it would refuse. May collect, and throws what resolving the arguments throws.
Method *lower_call_site(Class *host, uint16_t index);

// For the compiler's VM: if this initialised class is that of a lambda which captures nothing, makes its one instance.
void lower_make_instance(Class *class);

// The constant that a generated class was made for, which its name ends in.
uint16_t lowered_site_index(Class *host, const char *class_name);
