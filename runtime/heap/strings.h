// java.lang.String objects, to and from C text. A function that returns a string may collect.
#pragma once

#include "runtime/base/arena.h"
#include "runtime/heap/object.h"

// Accepts both standard and modified UTF-8. Null gives null.
Object *string_new(const char *utf8);
Object *string_from_chars(const jchar *chars, jint length);

// These never collect.
jint string_length(const Object *string);
jchar string_char_at(const Object *string, jint index);
// In modified UTF-8, as class files and the VM's names have it.
char *string_to_utf8(Arena *arena, const Object *string);
size_t string_utf8_size(const Object *string);
// These copy `count` characters. The second ends the text with a zero byte.
void string_copy_chars(const Object *string, jint start, jint count, jchar *chars);
void string_copy_utf8(const Object *string, jint start, jint count, char *utf8);

// The image's strings come first; the table of the others holds them weakly.
Object *string_intern(Object *string);
Object *string_intern_utf8(const char *utf8);

// Shows every entry of the run-time intern table. The visitor returns null for a dead string.
void strings_visit_interned(RootVisitor *visitor);
