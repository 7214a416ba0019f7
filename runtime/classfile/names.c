// The rules for text, names and descriptors (JVMS 4.2, 4.3, 4.4.7). Before Java 5, names were Java identifiers.
#include "runtime/classfile/parser.h"

#include <string.h>

enum { MAX_DIMENSIONS = 255 };

typedef enum { CLASS_NAME, FIELD_NAME, METHOD_NAME } NameKind;

bool is_legal_utf8(const uint8_t *text, size_t size, bool allows_long_forms) {
  for (const uint8_t *end = text + size; text < end;) {
    unsigned first = *text++;
    if (LIKELY(first - 1 < 0x7F)) continue;
    if (first < 0xC0 || first >= 0xF0) return false;
    bool has_three = first >= 0xE0;
    unsigned value = first & (has_three ? 0x0F : 0x1F);
    for (int rest = has_three ? 2 : 1; rest > 0; rest--) {
      if (text == end || (*text & 0xC0) != 0x80) return false;
      value = value << 6 | (*text++ & 0x3F);
    }
    bool is_shortest = has_three ? value >= 0x800 : value == 0 || value >= 0x80;
    if (!is_shortest && !allows_long_forms) return false;
  }
  return true;
}

// Every character beyond ASCII counts as a letter.
static bool fits_identifier(uint8_t c, bool is_first) {
  if (c >= 0x80 || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$') return true;
  return !is_first && c >= '0' && c <= '9';
}

static bool is_legal_name(const Parser *parser, const char *name, size_t size, NameKind kind) {
  bool is_old = parser->file->major_version < JAVA_5;
  for (size_t i = 0; i < size; i++) {
    char c = name[i];
    if (c == '/') {
      if (kind != CLASS_NAME || i + 1 == size || (i > 0 ? name[i - 1] == '/' : !is_old)) return false;
    } else if (is_old) {
      if (!fits_identifier((uint8_t)c, i == 0)) return false;
    } else if (c == '.' || c == ';' || c == '[' || (kind == METHOD_NAME && (c == '<' || c == '>'))) {
      return false;
    }
  }
  return size > 0;
}

// The text after the field type at `type`, or null if there is none.
static const char *skip_field_type(Parser *parser, const char *type) {
  const char *element = type;
  while (*element == '[') element++;
  REQUIRE(parser, element - type <= MAX_DIMENSIONS, "Array type descriptor has more than 255 dimensions");
  if (*element != 'L') return *element && strchr("BCDFIJSZ", *element) ? element + 1 : NULL;
  const char *end = strchr(element, ';');
  if (!end) return NULL;
  if (is_legal_name(parser, element + 1, (size_t)(end - element - 1), CLASS_NAME)) return end + 1;
  REQUIRE(parser, parser->file->major_version < JAVA_5,
          "Class name is empty or contains illegal character in descriptor");
  return NULL;
}

static bool is_field_type(Parser *parser, const char *type) {
  const char *end = skip_field_type(parser, type);
  return end && !*end;
}

void check_class_name(Parser *parser, const char *name) {
  bool is_legal = *name == '[' ? is_field_type(parser, name) : is_legal_name(parser, name, strlen(name), CLASS_NAME);
  REQUIRE(parser, is_legal, "Illegal class name \"%s\"", name);
}

void check_field_name(Parser *parser, const char *name) {
  if (!is_legal_name(parser, name, strlen(name), FIELD_NAME))
    parser_refuse_plainly(parser, "Illegal field name \"%s\" in class %s", name, parser->name);
}

void check_method_name(Parser *parser, const char *name) {
  if (!is_legal_name(parser, name, strlen(name), METHOD_NAME) && strcmp(name, "<init>") != 0 &&
      strcmp(name, "<clinit>") != 0)
    parser_refuse_plainly(parser, "Illegal method name \"%s\" in class %s", name, parser->name);
}

void refuse_descriptor(Parser *parser, const char *what, const char *name, const char *descriptor) {
  parser_refuse_plainly(parser, "%s \"%s\" in class %s has illegal signature \"%s\"", what, name, parser->name,
                        descriptor);
}

void check_field_descriptor(Parser *parser, const char *name, const char *descriptor) {
  if (!is_field_type(parser, descriptor)) refuse_descriptor(parser, "Field", name, descriptor);
}

void check_method_descriptor(Parser *parser, const char *name, const char *descriptor) {
  const char *at = *descriptor == '(' ? descriptor + 1 : NULL;
  while (at && *at != ')') at = skip_field_type(parser, at);
  if (!at || !(!strcmp(at, ")V") || is_field_type(parser, at + 1)))
    refuse_descriptor(parser, "Method", name, descriptor);
}
