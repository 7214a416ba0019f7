// The helpful message of a NullPointerException, worded as HotSpot words it.
#pragma once

#include "runtime/classfile/classfile.h"

// Null when the instruction at `bci` cannot meet null, as when the program made the exception itself.
const char *null_message(Arena *arena, const ClassFile *file, const MemberInfo *method, uint32_t bci);
