// Reads stdlib/base_heap.txt, which says what of the library's state goes into the image. That file explains its form.
#pragma once

#include "runtime/class/class.h"

typedef VECTOR(Class *) ClassList;

typedef struct {
  ClassList kept, forbidden;
  VECTOR(const Field *) reset;
} KeepList;

// Loads the classes that it names. Ends the build if the JDK lacks one of them, or a field.
KeepList keep_list_read(void);
