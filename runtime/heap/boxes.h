// Primitive values, to and from their wrapper objects. A kind is a descriptor's letter.
#pragma once

#include "runtime/heap/object.h"

// As the wrapper's valueOf does. Kind 'L' gives the reference itself, and 'V' null. May collect.
Object *box_value(char kind, Value value);

// Returns the kind of the wrapped value, or 0 if the object is null or no wrapper. Never collects.
char unbox_value(const Object *box, Value *value);

// Applies an identity or widening conversion (JLS 5.1.2). Returns false if there is none.
bool widen_value(char from, char to, Value *value);

// The primitive of this kind at an address.
Value primitive_load(char kind, const void *address);
void primitive_store(char kind, void *address, Value value);
