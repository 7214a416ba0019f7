// Throwing and catching in C. A throw unwinds C, interpreted and compiled frames alike, and does not return.
#pragma once

#include "runtime/stack/records.h"

_Noreturn void throw_object(Object *exception);

// `type` names a class of the boot loader with a (String) constructor. A null format gives no message.
_Noreturn void throw_new(const char *type, const char *format, ...) PRINTF(2);
_Noreturn void throw_with_cause(const char *type, Object *cause, const char *format, ...) PRINTF(3);

// The exceptions of instructions, with HotSpot's messages.
_Noreturn void throw_null_pointer(void);
_Noreturn void throw_index_out_of_bounds(jint index, jint length);
_Noreturn void throw_division_by_zero(void);
_Noreturn void throw_class_cast(const Class *from, const Class *to);
_Noreturn void throw_array_store(const Class *stored);
_Noreturn void throw_not_monitor_owner(void);
// Runs no Java code, so it works at the end of the stack.
_Noreturn void throw_stack_overflow(void);

// Runs `body`. Returns what it threw, or null.
Object *try_call(void (*body)(void *context), void *context);

#define REQUIRE_NON_NULL(object)                   \
  do {                                             \
    if (UNLIKELY(!(object))) throw_null_pointer(); \
  } while (0)
