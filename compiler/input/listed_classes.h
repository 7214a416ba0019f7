// The classes that the application's resources list. Code that the compiler cannot follow loads them by name.
#pragma once

#include "compiler/input/class_path.h"

typedef struct {
  // Of a file that lies among a library's classes, and so matters only if that library runs. Otherwise null.
  const char *path;
  TextList classes; // Internal names, perhaps repeated.
} Listing;

typedef VECTOR(Listing) Listings;

// From service files, module descriptors and configuration files.
Listings listed_classes_find(const ClassPath *path);
