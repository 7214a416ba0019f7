// The classes that the application's resources list. Code that the compiler cannot follow loads them by name.
#pragma once

#include "compiler/input/class_path.h"

// Internal names, perhaps repeated, from service files, module descriptors and configuration files.
TextList listed_classes_find(const ClassPath *path);
