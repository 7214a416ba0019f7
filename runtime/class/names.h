// Names and descriptions of classes and members, as Java's messages have them. Nothing here collects or throws.
#pragma once

#include "runtime/class/class.h"

// "int" for 'I', "void" for 'V', and null for a letter that stands for no primitive type.
const char *primitive_name(char kind);
// Copies an internal name with dots for its slashes, or the reverse.
char *dotted_name(Arena *arena, const char *name);
char *slashed_name(Arena *arena, const char *name);
// "java.lang.String[]" for the type that starts at "[Ljava/lang/String;".
const char *type_external_name(Arena *arena, const char *type);
// The internal name of the class of arrays of this class.
const char *class_array_name(Arena *arena, const Class *element);
// "java.lang", or "" for the unnamed package.
const char *class_package_name(Arena *arena, const Class *class);
// "class", "abstract class" or "interface".
const char *class_kind_name(const Class *class);

// "void java.lang.Object.wait(long, int)". A null owner is left out.
const char *signature_describe(Arena *arena, const Class *owner, const char *name, const char *descriptor);
static inline const char *method_describe(Arena *arena, const Method *method) {
  return signature_describe(arena, method->owner, method->name, method->descriptor);
}

// "java.lang.Error: message", without asking the exception itself.
const char *exception_describe(Arena *arena, const Object *exception);

// "'app'", or "Definer @1b6d3586".
const char *loader_describe(Arena *arena, const Loader *loader);
// "module java.base", or "unnamed module @0x1b6d3586".
const char *module_describe(Arena *arena, Object *module);
// "module java.base of loader 'bootstrap'".
const char *class_describe_place(Arena *arena, const Class *class);
