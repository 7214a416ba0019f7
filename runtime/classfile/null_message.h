// The helpful message of a NullPointerException, worded as HotSpot words it.
#pragma once

#include "runtime/classfile/classfile.h"

// Null when the instruction at `bci` cannot meet null, as when the program made the exception itself.
const char *null_message(Arena *arena, const ClassFile *file, const MemberInfo *method, uint32_t bci);

// The rows of a method's LocalVariableTable that some message would miss.
const uint8_t **null_message_variables(Arena *arena, const ClassFile *file, const MemberInfo *method, uint32_t *count);
