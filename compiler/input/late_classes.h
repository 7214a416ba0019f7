// Finds the classes of the class path that the compiler cannot simply load ahead of time.
#pragma once

#include "compiler/input/class_path.h"
#include "runtime/classfile/classfile.h"

// Those that a seal or a signature could make the loader refuse: the classes of signed jars, and those of a package
// that a signed or sealed jar shares with another element.
TextList late_classes_guarded(const ClassPath *path);

// If this class defines classes in a loader that exists already, appends those whose names it spells out. It may be
// about to define its own version of them.
void late_classes_add_redefined(TextList *names, const ClassPath *path, const ClassFile *file);
