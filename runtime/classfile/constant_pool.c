// Reads and checks the constant pool (JVMS 4.4), and the bootstrap methods that it refers to.
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/parser.h"

static uint16_t first_version_of(ConstantTag tag) {
  if (tag == CONSTANT_DYNAMIC) return JAVA_11;
  return tag >= CONSTANT_METHOD_HANDLE && tag <= CONSTANT_INVOKE_DYNAMIC ? JAVA_7 : 0;
}

// Leaves `utf8` pointing at the text in the file, which is not yet terminated.
static void take_utf8(Parser *parser, Constant *constant) {
  uint16_t size = take_u16(parser);
  const uint8_t *text = take_bytes(parser, size);
  REQUIRE(parser, parser->trusted || is_legal_utf8(text, size, parser->file->major_version <= 47),
          "Illegal UTF8 string in constant pool");
  constant->utf8 = (const char *)text;
}

// Returns how many indexes the entry takes.
static unsigned take_constant(Parser *parser, Constant *constant) {
  constant->tag = take_u8(parser);
  switch (constant->tag) {
  case CONSTANT_UTF8: take_utf8(parser, constant); return 1;
  case CONSTANT_INTEGER:
  case CONSTANT_FLOAT: constant->number.i = (jint)take_u32(parser); return 1;
  case CONSTANT_LONG:
  case CONSTANT_DOUBLE: {
    const uint8_t *bits = take_bytes(parser, 8);
    constant->number.j = (jlong)((uint64_t)read_u32(bits) << 32 | read_u32(bits + 4));
    return 2;
  }
  case CONSTANT_CLASS:
  case CONSTANT_STRING:
  case CONSTANT_METHOD_TYPE:
  case CONSTANT_MODULE:
  case CONSTANT_PACKAGE: constant->first = take_u16(parser); return 1;
  case CONSTANT_FIELD ... CONSTANT_NAME_AND_TYPE:
  case CONSTANT_DYNAMIC:
  case CONSTANT_INVOKE_DYNAMIC: constant->first = take_u16(parser); break;
  case CONSTANT_METHOD_HANDLE: constant->first = take_u8(parser); break;
  default: parser_refuse(parser, "Unknown constant tag %u", constant->tag);
  }
  constant->second = take_u16(parser);
  return 1;
}

// One copy of the pool serves all its texts: the tag that follows each becomes its terminator.
static void terminate_texts(Parser *parser, Constant *constants, const uint8_t *pool) {
  char *copy = arena_copy(parser->arena, pool, (size_t)(parser->at - pool));
  for (Constant *constant = constants; constant < constants + parser->file->constant_count; constant++) {
    if (constant->tag != CONSTANT_UTF8) continue;
    const uint8_t *original = (const uint8_t *)constant->utf8;
    char *text = copy + (original - pool);
    text[read_u16(original - 2)] = 0;
    constant->utf8 = text;
  }
}

void parse_constants(Parser *parser) {
  unsigned count = take_u16(parser);
  REQUIRE(parser, count > 0, "Illegal constant pool size %u", count);
  Constant *constants = ARENA_NEW(parser->arena, Constant, count);
  const uint8_t *pool = parser->at;
  unsigned index = 1;
  while (index < count) index += take_constant(parser, &constants[index]);
  REQUIRE(parser, index == count, "Invalid constant pool entry %u", count - 1);
  parser->file->constants = constants;
  parser->file->constant_count = (uint16_t)count;
  terminate_texts(parser, constants, pool);
}

static void check_link(Parser *parser, uint16_t index, ConstantTag tag) {
  REQUIRE(parser, is_constant(parser, index, tag), "Invalid constant pool index %u", index);
}

static void check_handle_link(Parser *parser, uint16_t index) {
  const Constant *handle = &parser->file->constants[index];
  ConstantTag tag = constant_tag(parser->file, handle->second);
  const char *missing = NULL;
  switch (handle->first) {
  case REF_GET_FIELD ... REF_PUT_STATIC: missing = tag == CONSTANT_FIELD ? NULL : "a field"; break;
  case REF_INVOKE_STATIC:
  case REF_INVOKE_SPECIAL:
    if (tag == CONSTANT_INTERFACE_METHOD && parser->file->major_version >= JAVA_8) break;
    [[fallthrough]];
  case REF_INVOKE_VIRTUAL:
  case REF_NEW_INVOKE_SPECIAL: missing = tag == CONSTANT_METHOD ? NULL : "a method"; break;
  case REF_INVOKE_INTERFACE: missing = tag == CONSTANT_INTERFACE_METHOD ? NULL : "an interface method"; break;
  default: parser_refuse(parser, "Bad method handle kind at constant pool index %u", index);
  }
  if (missing)
    parser_refuse_plainly(parser, "Invalid constant pool index %u in class file %s (not %s)", handle->second,
                          parser->name, missing);
}

// Checks that the entry refers to entries of the right kinds.
static void check_links(Parser *parser, uint16_t index) {
  const Constant *constant = &parser->file->constants[index];
  REQUIRE(parser, parser->file->major_version >= first_version_of(constant->tag),
          "Class file version does not support constant tag %u", constant->tag);
  switch (constant->tag) {
  case CONSTANT_NAME_AND_TYPE: check_link(parser, constant->second, CONSTANT_UTF8); [[fallthrough]];
  case CONSTANT_CLASS:
  case CONSTANT_STRING:
  case CONSTANT_METHOD_TYPE: check_link(parser, constant->first, CONSTANT_UTF8); break;
  case CONSTANT_FIELD ... CONSTANT_INTERFACE_METHOD:
    check_link(parser, constant->first, CONSTANT_CLASS);
    [[fallthrough]];
  case CONSTANT_DYNAMIC:
  case CONSTANT_INVOKE_DYNAMIC: check_link(parser, constant->second, CONSTANT_NAME_AND_TYPE); break;
  case CONSTANT_METHOD_HANDLE: check_handle_link(parser, index); break;
  case CONSTANT_MODULE:
  case CONSTANT_PACKAGE: parser_refuse(parser, "Unknown constant tag %u", constant->tag);
  default: break;
  }
}

static void check_name_and_type(Parser *parser, const Constant *constant) {
  const char *name = constant_utf8(parser->file, constant->first);
  const char *descriptor = constant_utf8(parser->file, constant->second);
  if (!*name || !*descriptor)
    parser_refuse_plainly(parser, "Illegal zero length constant pool entry at %u in class %s",
                          *descriptor ? constant->first : constant->second, parser->name);
  if (*descriptor == '(') {
    check_method_name(parser, name);
    check_method_descriptor(parser, name, descriptor);
  } else {
    check_field_name(parser, name);
    check_field_descriptor(parser, name, descriptor);
  }
}

static void check_reference(Parser *parser, uint16_t index) {
  const ClassFile *file = parser->file;
  ConstantTag tag = file->constants[index].tag;
  const char *name = constant_name(file, index), *descriptor = constant_descriptor(file, index);
  bool wants_method = tag != CONSTANT_FIELD && tag != CONSTANT_DYNAMIC;
  if (wants_method != (*descriptor == '(')) {
    const char *value_word = tag == CONSTANT_FIELD ? "Field" : "CONSTANT_Dynamic";
    refuse_descriptor(parser, wants_method ? "Method" : value_word, name, descriptor);
  }
  if (tag != CONSTANT_METHOD || *name != '<') return;
  REQUIRE(parser, !strcmp(name, "<init>"), "Bad method name at constant pool index %u",
          file->constants[file->constants[index].second].first);
  if (*descriptor_result(descriptor) != 'V') refuse_descriptor(parser, "Method", name, descriptor);
}

static void check_handle_name(Parser *parser, const Constant *handle) {
  if (handle->first < REF_INVOKE_VIRTUAL || handle->first == REF_INVOKE_INTERFACE) return;
  const ClassFile *file = parser->file;
  bool wants_constructor = handle->first == REF_NEW_INVOKE_SPECIAL;
  REQUIRE(parser, wants_constructor == !strcmp(constant_name(file, handle->second), "<init>"),
          "Bad %s name at constant pool index %u", wants_constructor ? "constructor" : "method",
          file->constants[file->constants[handle->second].second].first);
}

static void check_texts(Parser *parser, uint16_t index) {
  const Constant *constant = &parser->file->constants[index];
  switch (constant->tag) {
  case CONSTANT_CLASS: check_class_name(parser, constant_text(parser->file, index)); break;
  case CONSTANT_NAME_AND_TYPE: check_name_and_type(parser, constant); break;
  case CONSTANT_METHOD_TYPE: check_method_descriptor(parser, "", constant_text(parser->file, index)); break;
  case CONSTANT_METHOD_HANDLE: check_handle_name(parser, constant); break;
  default: break;
  }
}

static bool is_reference(ConstantTag tag) {
  return (tag >= CONSTANT_FIELD && tag <= CONSTANT_INTERFACE_METHOD) || tag == CONSTANT_DYNAMIC ||
         tag == CONSTANT_INVOKE_DYNAMIC;
}

// Each round relies on the one before it.
void check_constants(Parser *parser) {
  const ClassFile *file = parser->file;
  for (uint16_t i = 1; i < file->constant_count; i++) check_links(parser, i);
  for (uint16_t i = 1; i < file->constant_count; i++) check_texts(parser, i);
  for (uint16_t i = 1; i < file->constant_count; i++)
    if (is_reference(file->constants[i].tag)) check_reference(parser, i);
}

static bool is_loadable(ConstantTag tag) {
  return (tag >= CONSTANT_INTEGER && tag <= CONSTANT_STRING) ||
         (tag >= CONSTANT_METHOD_HANDLE && tag <= CONSTANT_DYNAMIC);
}

static BootstrapMethod take_bootstrap(Parser *parser) {
  uint16_t handle = take_u16(parser), count = take_u16(parser);
  REQUIRE(parser, is_constant(parser, handle, CONSTANT_METHOD_HANDLE),
          "bootstrap_method_index %u has bad constant type", handle);
  const uint8_t *indexes = take_bytes(parser, (size_t)count * 2);
  uint16_t *arguments = ARENA_NEW(parser->arena, uint16_t, count);
  for (size_t i = 0; i < count; i++) {
    arguments[i] = read_u16(indexes + 2 * i);
    REQUIRE(parser, is_loadable(constant_tag(parser->file, arguments[i])), "argument_index %u has bad constant type",
            arguments[i]);
  }
  return (BootstrapMethod){handle, count, arguments};
}

void parse_bootstraps(Parser *parser) {
  ClassFile *file = parser->file;
  Bytes body = classfile_attribute(file, file->attributes, "BootstrapMethods");
  if (body.data) {
    parser->at = body.data;
    file->bootstrap_count = take_u16(parser);
    BootstrapMethod *bootstraps = ARENA_NEW(parser->arena, BootstrapMethod, file->bootstrap_count);
    for (unsigned i = 0; i < file->bootstrap_count; i++) bootstraps[i] = take_bootstrap(parser);
    file->bootstraps = bootstraps;
    REQUIRE(parser, parser->at == body.data + body.size, "Bad length on BootstrapMethods");
  }
  if (parser->trusted) return;
  for (const Constant *constant = file->constants; constant < file->constants + file->constant_count; constant++) {
    if (constant->tag != CONSTANT_DYNAMIC && constant->tag != CONSTANT_INVOKE_DYNAMIC) continue;
    REQUIRE(parser, body.data, "Missing BootstrapMethods attribute");
    REQUIRE(parser, constant->first < file->bootstrap_count, "Short length on BootstrapMethods");
  }
}
