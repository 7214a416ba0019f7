// Jars inside jars. No built-in loader looks into them, so a program loads their classes with a loader of its own.
#pragma once

#include "compiler/input/jar.h"
#include "compiler/input/manifest.h"

// Shows the contents of each class file in the jars that `jar` holds, at any depth. Returns whether there was one.
bool nested_jars_each_class(const Jar *jar, void (*visit)(Bytes contents, void *context), void *context);

// The class that Spring Boot's JarLauncher would start, or null if this is not the manifest of such a jar.
const char *spring_start_class(const Manifest *manifest);

typedef struct {
  const char *name;
  Bytes bytes;
} JarPart;

typedef VECTOR(JarPart) JarParts;

// Splits a Spring Boot jar into a plain class path, whose classes can have machine code. The parts are in the
// launcher's search order: what lies outside BOOT-INF, then BOOT-INF/classes, then the jars of BOOT-INF/lib.
// Ends the build if an entry is damaged.
JarParts spring_jar_split(Jar *jar, const char *shown);
