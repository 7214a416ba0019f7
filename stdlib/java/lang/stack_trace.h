// Makes StackTraceElement objects. These may collect and throw.
#pragma once

#include "runtime/stack/backtrace.h"

// The elements of a captured stack, as the natives of Thread return them: StackTraceElement.of has yet to see them.
RefArray *stack_trace_elements(const Backtrace *backtrace);

// Fills in a blank element.
void stack_trace_describe(Object *element, JavaFrame frame);
