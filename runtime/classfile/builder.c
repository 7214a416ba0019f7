// Encodes the constants, members and instructions of a generated class file.
#include "runtime/classfile/builder.h"

#include "runtime/classfile/descriptor.h"

// What a Code attribute holds besides the code: three sizes before it, and two empty tables after it.
enum { CODE_ATTRIBUTE_OVERHEAD = 12 };

typedef struct BuiltConstant {
  struct BuiltConstant *next;
  size_t offset, size;
  uint16_t index;
} BuiltConstant;

static void put_bytes(ClassBuilder *builder, BuilderTable *table, const void *bytes, size_t size) {
  if (!size) return;
  if (table->size + size > table->capacity) {
    table->capacity = (2 * (table->size + size)) + 128;
    uint8_t *data = arena_allocate(builder->arena, table->capacity);
    if (table->size) memcpy(data, table->data, table->size);
    table->data = data;
  }
  memcpy(table->data + table->size, bytes, size);
  table->size += size;
}

static void write_number(uint8_t *at, uint64_t value, size_t size) {
  for (; size > 0; value >>= 8) at[--size] = (uint8_t)value;
}

static void put(ClassBuilder *builder, BuilderTable *table, uint64_t value, size_t size) {
  uint8_t bytes[sizeof value];
  write_number(bytes, value, size);
  put_bytes(builder, table, bytes, size);
}

// Appends a tag, a number of `size` bytes and any text, unless the pool already holds that entry.
static uint16_t add_constant(ClassBuilder *builder, ConstantTag tag, uint64_t number, size_t size, const char *text) {
  BuilderTable *pool = &builder->constants;
  size_t offset = pool->size;
  put(builder, pool, tag, 1);
  put(builder, pool, number, size);
  if (text) put_bytes(builder, pool, text, number);
  BuiltConstant entry = {builder->known_constants, offset, pool->size - offset, pool->count};
  for (const BuiltConstant *known = entry.next; known; known = known->next) {
    if (known->size != entry.size || memcmp(pool->data + known->offset, pool->data + offset, entry.size) != 0) continue;
    pool->size = offset;
    return known->index;
  }
  builder->known_constants = arena_copy(builder->arena, &entry, sizeof entry);
  builder->is_too_large |= __builtin_add_overflow(pool->count, tag == CONSTANT_LONG ? 2 : 1, &pool->count);
  return entry.index;
}

static uint16_t add_utf8(ClassBuilder *builder, const char *text) {
  size_t size = strlen(text);
  builder->is_too_large |= size > UINT16_MAX;
  return add_constant(builder, CONSTANT_UTF8, size, 2, text);
}

static uint16_t add_text(ClassBuilder *builder, ConstantTag tag, const char *text) {
  return add_constant(builder, tag, add_utf8(builder, text), 2, NULL);
}

static uint16_t add_pair(ClassBuilder *builder, ConstantTag tag, uint16_t first, uint16_t second) {
  return add_constant(builder, tag, (uint32_t)first << 16 | second, 4, NULL);
}

static uint16_t add_reference(ClassBuilder *builder, ConstantTag tag, const char *owner, const char *name,
                              const char *descriptor) {
  uint16_t class = add_text(builder, CONSTANT_CLASS, owner), name_index = add_utf8(builder, name);
  return add_pair(builder, tag, class,
                  add_pair(builder, CONSTANT_NAME_AND_TYPE, name_index, add_utf8(builder, descriptor)));
}

ClassBuilder class_builder_new(Arena *arena, const char *name) {
  return (ClassBuilder){.arena = arena, .name = name, .constants.count = 1};
}

static void put_table(ClassBuilder *builder, BuilderTable *file, const BuilderTable *table) {
  put(builder, file, table->count, 2);
  put_bytes(builder, file, table->data, table->size);
}

Bytes class_builder_finish(ClassBuilder *builder) {
  uint16_t self = add_text(builder, CONSTANT_CLASS, builder->name);
  uint16_t super = add_text(builder, CONSTANT_CLASS, "java/lang/Object");
  if (builder->is_too_large) return (Bytes){0};
  BuilderTable file = {0};
  put(builder, &file, CLASSFILE_MAGIC, 4);
  put(builder, &file, CLASSFILE_NEWEST_VERSION, 4);
  put_table(builder, &file, &builder->constants);
  put(builder, &file, ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC, 2);
  put(builder, &file, self, 2);
  put(builder, &file, super, 2);
  put_table(builder, &file, &builder->interfaces);
  put_table(builder, &file, &builder->fields);
  put_table(builder, &file, &builder->methods);
  put(builder, &file, 0, 2);
  return (Bytes){file.data, file.size};
}

void class_builder_add_interface(ClassBuilder *builder, const char *name) {
  BuilderTable *table = &builder->interfaces;
  uint16_t index = add_text(builder, CONSTANT_CLASS, name);
  for (size_t at = 0; at < table->size; at += 2)
    if (read_u16(table->data + at) == index) return;
  put(builder, table, index, 2);
  table->count++;
}

static void put_member(ClassBuilder *builder, BuilderTable *table, uint16_t access, const char *name,
                       const char *descriptor) {
  put(builder, table, access, 2);
  put(builder, table, add_utf8(builder, name), 2);
  put(builder, table, add_utf8(builder, descriptor), 2);
  table->count++;
}

void class_builder_add_field(ClassBuilder *builder, uint16_t access, const char *name, const char *descriptor) {
  put_member(builder, &builder->fields, access, name, descriptor);
  put(builder, &builder->fields, 0, 2);
}

void class_builder_begin_method(ClassBuilder *builder, uint16_t access, const char *name, const char *descriptor) {
  put_member(builder, &builder->methods, access, name, descriptor);
  builder->code.size = 0;
  builder->local_count = descriptor_parameter_slots(descriptor) + !(access & ACC_STATIC);
}

void class_builder_end_method(ClassBuilder *builder, unsigned max_stack) {
  BuilderTable *methods = &builder->methods, *code = &builder->code;
  builder->is_too_large |= code->size > INT16_MAX; // The reach of a branch.
  put(builder, methods, 1, 2);
  put(builder, methods, add_utf8(builder, "Code"), 2);
  put(builder, methods, CODE_ATTRIBUTE_OVERHEAD + code->size, 4);
  put(builder, methods, max_stack, 2);
  put(builder, methods, builder->local_count, 2);
  put(builder, methods, code->size, 4);
  put_bytes(builder, methods, code->data, code->size);
  put(builder, methods, 0, 4); // No handlers, no attributes.
}

void emit(ClassBuilder *builder, uint8_t opcode) { put(builder, &builder->code, opcode, 1); }

static void emit_with_u16(ClassBuilder *builder, uint8_t opcode, uint16_t operand) {
  put(builder, &builder->code, (uint32_t)opcode << 16 | operand, 3);
}

void emit_int(ClassBuilder *builder, jint value) {
  if (value == (jshort)value)
    emit_with_u16(builder, OP_SIPUSH, (uint16_t)value);
  else
    emit_with_u16(builder, OP_LDC_W, add_constant(builder, CONSTANT_INTEGER, (uint32_t)value, 4, NULL));
}

void emit_long(ClassBuilder *builder, jlong value) {
  emit_with_u16(builder, OP_LDC2_W, add_constant(builder, CONSTANT_LONG, (uint64_t)value, 8, NULL));
}

void emit_string(ClassBuilder *builder, const char *text) {
  emit_with_u16(builder, OP_LDC_W, add_text(builder, CONSTANT_STRING, text));
}

// Typed instructions come in the order int, long, float, double, reference.
static uint8_t typed_opcode(uint8_t int_opcode, char kind) {
  static const char order[] = "IJFDL";
  const char *place = strchr(order, kind == '[' ? 'L' : kind);
  return (uint8_t)(int_opcode + (place ? place - order : 0));
}

static void emit_local(ClassBuilder *builder, uint8_t opcode, unsigned local) {
  if (local > UINT8_MAX) emit(builder, OP_WIDE);
  emit(builder, opcode);
  put(builder, &builder->code, local, local > UINT8_MAX ? 2 : 1);
}

void emit_load(ClassBuilder *builder, char kind, unsigned local) {
  emit_local(builder, typed_opcode(OP_ILOAD, kind), local);
}

unsigned emit_store(ClassBuilder *builder, char kind) {
  unsigned local = builder->local_count;
  builder->local_count += kind_slots(kind);
  emit_local(builder, typed_opcode(OP_ISTORE, kind), local);
  return local;
}

void emit_return(ClassBuilder *builder, char kind) {
  emit(builder, kind == 'V' ? OP_RETURN : typed_opcode(OP_IRETURN, kind));
}

void emit_with_class(ClassBuilder *builder, uint8_t opcode, const char *name) {
  emit_with_u16(builder, opcode, add_text(builder, CONSTANT_CLASS, name));
}

void emit_member(ClassBuilder *builder, uint8_t opcode, const char *owner, const char *name, const char *descriptor) {
  ConstantTag tag = *descriptor == '(' ? CONSTANT_METHOD : CONSTANT_FIELD;
  emit_with_u16(builder, opcode, add_reference(builder, tag, owner, name, descriptor));
}

void emit_interface_call(ClassBuilder *builder, uint8_t opcode, const char *owner, const char *name,
                         const char *descriptor) {
  emit_with_u16(builder, opcode, add_reference(builder, CONSTANT_INTERFACE_METHOD, owner, name, descriptor));
  if (opcode == OP_INVOKEINTERFACE) put(builder, &builder->code, (descriptor_parameter_slots(descriptor) + 1) << 8, 2);
}

void emit_branch(ClassBuilder *builder, uint8_t opcode, Label *label) {
  emit_with_u16(builder, opcode, label->last_use);
  label->last_use = (uint16_t)(builder->code.size - 2);
}

void bind_label(ClassBuilder *builder, Label *label) {
  if (builder->code.size > INT16_MAX) return; // The method will be given up.
  while (label->last_use) {
    uint8_t *operand = builder->code.data + label->last_use;
    size_t distance = builder->code.size - (label->last_use - 1U);
    label->last_use = read_u16(operand);
    write_number(operand, distance, 2);
  }
}

size_t emit_table_switch(ClassBuilder *builder, unsigned count) {
  BuilderTable *code = &builder->code;
  size_t bci = code->size;
  emit(builder, OP_TABLESWITCH);
  put(builder, code, 0, align_up(code->size, 4) - code->size);
  put(builder, code, 0, 8); // The default, and the lowest key.
  put(builder, code, count - 1, 4);
  for (unsigned i = 0; i < count; i++) put(builder, code, 0, 4);
  return bci;
}

void bind_case(ClassBuilder *builder, size_t table_switch, unsigned index) {
  uint8_t *operands = builder->code.data + align_up(table_switch + 1, 4);
  bool is_default = index > read_u32(operands + 8);
  write_number(is_default ? operands : operands + 12 + (4 * (size_t)index), builder->code.size - table_switch, 4);
}
