// What the two halves of the analysis share: needs.c knows the hierarchy, and scan.c reads code.
#pragma once

#include "compiler/trim/needs.h"

typedef struct {
  Part *class;
  const MemberInfo *method;
} PendingMethod;

struct Needs {
  Jdk *jdk;
  Arena arena;
  Map parts;
  VECTOR(Part *) library; // In the order of the packs.
  Map resources_by_file_name;
  const Map *application_names;
  uint32_t image_class_count; // Those that have been needed.
  bool application_finds_methods;
  bool is_keeping;           // What is matched now comes from --keep.
  bool *is_lifted, *has_met; // For each `cut` and each `when` line.
  VECTOR(PendingMethod) pending, cut;
};

// Needs the class, or the element of an array class. Null if there is no such class.
Part *need_class(Needs *needs, const char *name);
void need_types(Needs *needs, const char *descriptor);
void need_initialized(Needs *needs, Part *class);
// Reflection on a class loads the types of all its members.
void need_inspected(Needs *needs, Part *class);
void need_methods_named(Needs *needs, Part *class, const char *name);
void need_invocation(Needs *needs, Part *owner, const char *name, const char *descriptor, bool is_virtual);
void need_field(Needs *needs, Part *owner, const char *name, bool is_static);
// Applies the `when` lines whose first word matches.
void meet_conditions(Needs *needs, const char *method_name);

void scan_method(Needs *needs, Part *class, const MemberInfo *method);
// For an initialiser that has run already, and has left its strings in the image.
void scan_strings(Needs *needs, Part *class, const MemberInfo *method);
