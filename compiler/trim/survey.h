// Tells from the application's constant pools how much of the JDK it uses.
#pragma once

#include "compiler/input/inputs.h"
#include "runtime/classfile/classfile.h"

typedef struct {
  bool is_sealed;         // It uses only the members that stdlib/trim.txt calls sealed, and so computes no name.
  uint32_t library_calls; // If so, how many of the JDK's methods its classes name.
} Survey;

Survey survey_application(const BuildOptions *options, const Inputs *inputs);

// Null if the class is damaged or malformed.
const ClassFile *read_application_class(Arena *arena, const char *name);
