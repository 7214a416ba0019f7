// Resolution of symbolic references, with access checks (JVMS 5.4.3, 5.4.4).
// Results and failures are remembered by constant. These may collect and throw, and initialise nothing.
#pragma once

#include "runtime/class/class.h"

Class *resolve_class(Class *from, uint16_t index);
Object *resolve_string(Class *from, uint16_t index);

// These also make the linking checks of the instruction `opcode` in the method `from`: static or not, writes to finals.
Field *resolve_field(Method *from, uint16_t index, uint8_t opcode);
// For invokespecial, the result is the method that runs. A signature-polymorphic call gives the native declaration.
Method *resolve_method(Method *from, uint16_t index, uint8_t opcode);

// Look-ups through supertypes, without access checks. Null when there is no such member. They never collect.
Field *lookup_field(Class *class, const char *name, const char *descriptor);
Method *lookup_method(Class *class, const char *name, const char *descriptor);

bool class_is_accessible(Class *from, Class *target);
// For a member of `owner` with these access flags, named through the class `named`.
bool member_is_accessible(Class *from, Class *named, Class *owner, uint16_t access);
Class *class_nest_host(Class *class);

// Throws the error for a virtual or interface call whose selected method is null or abstract.
_Noreturn void throw_selection_error(Class *receiver, Method *resolved, Method *selected);

// Objects that live as long as a class, such as resolved constants and call site appendices, are kept in its mirror.
// `class_keep` returns the index to get the object by. `class_kept` never collects.
uint32_t class_keep(Class *class, Object *object);
Object *class_kept(const Class *class, uint32_t index);

// Parts of resolution that method handles need too. Each throws the LinkageError of its step.
void require_accessible(Class *from, Class *class);
// That `named` is a class or an interface, as the invoke instruction or the method constant wants.
void check_named_kind(const Class *named, uint8_t opcode);
void check_constant_kind(const ClassFile *file, uint16_t index, const Class *named);
Field *require_field(Class *named, const char *name, const char *descriptor);
// Also checks access, unless `from` is null.
Method *require_method(Class *from, Class *named, const char *name, const char *descriptor);
void check_staticness(const Class *named, const Method *method, uint8_t opcode);
// Makes the loaders of `from` and `owner` agree on the types of a member, or throws LinkageError.
void check_member_constraints(Class *from, Class *owner, const char *name, const char *descriptor);
// The method that invokespecial in `from` runs, for a reference through `named`. Throws if that is abstract.
Method *method_select_special(Class *from, Class *named, Method *resolved);
// Throws a remembered linkage error anew: same class, message and cause, with the present stack trace.
_Noreturn void throw_again(Object *error);
