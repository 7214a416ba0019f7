// Makes the exceptions that the VM throws.
#include "runtime/stack/throw.h"

#include "runtime/class/loader.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/stack/backtrace.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define WITH_MESSAGE(type) METHOD(type, "<init>", "(Ljava/lang/String;)V")

static Object *format_message(const char *format, va_list arguments) {
  char *text = NULL;
  if (!format || vasprintf(&text, format, arguments) < 0) return NULL;
  DEFER(free, text);
  return string_new(text);
}

static Object *exception_new(const char *type, Object *message) {
  ROOT(message);
  Class *class = class_load(loader_builtin(LOADER_BOOT), type);
  class_initialize(class);
  Method *constructor = class_declared_method(class, "<init>", message ? "(Ljava/lang/String;)V" : "()V");
  if (!constructor) constructor = class_declared_method(class, "<init>", "(Ljava/lang/String;)V");
  if (!constructor) fatal("%s has no constructor that takes a message", type);
  Object *exception = heap_new(class);
  ROOT(exception);
  call_method(constructor, (Value[]){{.l = exception}, {.l = message}});
  return exception;
}

void throw_new(const char *type, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Object *message = format_message(format, arguments);
  va_end(arguments);
  throw_object(exception_new(type, message));
}

void throw_with_cause(const char *type, Object *cause, const char *format, ...) {
  ROOT(cause);
  va_list arguments;
  va_start(arguments, format);
  Object *message = format_message(format, arguments);
  va_end(arguments);
  Object *exception = exception_new(type, message);
  if (cause) set_ref(exception, FIELD("java/lang/Throwable", "cause"), cause);
  throw_object(exception);
}

// For the exceptions that programs catch often: this needs no look-up by name.
static _Noreturn PRINTF(2) void throw_known(const Known *constructor, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Object *message = format_message(format, arguments);
  va_end(arguments);
  throw_object(new_object(constructor, message));
}

void throw_null_pointer(void) { throw_object(new_object(METHOD("java/lang/NullPointerException", "<init>", "()V"))); }

void throw_index_out_of_bounds(jint index, jint length) {
  throw_known(WITH_MESSAGE("java/lang/ArrayIndexOutOfBoundsException"), "Index %d out of bounds for length %d", index,
              length);
}

void throw_division_by_zero(void) { throw_known(WITH_MESSAGE("java/lang/ArithmeticException"), "/ by zero"); }

void throw_class_cast(const Class *from, const Class *to) {
  SCOPED_ARENA(arena);
  throw_known(WITH_MESSAGE("java/lang/ClassCastException"), "class %s cannot be cast to class %s (%s)",
              class_external_name(&arena, from), class_external_name(&arena, to),
              class_describe_pair(&arena, from, to));
}

void throw_array_store(const Class *stored) {
  SCOPED_ARENA(arena);
  throw_known(WITH_MESSAGE("java/lang/ArrayStoreException"), "%s", class_external_name(&arena, stored));
}

void throw_not_monitor_owner(void) {
  throw_new("java/lang/IllegalMonitorStateException", "current thread is not owner");
}

void throw_stack_overflow(void) {
  Class *class = CLASS("java/lang/StackOverflowError");
  class_initialize(class);
  Object *error = heap_new(class);
  ROOT(error);
  backtrace_fill(error);
  throw_object(error);
}
