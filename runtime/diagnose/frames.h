// Describes stack frames without running Java code or allocating in the heap, for reports that cannot do either.
#pragma once

#include "runtime/stack/walk.h"

#include <stdio.h>

// As StackTraceElement has them.
enum { LINE_NATIVE = -2, LINE_UNKNOWN = -1 };
jint frame_line(const JavaFrame *frame);
// Null if the class file does not say.
const char *class_source_file(Class *class);

// A line "\tat ..." for each frame that a stack trace would have. The thread is the current one, or is stopped.
void frames_print(FILE *out, Thread *thread);
const char *thread_name(Arena *arena, const Thread *thread);
