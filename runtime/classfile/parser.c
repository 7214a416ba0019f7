// Reads the structure of a class file. Every read is bounded, even in a trusted file; the rules about names, flags and
// attribute contents are checked afterwards, and only for other files.
#include "runtime/classfile/parser.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define FORMAT_ERROR "java/lang/ClassFormatError"
#define VERSION_ERROR "java/lang/UnsupportedClassVersionError"

enum {
  PREVIEW_MINOR_VERSION = 65535,
  // Flags that the specification has not assigned are dropped.
  CLASS_FLAGS = 0x7631,
  FIELD_FLAGS = 0x50DF,
  METHOD_FLAGS = 0x1DFF,
};

bool classfile_preview_enabled;

#define FORMAT_MESSAGE(parser, format)                                                      \
  do {                                                                                      \
    va_list arguments;                                                                      \
    va_start(arguments, format);                                                            \
    vsnprintf((parser)->error->message, sizeof(parser)->error->message, format, arguments); \
    va_end(arguments);                                                                      \
  } while (0)

static _Noreturn void escape(Parser *parser, const char *type) {
  parser->error->type = type;
  _longjmp(parser->escape, 1);
}

PRINTF(3) static _Noreturn void refuse_as(Parser *parser, const char *type, const char *format, ...) {
  FORMAT_MESSAGE(parser, format);
  escape(parser, type);
}

void parser_refuse_plainly(Parser *parser, const char *format, ...) {
  FORMAT_MESSAGE(parser, format);
  escape(parser, FORMAT_ERROR);
}

void parser_refuse(Parser *parser, const char *format, ...) {
  FORMAT_MESSAGE(parser, format);
  char *message = parser->error->message;
  size_t used = strlen(message);
  snprintf(message + used, sizeof parser->error->message - used, " in class file %s", parser->name);
  escape(parser, FORMAT_ERROR);
}

static void parse_version(Parser *parser) {
  const uint8_t *header = take_bytes(parser, 8);
  REQUIRE(parser, read_u32(header) == CLASSFILE_MAGIC, "Incompatible magic value %u", read_u32(header));
  unsigned minor = parser->file->minor_version = read_u16(header + 4);
  unsigned major = parser->file->major_version = read_u16(header + 6);
  const char *name = parser->name;
  if (major < CLASSFILE_OLDEST_VERSION)
    refuse_as(parser, VERSION_ERROR, "%s (class file version %u.%u) was compiled with an invalid major version", name,
              major, minor);
  if (major > CLASSFILE_NEWEST_VERSION)
    refuse_as(parser, VERSION_ERROR,
              "%s has been compiled by a more recent version of the Java Runtime (class file version %u.%u), this "
              "version of the Java Runtime only recognizes class file versions up to %d.0",
              name, major, minor, CLASSFILE_NEWEST_VERSION);
  if (major < JAVA_12 || minor == 0) return;
  if (minor != PREVIEW_MINOR_VERSION)
    refuse_as(parser, VERSION_ERROR,
              "%s (class file version %u.%u) was compiled with an invalid non-zero minor version", name, major, minor);
  if (major != CLASSFILE_NEWEST_VERSION)
    refuse_as(parser, VERSION_ERROR,
              "%s (class file version %u.%u) was compiled with preview features that are unsupported. This version of "
              "the Java Runtime only recognizes preview features for class file version %d.%u",
              name, major, minor, CLASSFILE_NEWEST_VERSION, minor);
  if (!classfile_preview_enabled && !parser->trusted)
    refuse_as(parser, VERSION_ERROR,
              "Preview features are not enabled for %s (class file version %u.%u). Try running with '--enable-preview'",
              name, major, minor);
}

const char *attribute_place_name(AttributePlace place) {
  switch (place) {
  case IN_FIELD: return "field";
  case IN_METHOD: return "method";
  case IN_CODE: return "code";
  case IN_RECORD: return "Record";
  default: return "class";
  }
}

Attributes take_attributes(Parser *parser, AttributePlace place) {
  Attributes attributes = {parser->at};
  for (unsigned count = take_u16(parser); count > 0; count--) {
    const uint8_t *header = take_bytes(parser, 6);
    REQUIRE(parser, is_constant(parser, read_u16(header), CONSTANT_UTF8), "Invalid %s attribute name at %u",
            attribute_place_name(place), read_u16(header));
    take_bytes(parser, read_u32(header + 2));
  }
  return attributes;
}

static const Code *parse_code(Parser *parser, Bytes body) {
  const uint8_t *resume = parser->at;
  parser->at = body.data;
  Code *code = ARENA_NEW(parser->arena, Code, 1);
  code->max_stack = take_u16(parser);
  code->max_locals = take_u16(parser);
  code->length = take_u32(parser);
  REQUIRE(parser, code->length > 0 && code->length <= UINT16_MAX, "Invalid method Code length %u", code->length);
  code->bytes = take_bytes(parser, code->length);
  code->handler_count = take_u16(parser);
  if (code->handler_count) {
    const uint8_t *row = take_bytes(parser, (size_t)code->handler_count * 8);
    ExceptionHandler *handlers = ARENA_NEW(parser->arena, ExceptionHandler, code->handler_count);
    for (unsigned i = 0; i < code->handler_count; i++, row += 8)
      handlers[i] = (ExceptionHandler){read_u16(row), read_u16(row + 2), read_u16(row + 4), read_u16(row + 6)};
    code->handlers = handlers;
  }
  code->attributes = take_attributes(parser, IN_CODE);
  REQUIRE(parser, parser->at == body.data + body.size, "Code segment has wrong length");
  parser->at = resume;
  return code;
}

static void finish_field(Parser *parser, MemberInfo *field) {
  field->access &= FIELD_FLAGS;
  if (!(field->access & ACC_STATIC)) return;
  Bytes value = classfile_attribute(parser->file, field->attributes, "ConstantValue");
  if (value.size == 2) field->constant_value = read_u16(value.data);
}

static void finish_method(Parser *parser, MemberInfo *method) {
  method->access &= METHOD_FLAGS;
  if (method->name[0] == '<' && !strcmp(method->name, "<clinit>")) {
    REQUIRE(parser, parser->file->major_version < JAVA_7 || (method->access & ACC_STATIC),
            "Method <clinit> is not static");
    method->access = ACC_STATIC;
  }
  Bytes code = classfile_attribute(parser->file, method->attributes, "Code");
  if (code.data) method->code = parse_code(parser, code);
}

static const char *take_member_text(Parser *parser, AttributePlace place, const char *what) {
  uint16_t index = take_u16(parser);
  REQUIRE(parser, is_constant(parser, index, CONSTANT_UTF8), "%s constant pool index %u for %s %s",
          place == IN_FIELD ? "Invalid" : "Illegal", index, attribute_place_name(place), what);
  return constant_utf8(parser->file, index);
}

static const MemberInfo *parse_members(Parser *parser, AttributePlace place, uint16_t *count) {
  *count = take_u16(parser);
  MemberInfo *members = ARENA_NEW(parser->arena, MemberInfo, *count);
  for (MemberInfo *member = members; member < members + *count; member++) {
    member->access = take_u16(parser);
    member->name = take_member_text(parser, place, "name");
    member->descriptor = take_member_text(parser, place, "signature");
    member->attributes = take_attributes(parser, place);
    (place == IN_FIELD ? finish_field : finish_method)(parser, member);
  }
  return members;
}

static void parse_access(Parser *parser) {
  ClassFile *file = parser->file;
  file->access = take_u16(parser) & (CLASS_FLAGS | (file->major_version >= JAVA_9 ? ACC_MODULE : 0));
  if ((file->access & ACC_INTERFACE) && file->major_version < JAVA_6) file->access |= ACC_ABSTRACT;
  if ((file->access & ACC_MODULE) && !parser->trusted)
    refuse_as(parser, "java/lang/NoClassDefFoundError", "%s is not a class because access_flag ACC_MODULE is set",
              parser->name);
}

static void parse_names(Parser *parser) {
  ClassFile *file = parser->file;
  file->this_index = take_u16(parser);
  REQUIRE(parser, is_constant(parser, file->this_index, CONSTANT_CLASS), "Invalid this class index %u in constant pool",
          file->this_index);
  parser->name = file->name = constant_text(file, file->this_index);

  uint16_t super = take_u16(parser);
  bool is_root = (file->access & ACC_MODULE) || !strcmp(file->name, "java/lang/Object");
  REQUIRE(parser, super ? is_constant(parser, super, CONSTANT_CLASS) : is_root, "Invalid superclass index %u", super);
  if (super) file->super_name = constant_text(file, super);

  file->interface_count = take_u16(parser);
  file->interface_names = ARENA_NEW(parser->arena, const char *, file->interface_count);
  for (unsigned i = 0; i < file->interface_count; i++) {
    uint16_t index = take_u16(parser);
    REQUIRE(parser, is_constant(parser, index, CONSTANT_CLASS), "Interface name has bad constant pool index %u", index);
    file->interface_names[i] = constant_text(file, index);
  }
}

static void parse_file(Parser *parser) {
  ClassFile *file = parser->file;
  parse_version(parser);
  parse_constants(parser);
  parse_access(parser);
  if (!parser->trusted) {
    check_constants(parser);
    check_class_access(parser, file->access);
  }
  parse_names(parser);
  file->fields = parse_members(parser, IN_FIELD, &file->field_count);
  file->methods = parse_members(parser, IN_METHOD, &file->method_count);
  file->attributes = take_attributes(parser, IN_CLASS);
  if (parser->at != parser->end) parser_refuse_plainly(parser, "Extra bytes at the end of class file %s", parser->name);
  parse_bootstraps(parser);
  if (!parser->trusted) check_declarations(parser);
}

const ClassFile *classfile_parse_named(Arena *arena, Bytes bytes, const char *name, bool trusted, ClassError *error) {
  Parser parser = {.arena = arena,
                   .file = ARENA_NEW(arena, ClassFile, 1),
                   .at = bytes.data,
                   .end = bytes.data + bytes.size,
                   .name = name ? name : "<Unknown>",
                   .trusted = trusted,
                   .error = error};
  if (_setjmp(parser.escape)) return NULL;
  parse_file(&parser);
  return parser.file;
}
