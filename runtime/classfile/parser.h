// What the parts of the class file parser share. The first fault jumps out of all of them.
#pragma once

#include "runtime/classfile/classfile.h"

#include <setjmp.h>

// The first major version of each release that changed the rules.
enum { JAVA_5 = 49, JAVA_6, JAVA_7, JAVA_8, JAVA_9, JAVA_11 = 55, JAVA_12, JAVA_16 = 60, JAVA_17 };

enum { LOCAL_ROW_SIZE = 10 }; // Of a LocalVariableTable.

typedef struct {
  Arena *arena;
  ClassFile *file;
  const uint8_t *at, *end;
  const char *name; // For messages.
  bool trusted;
  ClassError *error;
  jmp_buf escape;
} Parser;

// Ends the parse with a ClassFormatError. The first adds " in class file NAME" to the message.
_Noreturn void parser_refuse(Parser *parser, const char *format, ...) PRINTF(2);
_Noreturn void parser_refuse_plainly(Parser *parser, const char *format, ...) PRINTF(2);

#define REQUIRE(parser, condition, ...) (LIKELY(condition) ? (void)0 : parser_refuse(parser, __VA_ARGS__))

static inline const uint8_t *take_bytes(Parser *parser, size_t size) {
  if (UNLIKELY(size > (size_t)(parser->end - parser->at))) parser_refuse_plainly(parser, "Truncated class file");
  parser->at += size;
  return parser->at - size;
}
static inline uint8_t take_u8(Parser *parser) { return *take_bytes(parser, 1); }
static inline uint16_t take_u16(Parser *parser) { return read_u16(take_bytes(parser, 2)); }
static inline uint32_t take_u32(Parser *parser) { return read_u32(take_bytes(parser, 4)); }

static inline bool is_constant(const Parser *parser, uint32_t index, ConstantTag tag) {
  return constant_tag(parser->file, index) == tag;
}

// constant_pool.c
void parse_constants(Parser *parser);
void check_constants(Parser *parser);
void parse_bootstraps(Parser *parser);

// names.c
bool is_legal_utf8(const uint8_t *text, size_t size, bool allows_long_forms);
void check_class_name(Parser *parser, const char *name);
void check_field_name(Parser *parser, const char *name);
void check_method_name(Parser *parser, const char *name);
void check_field_descriptor(Parser *parser, const char *name, const char *descriptor);
void check_method_descriptor(Parser *parser, const char *name, const char *descriptor);
_Noreturn void refuse_descriptor(Parser *parser, const char *what, const char *name, const char *descriptor);

// format_checks.c
void check_class_access(Parser *parser, uint16_t access);
void check_declarations(Parser *parser);

// attribute_checks.c
typedef enum { IN_CLASS = 1, IN_FIELD = 2, IN_METHOD = 4, IN_CODE = 8, IN_RECORD = 16 } AttributePlace;
// `member` is the field or method that the attributes belong to, or null.
void check_attributes(Parser *parser, Attributes attributes, AttributePlace place, const MemberInfo *member);
// The first major version in which an attribute of this name means anything.
uint16_t attribute_first_version(const char *name);

// parser.c. Checks that the table fits and that its names are text.
Attributes take_attributes(Parser *parser, AttributePlace place);
const char *attribute_place_name(AttributePlace place);

// Steps through a table that take_attributes has passed: `for (cursor = attributes_begin(...); attributes_next(...);)`.
typedef struct {
  const uint8_t *next;
  uint16_t remaining;
  const char *name;
  Bytes body;
} AttributeCursor;

static inline AttributeCursor attributes_begin(Attributes attributes) {
  if (!attributes.table) return (AttributeCursor){0};
  return (AttributeCursor){.next = attributes.table + 2, .remaining = read_u16(attributes.table)};
}

static inline bool attributes_next(const ClassFile *file, AttributeCursor *cursor) {
  if (!cursor->remaining) return false;
  cursor->remaining--;
  cursor->name = constant_utf8(file, read_u16(cursor->next));
  cursor->body = (Bytes){cursor->next + 6, read_u32(cursor->next + 2)};
  cursor->next = cursor->body.data + cursor->body.size;
  return true;
}
