// The predefined attributes (JVMS 4.7): where and since when each means anything, and the checks of its contents.
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/parser.h"

#include <stdlib.h>

enum { INNER_CLASS_FLAGS = 0x763F };

typedef struct {
  const char *name;
  Bytes body;
  const MemberInfo *member;
} Attribute;

// Checks that the body is a count and that many rows, and returns the first row.
static const uint8_t *rows_of(Parser *parser, const Attribute *attribute, size_t row_size) {
  Bytes body = attribute->body;
  REQUIRE(parser, body.size >= 2 && body.size == 2 + (read_u16(body.data) * row_size), "%s attribute has wrong length",
          attribute->name);
  return body.data + 2;
}

#define EACH_ROW(row, parser, attribute, row_size)                \
  for (const uint8_t *row = rows_of(parser, attribute, row_size); \
       row < (attribute)->body.data + (attribute)->body.size; row += (row_size))

static void check_length(Parser *parser, const Attribute *attribute, size_t size) {
  REQUIRE(parser, attribute->body.size == size, "Wrong %s attribute length %zu", attribute->name, attribute->body.size);
}

static void check_index(Parser *parser, const Attribute *attribute, const uint8_t *at, ConstantTag tag) {
  REQUIRE(parser, is_constant(parser, read_u16(at), tag), "Invalid constant pool index %u in %s attribute",
          read_u16(at), attribute->name);
}

static void check_optional_index(Parser *parser, const Attribute *attribute, const uint8_t *at, ConstantTag tag) {
  if (read_u16(at)) check_index(parser, attribute, at, tag);
}

static const char *checked_text(Parser *parser, const Attribute *attribute, const uint8_t *at) {
  check_index(parser, attribute, at, CONSTANT_UTF8);
  return constant_utf8(parser->file, read_u16(at));
}

static void check_empty(Parser *parser, const Attribute *attribute) { check_length(parser, attribute, 0); }

static void check_one_text(Parser *parser, const Attribute *attribute) {
  check_length(parser, attribute, 2);
  check_index(parser, attribute, attribute->body.data, CONSTANT_UTF8);
}

static void check_class_list(Parser *parser, const Attribute *attribute) {
  EACH_ROW (row, parser, attribute, 2) check_index(parser, attribute, row, CONSTANT_CLASS);
}

static ConstantTag constant_tag_for(const char *descriptor) {
  switch (descriptor_kind(descriptor)) {
  case 'J': return CONSTANT_LONG;
  case 'F': return CONSTANT_FLOAT;
  case 'D': return CONSTANT_DOUBLE;
  case 'L': return CONSTANT_STRING;
  default: return CONSTANT_INTEGER;
  }
}

static void check_constant_value(Parser *parser, const Attribute *attribute) {
  check_length(parser, attribute, 2);
  const char *descriptor = attribute->member->descriptor;
  ConstantTag tag = constant_tag_for(descriptor);
  bool matches = is_constant(parser, read_u16(attribute->body.data), tag);
  if (tag == CONSTANT_STRING)
    REQUIRE(parser, matches && !strcmp(descriptor, "Ljava/lang/String;"), "Bad string initial value");
  REQUIRE(parser, matches, "Inconsistent constant value type");
}

static void check_parameters(Parser *parser, const Attribute *attribute) {
  check_length(parser, attribute, attribute->body.size ? 1 + (4U * attribute->body.data[0]) : 1);
}

static void check_line_numbers(Parser *parser, const Attribute *attribute) {
  EACH_ROW (row, parser, attribute, 4)
    REQUIRE(parser, read_u16(row) < attribute->member->code->length, "Invalid pc in LineNumberTable");
}

static void check_locals(Parser *parser, const Attribute *attribute) {
  const Code *code = attribute->member->code;
  bool has_descriptors = !strcmp(attribute->name, "LocalVariableTable");
  EACH_ROW (row, parser, attribute, LOCAL_ROW_SIZE) {
    unsigned start = read_u16(row), length = read_u16(row + 2), index = read_u16(row + 8);
    REQUIRE(parser, start < code->length, "Invalid pc %u in %s", start, attribute->name);
    REQUIRE(parser, start + length <= code->length, "Invalid length %u in %s", length, attribute->name);
    const char *name = checked_text(parser, attribute, row + 4), *type = checked_text(parser, attribute, row + 6);
    check_field_name(parser, name);
    if (has_descriptors) check_field_descriptor(parser, name, type);
    unsigned slots = has_descriptors ? kind_slots(*type) : 1;
    REQUIRE(parser, index + slots <= code->max_locals, "Invalid index %u in %s", index, attribute->name);
  }
}

static int compare_keys(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

// Four 16-bit items that identify a row.
typedef struct {
  uint64_t *items;
  size_t count;
} RowKeys;

static uint64_t row_key(const uint8_t *row, size_t last_item_at) {
  return (uint64_t)read_u32(row) << 32 | (uint32_t)read_u16(row + 4) << 16 | read_u16(row + last_item_at);
}

// Sorts the keys.
static const uint64_t *find_repeated_key(RowKeys keys) {
  qsort(keys.items, keys.count, sizeof *keys.items, compare_keys);
  for (size_t i = 1; i < keys.count; i++)
    if (keys.items[i - 1] == keys.items[i]) return &keys.items[i];
  return NULL;
}

static void check_inner_classes(Parser *parser, const Attribute *attribute) {
  const ClassFile *file = parser->file;
  RowKeys keys = {ARENA_NEW(parser->arena, uint64_t, attribute->body.size / 8), 0};
  // Old compilers left bytes after the rows.
  Attribute rows = *attribute;
  if (file->major_version < JAVA_5 && rows.body.size >= 2 && rows.body.size > 2 + (8U * read_u16(rows.body.data)))
    rows.body.size = 2 + (8U * read_u16(rows.body.data));
  EACH_ROW (row, parser, &rows, 8) {
    check_index(parser, attribute, row, CONSTANT_CLASS);
    check_optional_index(parser, attribute, row + 2, CONSTANT_CLASS);
    check_optional_index(parser, attribute, row + 4, CONSTANT_UTF8);
    uint16_t outer = read_u16(row + 2), access = read_u16(row + 6);
    REQUIRE(parser, !outer || *constant_text(file, outer) != '[',
            "Outer class is an array class in InnerClasses attribute");
    REQUIRE(parser, read_u16(row) != outer, "Class is both outer and inner class");
    if ((access & ACC_INTERFACE) && file->major_version < JAVA_6) access |= ACC_ABSTRACT;
    check_class_access(parser, access & INNER_CLASS_FLAGS);
    keys.items[keys.count++] = row_key(row, 6);
  }
  REQUIRE(parser, file->major_version < JAVA_5 || !find_repeated_key(keys),
          "Duplicate entry in InnerClasses attribute");
}

static void check_enclosing_method(Parser *parser, const Attribute *attribute) {
  check_length(parser, attribute, 4);
  check_index(parser, attribute, attribute->body.data, CONSTANT_CLASS);
  check_optional_index(parser, attribute, attribute->body.data + 2, CONSTANT_NAME_AND_TYPE);
}

static void check_nest_host(Parser *parser, const Attribute *attribute) {
  check_length(parser, attribute, 2);
  check_index(parser, attribute, attribute->body.data, CONSTANT_CLASS);
  REQUIRE(parser, !classfile_attribute(parser->file, parser->file->attributes, "NestMembers").data,
          "Conflicting NestMembers and NestHost attributes");
}

static void check_permitted(Parser *parser, const Attribute *attribute) {
  if (parser->file->access & ACC_FINAL)
    parser_refuse_plainly(parser, "PermittedSubclasses attribute in final class file %s", parser->name);
  check_class_list(parser, attribute);
}

static void check_record(Parser *parser, const Attribute *attribute) {
  parser->at = attribute->body.data;
  for (unsigned count = take_u16(parser); count > 0; count--) {
    const char *name = checked_text(parser, attribute, take_bytes(parser, 2));
    check_field_name(parser, name);
    check_field_descriptor(parser, name, checked_text(parser, attribute, take_bytes(parser, 2)));
    check_attributes(parser, take_attributes(parser, IN_RECORD), IN_RECORD, NULL);
  }
  check_length(parser, attribute, (size_t)(parser->at - attribute->body.data));
}

enum { IN_DECLARATION = IN_CLASS | IN_FIELD | IN_METHOD, IN_ANNOTATED = IN_DECLARATION | IN_RECORD };
enum { ONCE, REPEATABLE };

typedef struct {
  const char *name;
  uint8_t places, first_version, repeats;
  void (*check)(Parser *parser, const Attribute *attribute);
} AttributeRule;

// Code and BootstrapMethods are checked as they are parsed, and StackMapTable by the verifier.
static const AttributeRule rules[] = {
    {"Code", IN_METHOD, 0, ONCE, NULL},
    {"LineNumberTable", IN_CODE, 0, REPEATABLE, check_line_numbers},
    {"LocalVariableTable", IN_CODE, 0, REPEATABLE, check_locals},
    {"LocalVariableTypeTable", IN_CODE, JAVA_5, REPEATABLE, check_locals},
    {"StackMapTable", IN_CODE, JAVA_6, ONCE, NULL},
    {"ConstantValue", IN_FIELD, 0, ONCE, check_constant_value},
    {"Exceptions", IN_METHOD, 0, REPEATABLE, check_class_list},
    {"MethodParameters", IN_METHOD, 0, ONCE, check_parameters},
    {"Synthetic", IN_DECLARATION, 0, REPEATABLE, check_empty},
    {"Deprecated", IN_DECLARATION, 0, REPEATABLE, check_empty},
    {"Signature", IN_ANNOTATED, JAVA_5, ONCE, check_one_text},
    {"RuntimeVisibleAnnotations", IN_ANNOTATED, JAVA_5, ONCE, NULL},
    {"RuntimeInvisibleAnnotations", IN_ANNOTATED, JAVA_5, ONCE, NULL},
    {"RuntimeVisibleTypeAnnotations", IN_ANNOTATED, JAVA_5, ONCE, NULL},
    {"RuntimeInvisibleTypeAnnotations", IN_ANNOTATED, JAVA_5, ONCE, NULL},
    {"RuntimeVisibleParameterAnnotations", IN_METHOD, JAVA_5, ONCE, NULL},
    {"RuntimeInvisibleParameterAnnotations", IN_METHOD, JAVA_5, ONCE, NULL},
    {"AnnotationDefault", IN_METHOD, JAVA_5, ONCE, NULL},
    {"SourceFile", IN_CLASS, 0, ONCE, check_one_text},
    {"SourceDebugExtension", IN_CLASS, 0, ONCE, NULL},
    {"InnerClasses", IN_CLASS, 0, ONCE, check_inner_classes},
    {"EnclosingMethod", IN_CLASS, JAVA_5, ONCE, check_enclosing_method},
    {"BootstrapMethods", IN_CLASS, JAVA_7, ONCE, NULL},
    {"NestHost", IN_CLASS, JAVA_11, ONCE, check_nest_host},
    {"NestMembers", IN_CLASS, JAVA_11, ONCE, check_class_list},
    {"Record", IN_CLASS, JAVA_16, ONCE, check_record},
    {"PermittedSubclasses", IN_CLASS, JAVA_17, ONCE, check_permitted},
};
static_assert(COUNT_OF(rules) <= 32, "check_attributes keeps a bit for each rule");

static const AttributeRule *find_rule(const char *name) {
  for (const AttributeRule *rule = rules; rule < rules + COUNT_OF(rules); rule++)
    if (*rule->name == *name && !strcmp(rule->name, name)) return rule;
  return NULL;
}

uint16_t attribute_first_version(const char *name) {
  const AttributeRule *rule = find_rule(name);
  return rule ? rule->first_version : 0;
}

// The rows of all the tables with this name, which must differ in range, name or slot.
static RowKeys distinct_locals(Parser *parser, const Code *code, const char *table) {
  size_t capacity = 0;
  for (AttributeCursor cursor = attributes_begin(code->attributes); attributes_next(parser->file, &cursor);)
    if (!strcmp(cursor.name, table)) capacity += cursor.body.size / LOCAL_ROW_SIZE;
  RowKeys keys = {ARENA_NEW(parser->arena, uint64_t, capacity), 0};
  for (AttributeCursor cursor = attributes_begin(code->attributes); attributes_next(parser->file, &cursor);)
    if (!strcmp(cursor.name, table))
      for (size_t at = 2; at < cursor.body.size; at += LOCAL_ROW_SIZE)
        keys.items[keys.count++] = row_key(cursor.body.data + at, 8);
  const uint64_t *twice = find_repeated_key(keys);
  REQUIRE(parser, !twice, "Duplicated %s attribute entry '%s'", table,
          constant_utf8(parser->file, (uint16_t)(*twice >> 16)));
  return keys;
}

static void check_local_tables_agree(Parser *parser, const Code *code) {
  RowKeys locals = distinct_locals(parser, code, "LocalVariableTable");
  if (!locals.count) return;
  RowKeys typed = distinct_locals(parser, code, "LocalVariableTypeTable");
  for (const uint64_t *key = typed.items; key < typed.items + typed.count; key++)
    REQUIRE(parser, bsearch(key, locals.items, locals.count, sizeof *key, compare_keys),
            "LVTT entry for '%s' does not match any LVT entry", constant_utf8(parser->file, (uint16_t)(*key >> 16)));
}

void check_attributes(Parser *parser, Attributes attributes, AttributePlace place, const MemberInfo *member) {
  uint32_t seen = 0;
  for (AttributeCursor cursor = attributes_begin(attributes); attributes_next(parser->file, &cursor);) {
    const AttributeRule *rule = find_rule(cursor.name);
    if (!rule || !(rule->places & place) || parser->file->major_version < rule->first_version) continue;
    if (rule->check == check_constant_value && !(member->access & ACC_STATIC)) continue;
    uint32_t bit = 1U << (rule - rules);
    REQUIRE(parser, rule->repeats || !(seen & bit), "Multiple '%s' attributes", rule->name);
    seen |= bit;
    if (rule->check) rule->check(parser, &(Attribute){rule->name, cursor.body, member});
  }
  if (place == IN_CODE && parser->file->major_version >= JAVA_5) check_local_tables_agree(parser, member->code);
}
