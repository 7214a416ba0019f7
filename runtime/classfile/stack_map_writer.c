// Gives a valid class file that has no stack maps those that inference finds, all as full frames.
#include "runtime/base/buffer.h"
#include "runtime/base/map.h"
#include "runtime/classfile/verification.h"

#include <stdlib.h>

enum { POOL_COUNT_OFFSET = 8, FULL_FRAME = 255 };

typedef struct {
  Buffer constants, rest; // What follows the old pool.
  uint32_t constant_count;
  Map classes; // The indices of new constants.
  uint16_t table_name;
  const uint8_t *copied; // The old file up to here is in `rest`.
} Writer;

static uint32_t put(Buffer *buffer, uint32_t value, size_t size) {
  uint32_t offset = buffer_append(buffer, NULL, size);
  write_big_endian(buffer->data + offset, value, size);
  return offset;
}

static uint16_t add_text(Writer *writer, const char *text) {
  put(&writer->constants, CONSTANT_UTF8 << 16 | strlen(text), 3);
  buffer_append(&writer->constants, text, strlen(text));
  return writer->constant_count++;
}

static uint16_t class_index(Writer *writer, const char *name) {
  if (!map_get(&writer->classes, name)) {
    put(&writer->constants, CONSTANT_CLASS << 16 | add_text(writer, name), 3);
    map_put(&writer->classes, name, (void *)(uintptr_t)writer->constant_count++);
  }
  return (uintptr_t)map_get(&writer->classes, name);
}

// A merge can leave one half of a long or double without the other.
static void put_types(Writer *writer, const Type *types, uint32_t slot_count) {
  while (slot_count && types[slot_count - 1] == SIMPLE(TOP)) slot_count--;
  uint32_t count = 0, count_offset = put(&writer->rest, 0, 2);
  for (uint32_t slot = 0; slot < slot_count; slot++, count++) {
    Type type = types[slot];
    bool is_pair = is_wide_type(type) && slot + 1 < slot_count && types[slot + 1] == SIMPLE(SECOND_HALF);
    bool is_half = !is_pair && (is_wide_type(type) || type == SIMPLE(SECOND_HALF));
    put(&writer->rest, is_half ? TYPE_TOP : type->kind, 1);
    if (type->kind == TYPE_OBJECT) put(&writer->rest, class_index(writer, type->name), 2);
    if (type->kind == TYPE_UNINITIALIZED) put(&writer->rest, type->bci, 2);
    slot += is_pair;
  }
  write_big_endian(writer->rest.data + count_offset, count, 2);
}

static bool needs_frame(const Verifier *verifier, uint32_t bci) {
  return verifier->marks[bci] & STARTS_JOIN && verifier->frames[bci];
}

static void put_table(Writer *writer, const Verifier *verifier, uint32_t frame_count) {
  put(&writer->rest, writer->table_name, 2);
  uint32_t start = put(&writer->rest, 0, 4) + 4;
  put(&writer->rest, frame_count, 2);
  for (uint32_t bci = 0, next = 0; bci < verifier->code->length; bci++) {
    if (!needs_frame(verifier, bci)) continue;
    const Frame *frame = verifier->frames[bci];
    put(&writer->rest, FULL_FRAME << 16 | (bci - next), 3);
    put_types(writer, frame->locals, frame->local_count);
    put_types(writer, frame->stack, frame->depth);
    next = bci + 1;
  }
  write_big_endian(writer->rest.data + start - 4, writer->rest.size - start, 4);
}

// Returns the offset that `end` has in the new file's rest.
static uint32_t copy_up_to(Writer *writer, const uint8_t *end) {
  buffer_append(&writer->rest, writer->copied, end - writer->copied);
  writer->copied = end;
  return writer->rest.size;
}

static void add_to_method(const Verifier *verifier, void *context) {
  Writer *writer = context;
  uint32_t frame_count = 0;
  for (uint32_t bci = 0; bci < verifier->code->length; bci++) frame_count += needs_frame(verifier, bci);
  if (!frame_count) return;
  Bytes code = classfile_attribute(verifier->file, verifier->method->attributes, "Code");
  const uint8_t *attributes = verifier->code->attributes.table;
  uint32_t start = copy_up_to(writer, code.data), count_offset = copy_up_to(writer, attributes);
  copy_up_to(writer, code.data + code.size);
  put_table(writer, verifier, frame_count);
  write_big_endian(writer->rest.data + count_offset, read_u16(attributes) + 1, 2);
  write_big_endian(writer->rest.data + start - 4, writer->rest.size - start, 4);
}

// The fields start with their count, after the flags, this class, its superclass and its interfaces.
static const uint8_t *end_of_pool(const ClassFile *file) {
  const uint8_t *fields = file->field_count ? file->fields->attributes.table - 8 : file->methods->attributes.table - 10;
  return fields - 2 * (4 + (size_t)file->interface_count);
}

static Bytes assemble(Arena *arena, const Writer *writer, Bytes head) {
  size_t size = head.size + writer->constants.size + writer->rest.size;
  uint8_t *file = arena_allocate(arena, size), *end = mempcpy(file, head.data, head.size);
  memcpy(mempcpy(end, writer->constants.data, writer->constants.size), writer->rest.data, writer->rest.size);
  write_big_endian(file + POOL_COUNT_OFFSET, writer->constant_count, 2);
  return (Bytes){file, size};
}

static bool lacks_stack_maps(const ClassFile *file) {
  for (const MemberInfo *method = file->methods; method < file->methods + file->method_count; method++)
    if (method->code && classfile_attribute(file, method->code->attributes, "StackMapTable").data) return false;
  return file->method_count;
}

Bytes add_stack_maps(Arena *arena, Bytes bytes, ClassOracle *oracle) {
  ClassError error;
  const ClassFile *file = classfile_parse(arena, bytes, true, &error);
  if (!file || !lacks_stack_maps(file)) return bytes;
  Writer writer = {.constant_count = file->constant_count, .copied = end_of_pool(file)};
  Bytes head = {bytes.data, writer.copied - bytes.data};
  writer.table_name = add_text(&writer, "StackMapTable");
  if (infer_frames(arena, file, oracle, add_to_method, &writer) && writer.constant_count <= UINT16_MAX) {
    copy_up_to(&writer, bytes.data + bytes.size);
    bytes = assemble(arena, &writer, head);
  }
  free(writer.constants.data);
  free(writer.rest.data);
  map_free(&writer.classes);
  return bytes;
}
