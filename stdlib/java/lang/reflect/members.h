// The objects of java.lang.reflect that stand for fields and methods. Their `slot` is the member's index in its class.
#pragma once

#include "runtime/class/class.h"

// Never collect. `executable` is a Method or a Constructor.
Field *reflected_field(const Object *field);
Method *reflected_method(const Object *executable);

// These may collect and throw. A method named <init> gives a Constructor.
Object *reflect_field(const Field *field);
Object *reflect_method(const Method *method);

// Whether not even setAccessible lets a program write to it.
bool field_is_trusted_final(const Field *field);
