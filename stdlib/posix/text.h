// Names and other text that cross between Java and the operating system. Everything here may collect.
#pragma once

#include "runtime/base/arena.h"
#include "runtime/heap/object.h"

// These convert by sun.jnu.encoding. Text outside ASCII needs the system properties to be set up.
// A null string throws NullPointerException.
char *platform_text(Arena *arena, Object *string);
Object *platform_string(const char *text);

// `data` is not in the heap.
ByteArray *byte_array_new(const void *data, size_t size);
ByteArray *byte_array_of_text(const char *text);
// Copies the bytes out of the heap, with a zero after them. Null gives null. Never collects.
char *byte_array_text(Arena *arena, const ByteArray *bytes);
