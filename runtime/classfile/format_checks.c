// The rules for a class's supertypes, fields and methods (JVMS 4.1, 4.5, 4.6), as lenient to old files as HotSpot is.
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/parser.h"

#include <stdlib.h>

enum { VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED, MAX_ARGUMENT_SLOTS = 255 };

static bool has_all(unsigned access, unsigned flags) { return (access & flags) == flags; }
static bool has_two_visibilities(unsigned access) { return __builtin_popcount(access & VISIBILITY) > 1; }

// The flags, if the file is at least of that version.
static unsigned since(const Parser *parser, uint16_t version, unsigned flags) {
  return parser->file->major_version >= version ? flags : 0;
}

void check_class_access(Parser *parser, uint16_t access) {
  bool is_legal = access & ACC_INTERFACE
                      ? (access & ACC_ABSTRACT) && !(access & since(parser, JAVA_5, ACC_SUPER | ACC_ENUM))
                      : !(access & since(parser, JAVA_5, ACC_ANNOTATION));
  if (!is_legal || has_all(access, ACC_ABSTRACT | ACC_FINAL))
    parser_refuse_plainly(parser, "Illegal class modifiers in class %s: 0x%X", parser->name, access);
}

static bool is_legal_field_access(const Parser *parser, unsigned access) {
  if (has_two_visibilities(access) || has_all(access, ACC_FINAL | ACC_VOLATILE)) return false;
  if (!(parser->file->access & ACC_INTERFACE)) return true;
  return has_all(access, ACC_PUBLIC | ACC_STATIC | ACC_FINAL) &&
         !(access & (ACC_TRANSIENT | since(parser, JAVA_5, ACC_ENUM)));
}

static bool is_legal_method_access(const Parser *parser, unsigned access, bool is_constructor) {
  uint16_t version = parser->file->major_version;
  unsigned not_with_abstract = ACC_FINAL | ACC_NATIVE | ACC_STATIC |
                               since(parser, JAVA_5, ACC_SYNCHRONIZED | (version < JAVA_17 ? ACC_STRICT : 0));
  if ((access & ACC_ABSTRACT) && (access & not_with_abstract)) return false;
  bool is_interface = parser->file->access & ACC_INTERFACE;
  if (is_interface && version < JAVA_8 && !has_all(access, ACC_PUBLIC | ACC_ABSTRACT)) return false;
  if (is_interface && version < JAVA_5) return true;
  if (has_two_visibilities(access) || has_all(access, ACC_ABSTRACT | ACC_PRIVATE)) return false;
  if (is_interface)
    return (access & (ACC_PUBLIC | ACC_PRIVATE)) && !(access & (ACC_NATIVE | ACC_FINAL | ACC_SYNCHRONIZED));
  unsigned not_on_constructor =
      ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT | since(parser, JAVA_5, ACC_BRIDGE);
  return !is_constructor || !(access & not_on_constructor);
}

static void check_field(Parser *parser, const MemberInfo *field) {
  if (!is_legal_field_access(parser, field->access))
    parser_refuse_plainly(parser, "Illegal field modifiers in class %s: 0x%X", parser->name, field->access);
  check_field_name(parser, field->name);
  check_field_descriptor(parser, field->name, field->descriptor);
  check_attributes(parser, field->attributes, IN_FIELD, field);
}

static void check_code(Parser *parser, const MemberInfo *method, unsigned argument_slots) {
  const Code *code = method->code;
  REQUIRE(parser, argument_slots <= code->max_locals, "Arguments can't fit into locals");
  for (unsigned i = 0; i < code->handler_count; i++) {
    const ExceptionHandler *handler = &code->handlers[i];
    REQUIRE(parser, handler->start < handler->end && handler->end <= code->length, "Illegal exception table range");
    REQUIRE(parser, handler->handler < code->length, "Illegal exception table handler");
    REQUIRE(parser, !handler->catch_type || is_constant(parser, handler->catch_type, CONSTANT_CLASS),
            "Catch type in exception table has bad constant type");
  }
  check_attributes(parser, code->attributes, IN_CODE, method);
}

static void check_method(Parser *parser, const MemberInfo *method) {
  const char *name = method->name, *descriptor = method->descriptor;
  check_method_name(parser, name);
  bool is_constructor = !strcmp(name, "<init>"), is_initializer = !strcmp(name, "<clinit>");
  if (!is_initializer && !is_legal_method_access(parser, method->access, is_constructor))
    parser_refuse_plainly(parser, "Method %s in class %s has illegal modifiers: 0x%X", name, parser->name,
                          method->access);
  REQUIRE(parser, !is_constructor || !(parser->file->access & ACC_INTERFACE),
          "Interface cannot have a method named <init>");
  check_method_descriptor(parser, name, descriptor);
  if ((*name == '<' && *descriptor_result(descriptor) != 'V') ||
      (is_initializer && parser->file->major_version >= JAVA_7 && descriptor[1] != ')'))
    refuse_descriptor(parser, "Method", name, descriptor);
  unsigned argument_slots = descriptor_parameter_slots(descriptor) + !(method->access & ACC_STATIC);
  REQUIRE(parser, argument_slots <= MAX_ARGUMENT_SLOTS, "Too many arguments in method signature");

  if (method->access & (ACC_NATIVE | ACC_ABSTRACT)) {
    REQUIRE(parser, !method->code, "Code attribute in native or abstract methods");
  } else {
    REQUIRE(parser, method->code, "Absent Code attribute in method that is not native or abstract");
    check_code(parser, method, argument_slots);
  }
  check_attributes(parser, method->attributes, IN_METHOD, method);
}

static int compare_members(const void *left, const void *right) {
  const MemberInfo *a = left, *b = right;
  int order = strcmp(a->name, b->name);
  return order ? order : strcmp(a->descriptor, b->descriptor);
}

// Sorts a copy of the members, so that a large class costs no more than it must.
static const MemberInfo *find_duplicate(Parser *parser, const MemberInfo *members, size_t count) {
  MemberInfo *sorted = arena_copy(parser->arena, members, count * sizeof *members);
  qsort(sorted, count, sizeof *sorted, compare_members);
  for (size_t i = 1; i < count; i++)
    if (!compare_members(&sorted[i - 1], &sorted[i])) return &sorted[i];
  return NULL;
}

static void check_distinct(Parser *parser, const MemberInfo *members, size_t count, const char *what) {
  const MemberInfo *twice = find_duplicate(parser, members, count);
  REQUIRE(parser, !twice, "Duplicate %s name \"%s\" with signature \"%s\"", what, twice->name, twice->descriptor);
}

static void check_supertypes(Parser *parser) {
  const ClassFile *file = parser->file;
  REQUIRE(parser, *file->name != '[', "Bad class name");
  REQUIRE(parser, !file->super_name || *file->super_name != '[', "Bad superclass name");
  if (file->access & ACC_INTERFACE)
    REQUIRE(parser, file->super_name && !strcmp(file->super_name, "java/lang/Object"),
            "Interfaces must have java.lang.Object as superclass");
  MemberInfo *interfaces = ARENA_NEW(parser->arena, MemberInfo, file->interface_count);
  for (unsigned i = 0; i < file->interface_count; i++) {
    REQUIRE(parser, *file->interface_names[i] != '[', "Bad interface name");
    interfaces[i] = (MemberInfo){.name = file->interface_names[i], .descriptor = ""};
  }
  const MemberInfo *twice = find_duplicate(parser, interfaces, file->interface_count);
  REQUIRE(parser, !twice, "Duplicate interface name \"%s\"", twice->name);
}

void check_declarations(Parser *parser) {
  const ClassFile *file = parser->file;
  check_supertypes(parser);
  for (unsigned i = 0; i < file->field_count; i++) check_field(parser, &file->fields[i]);
  check_distinct(parser, file->fields, file->field_count, "field");
  for (unsigned i = 0; i < file->method_count; i++) check_method(parser, &file->methods[i]);
  check_distinct(parser, file->methods, file->method_count, "method");
  check_attributes(parser, file->attributes, IN_CLASS, NULL);
}
