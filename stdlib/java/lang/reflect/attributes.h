// Class file attributes, in the forms that reflection hands to Java. A function that returns an object may collect.
#pragma once

#include "runtime/class/class.h"

#define ANNOTATIONS "RuntimeVisibleAnnotations"
#define TYPE_ANNOTATIONS "RuntimeVisibleTypeAnnotations"

// Empty for array and primitive classes.
Attributes class_attributes(Class *class);
// The body of an attribute in a table of the class's file.
Bytes attribute_body(Class *class, Attributes attributes, const char *name);
static inline Bytes class_attribute(Class *class, const char *name) {
  return attribute_body(class, class_attributes(class), name);
}

// For an attribute that starts with a count. An absent one has no entries.
static inline unsigned table_length(Bytes table) { return table.data ? read_u16(table.data) : 0; }
static inline uint16_t table_entry(Bytes table, unsigned index) { return read_u16(table.data + 2 + (size_t)2 * index); }

// A UTF-8 constant, interned. Null for index 0.
Object *constant_string(Class *class, uint16_t index);

// These give null where the attribute is absent.
ByteArray *attribute_bytes(Class *class, Attributes attributes, const char *name);
Object *attribute_signature(Class *class, Attributes attributes);
