// Chooses the JDK modules that a program may need, from what its class files name.
#pragma once

#include "compiler/input/jdk.h"
#include "runtime/classfile/classfile.h"

typedef struct ModuleChoice ModuleChoice;

// Starts with the modules that every program has.
ModuleChoice *module_choice_new(Jdk *jdk);
// A name from --add-modules. Ends the build if the JDK has no such module.
void module_choice_add_module(ModuleChoice *choice, const char *name);
// A name, descriptor, signature or string literal that the application holds.
void module_choice_add_text(ModuleChoice *choice, const char *text);
void module_choice_add_class(ModuleChoice *choice, const ClassFile *file);
// Adds the service providers, and frees `choice`. The result is in each module's `is_included`.
void module_choice_finish(ModuleChoice *choice);
