// Reads stdlib/base_heap.txt, which says what of the library's state goes into the image. That file explains its form.
#pragma once

#include "runtime/class/class.h"

typedef VECTOR(Class *) ClassList;
typedef VECTOR(const Field *) FieldList;

typedef struct {
  ClassList kept, forbidden;
  FieldList reset, shared;
  VECTOR(const Method *) callable;
} KeepList;

// Loads the classes that it names. Ends the build if the JDK lacks one of them, or a member.
KeepList keep_list_read(void);

bool keep_list_forbids(const KeepList *list, const Class *class);
