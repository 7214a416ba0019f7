// Bytecode verification (JVMS 4.9, 4.10): by type checking, and by inference for old classes.
#pragma once

#include "runtime/classfile/classfile.h"

// What the verifier asks about other classes, by the names that the verified class uses for them. A question that
// needs a class which cannot be loaded may throw through the verifier, which holds nothing outside its arena.
typedef struct ClassOracle {
  bool (*is_interface)(struct ClassOracle *oracle, const char *name);
  // Null for java/lang/Object.
  const char *(*super_name)(struct ClassOracle *oracle, const char *name);
  bool (*is_subclass)(struct ClassOracle *oracle, const char *name, const char *ancestor);
  // Whether `name` is a superclass of the verified class, and the member, looked up from there, is protected and
  // declared in another run-time package. Loads nothing.
  bool (*is_protected_elsewhere)(struct ClassOracle *oracle, const char *name, const char *member,
                                 const char *descriptor);
} ClassOracle;

// Returns false and fills `error` when the class must be refused.
bool verify_class(Arena *arena, const ClassFile *file, ClassOracle *oracle, ClassError *error);

// A valid class file with stack maps. One that has some already comes back as it is.
Bytes add_stack_maps(Arena *arena, Bytes bytes, ClassOracle *oracle);
