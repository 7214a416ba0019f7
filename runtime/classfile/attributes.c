// Look-ups in the attributes of a parsed class file.
#include "runtime/classfile/parser.h"

#include <string.h>

enum { MAX_ANNOTATION_DEPTH = 64 };

Bytes classfile_attribute(const ClassFile *file, Attributes attributes, const char *name) {
  for (AttributeCursor cursor = attributes_begin(attributes); attributes_next(file, &cursor);) {
    if (strcmp(cursor.name, name) != 0) continue;
    if (file->major_version >= JAVA_17 || file->major_version >= attribute_first_version(name)) return cursor.body;
    break;
  }
  return (Bytes){0};
}

// Annotations are unchecked, so these take and return offsets, and any offset past the end means a damaged attribute.
static size_t skip_element_value(Bytes body, size_t at, unsigned depth);

// Skips a count and that many values, each of which follows `gap` bytes.
static size_t skip_element_values(Bytes body, size_t at, size_t gap, unsigned depth) {
  if (at + 2 > body.size || depth > MAX_ANNOTATION_DEPTH) return body.size + 1;
  unsigned count = read_u16(body.data + at);
  for (at += 2; count > 0 && at <= body.size; count--) at = skip_element_value(body, at + gap, depth + 1);
  return at;
}

static size_t skip_element_value(Bytes body, size_t at, unsigned depth) {
  if (at >= body.size) return body.size + 1;
  switch (body.data[at]) {
  case 'e': return at + 5;
  case '@': return skip_element_values(body, at + 3, 2, depth);
  case '[': return skip_element_values(body, at + 1, 0, depth);
  default: return at + 3;
  }
}

bool classfile_has_annotation(const ClassFile *file, Attributes attributes, const char *descriptor) {
  Bytes body = classfile_attribute(file, attributes, "RuntimeVisibleAnnotations");
  for (size_t at = 2; at + 4 <= body.size; at = skip_element_values(body, at + 2, 2, 0)) {
    uint16_t type = read_u16(body.data + at);
    if (constant_tag(file, type) == CONSTANT_UTF8 && !strcmp(constant_utf8(file, type), descriptor)) return true;
  }
  return false;
}

// Rows come in any order. As in HotSpot, the first exact match wins, or else the last of the nearest rows before it.
int classfile_line_at(const ClassFile *file, const Code *code, uint32_t bci) {
  int line = -1;
  uint32_t nearest = 0;
  for (AttributeCursor cursor = attributes_begin(code->attributes); attributes_next(file, &cursor);) {
    if (strcmp(cursor.name, "LineNumberTable") != 0) continue;
    for (size_t at = 2; at + 4 <= cursor.body.size; at += 4) {
      uint32_t start = read_u16(cursor.body.data + at);
      if (start > bci || start < nearest) continue;
      nearest = start;
      line = read_u16(cursor.body.data + at + 2);
      if (start == bci) return line;
    }
  }
  return line;
}
