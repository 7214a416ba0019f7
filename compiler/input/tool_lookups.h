// Tells whether a class spells out the tools that it asks java.util.spi.ToolProvider for.
#pragma once

#include "runtime/classfile/classfile.h"

#define TOOL_SERVICE "java/util/spi/ToolProvider"

// True if it calls `findFirst`, always with a string constant, and has no other way to a provider.
bool tool_lookups_are_constant(const ClassFile *file);
