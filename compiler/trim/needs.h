// Finds the JDK's classes, methods and resources that bytecode can reach, by rapid type analysis over class files.
// It loads nothing into the VM, and knows classes by name alone: a wrong guess must only ever keep more.
#pragma once

#include "compiler/input/jdk.h"
#include "runtime/archive/pack_format.h"
#include "runtime/classfile/classfile.h"

// A class or resource of the JDK, or a class that is kept anyway.
typedef struct Part {
  const char *key;
  const PackEntry *entry; // Null unless it is the JDK's.
  const ClassFile *file;  // Once a class is present.
  bool *keeps_code;       // By method.
  bool is_present, is_initialized, is_instantiated, is_inspected, is_whole;
  bool is_preinitialized;          // In the image.
  bool is_uncut;                   // The user asked for it.
  VECTOR(struct Part *) instances; // The instantiated classes among it and its subtypes.
  VECTOR(const MemberInfo *) dispatched;
} Part;

typedef struct Needs Needs;

// `application_names` are the texts in the application's constant pools.
Needs *needs_new(Jdk *jdk, const Map *application_names);
// Null if there is none.
Part *needs_part(Needs *needs, const char *key);
// A class from elsewhere than the JDK. Add it before anything that refers to it is needed.
Part *needs_add_class(Needs *needs, const ClassFile *file);

// These do nothing with null.
void need_part(Needs *needs, Part *part);
void need_instance(Needs *needs, Part *class);
// With all its code, and all that reflection on it loads.
void need_whole(Needs *needs, Part *part);
void need_method(Needs *needs, Part *class, uint32_t index);
// As C code calls it: a constructor makes an instance, and an instance method may be overridden.
void need_call(Needs *needs, Part *class, const char *name, const char *descriptor);
// What a class's name in a string can lead to.
void need_by_name(Needs *needs, Part *class);
// Needs the whole of each part whose key matches, and returns how many there are.
uint32_t need_matching(Needs *needs, const char *pattern);

// Follows all that has been needed to its end.
void needs_follow(Needs *needs);
// Drops the code of the methods that were cut. This comes last.
void needs_finish(Needs *needs);
