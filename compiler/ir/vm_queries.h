// What the compiler asks of its VM. Where the VM throws, these give null or false: the program meets the error at run
// time, if it gets there.
#pragma once

#include "runtime/class/class.h"

// Also takes the name of a primitive class.
Class *query_class_named(Loader *loader, const char *name);
// The class of the descriptor type that starts at `type`, as `from` sees it.
Class *query_type(const Class *from, const char *type);
Class *query_array_of(Class *element);
Class *query_generated_class(Class *host, const char *name);
bool query_link(Class *class);

Class *query_class(Class *from, uint16_t index);
Field *query_field(Method *from, uint16_t index, uint8_t opcode);
Method *query_method(Method *from, uint16_t index, uint8_t opcode);
Method *query_call_site(Class *host, uint16_t index);

// Whether the class is the JDK's, whose compiled code knows nothing of the application.
bool class_is_library(const Class *class);

// "java/lang/String.length()I"
const char *method_full_name(Arena *arena, const Method *method);
