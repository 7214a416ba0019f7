// Encodes all of a class but its methods' code.
#include "compiler/pack/encoder.h"
#include "runtime/classfile/opcodes.h"
#include "runtime/classfile/parser.h"

static uint32_t layout_number(const char *name) {
  uint32_t number = 0;
  while (number < ATTRIBUTE_LAYOUT_COUNT && strcmp(attribute_layouts[number].name, name) != 0) number++;
  return number;
}

static bool can_encode_attributes(const ClassFile *file, Attributes attributes) {
  for (AttributeCursor cursor = attributes_begin(attributes); attributes_next(file, &cursor);) {
    if (layout_number(cursor.name) == ATTRIBUTE_LAYOUT_COUNT) return false;
    if (strcmp(cursor.name, "Record") != 0) continue;
    const uint8_t *at = cursor.body.data + 2;
    while (at < cursor.body.data + cursor.body.size) {
      AttributeCursor inner = attributes_begin((Attributes){at + 4});
      if (!can_encode_attributes(file, (Attributes){at + 4})) return false;
      while (attributes_next(file, &inner)) continue;
      at = inner.next;
    }
  }
  return true;
}

static bool can_encode_members(const ClassFile *file, const MemberInfo *members, uint32_t count) {
  for (const MemberInfo *member = members; member < members + count; member++)
    if (!can_encode_attributes(file, member->attributes) || strchr(member->descriptor, CLASS_MARK) ||
        (member->code && !can_encode_code(file, member->code)))
      return false;
  return true;
}

bool can_encode(const ClassFile *file) {
  // The decoder may repeat some constants.
  if (file->constant_count > UINT16_MAX / 2) return false;
  for (uint16_t i = 1; i < file->constant_count; i++)
    if (file->constants[i].tag == CONSTANT_DYNAMIC) return false;
  return can_encode_attributes(file, file->attributes) && can_encode_members(file, file->fields, file->field_count) &&
         can_encode_members(file, file->methods, file->method_count);
}

static uint32_t take_item(Encoder *encoder, size_t size) {
  encoder->at += size;
  return size == 1 ? encoder->at[-1] : read_u16(encoder->at - 2);
}

static uint32_t write_structure(Encoder *encoder, uint32_t value) {
  write_number(encoder->writer, STREAM_STRUCTURE, value);
  return value;
}

static void write_class_name(Encoder *encoder, const char *name) {
  write_reference(encoder->writer, STREAM_MENTIONED, block_text(encoder->writer, POOL_CLASS, name));
}

static void copy_constant(Encoder *encoder, char letter) {
  uint16_t index = take_item(encoder, 2);
  BlockConstant *constant = letter == 'N' || letter == 'T'
                                ? block_text(encoder->writer, layout_kind(letter), constant_utf8(encoder->file, index))
                                : block_constant(encoder->writer, encoder->file, index);
  if (letter == 'K') write_structure(encoder, constant->kind);
  write_reference(encoder->writer, STREAM_MENTIONED, constant);
}

static void copy_layout(Encoder *encoder, const char *layout);

// Leaves `at` after the table.
static void copy_attributes(Encoder *encoder, Attributes attributes) {
  AttributeCursor cursor = attributes_begin(attributes);
  write_structure(encoder, cursor.remaining);
  while (attributes_next(encoder->file, &cursor)) {
    encoder->at = cursor.body.data;
    copy_layout(encoder, attribute_layouts[write_structure(encoder, layout_number(cursor.name))].layout);
  }
  encoder->at = cursor.next;
}

static void copy_inner_class(Encoder *encoder) {
  const ClassFile *file = encoder->file;
  const uint8_t *row = encoder->at;
  uint16_t outer = read_u16(row + 2), simple = read_u16(row + 4);
  bool is_derived =
      outer && simple && !strchr(constant_utf8(file, simple), '$') &&
      strcmp(constant_text(file, read_u16(row)),
             arena_format(&encoder->arena, "%s$%s", constant_text(file, outer), constant_utf8(file, simple))) == 0;
  copy_constant(encoder, 'C');
  write_structure(encoder, read_u16(row + 6) << 1 | is_derived);
  if (!is_derived) copy_layout(encoder, INNER_CLASS_LAYOUT);
  encoder->at = row + 8;
}

static bool is_kept(const Encoder *encoder, const MemberInfo *method) {
  return !encoder->keeps_code || encoder->keeps_code[method - encoder->file->methods];
}

static void copy_layout(Encoder *encoder, const char *layout) {
  for (; *layout; layout++) {
    switch (*layout) {
    case '+':
    case '*':
      for (uint32_t count = write_structure(encoder, take_item(encoder, *layout == '+' ? 1 : 2)); count--;)
        copy_layout(encoder, layout + 1);
      return;
    case '?':
      if (write_structure(encoder, read_u16(encoder->at) != 0)) break;
      take_item(encoder, 2);
      layout++;
      break;
    case 'n': write_structure(encoder, take_item(encoder, 2)); break;
    case 'A': copy_attributes(encoder, (Attributes){encoder->at}); break;
    case 'v': copy_layout(encoder, element_layout(write_structure(encoder, take_item(encoder, 1)))); break;
    case 'I': copy_inner_class(encoder); break;
    case 'X': (is_kept(encoder, encoder->method) ? encode_code : encode_dropped_code)(encoder); break;
    default: copy_constant(encoder, *layout);
    }
  }
}

static void write_members(Encoder *encoder, const MemberInfo *members, uint32_t count) {
  write_structure(encoder, count);
  for (const MemberInfo *member = members; member < members + count; member++) {
    write_structure(encoder, member->access);
    write_reference(encoder->writer, STREAM_DECLARED, block_member(encoder->writer, member->name, member->descriptor));
    encoder->method = member;
    copy_attributes(encoder, member->attributes);
  }
}

// How many distinct constants the class's ldc instructions load.
static uint32_t count_low_constants(Encoder *encoder) {
  const ClassFile *file = encoder->file;
  uint32_t count = 0;
  for (const MemberInfo *method = file->methods; method < file->methods + file->method_count; method++) {
    const Code *code = is_kept(encoder, method) ? method->code : NULL;
    for (uint32_t bci = 0; code && bci < code->length; bci = instruction_at(code, bci).next) {
      if (code->bytes[bci] != OP_LDC) continue;
      BlockConstant *constant = block_constant(encoder->writer, file, code->bytes[bci + 1]);
      count += constant->loaded_by != encoder->writer->entry_count;
      constant->loaded_by = encoder->writer->entry_count;
    }
  }
  return count;
}

void encode_class(BlockWriter *writer, const ClassFile *file, const bool *keeps_code) {
  Encoder encoder = {.writer = writer, .file = file, .keeps_code = keeps_code};
  block_begin_entry(writer, FORM_CLASS);
  write_structure(&encoder, count_low_constants(&encoder));
  write_structure(&encoder, (uint32_t)file->minor_version << 16 | file->major_version);
  write_structure(&encoder, file->access);
  if (write_structure(&encoder, file->super_name != NULL)) write_class_name(&encoder, file->super_name);
  write_structure(&encoder, file->interface_count);
  for (uint32_t i = 0; i < file->interface_count; i++) write_class_name(&encoder, file->interface_names[i]);
  write_members(&encoder, file->fields, file->field_count);
  write_members(&encoder, file->methods, file->method_count);
  copy_attributes(&encoder, file->attributes);
  arena_free(&encoder.arena);
}
