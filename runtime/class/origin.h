// What the library knows of the jar that a class of the class path comes from: its manifest, URL and signers.
// All of this runs Java code.
#pragma once

#include "runtime/class/class.h"

// The jdk.internal.loader.Resource of a class's file. Null if the class path has been overridden.
Object *class_path_resource(const Loader *loader, const char *name);
// Reads the resource, which is when its signature is checked.
Object *resource_code_source(Object *resource);
Object *code_source_new(Object *url, Object *signers);

// Makes the checks of seals and signatures that the application loader makes before it defines the class, and
// records its package and signers for later ones. Throws SecurityException.
void class_path_check(const char *name);

// Whether the VM does so for each class that it loads. The compiler makes the checks once and for all, so a binary
// needs this only if some class failed them.
extern bool class_path_is_checked;
