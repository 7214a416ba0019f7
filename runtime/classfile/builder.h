// Writes small class files, which are trusted and so have no stack maps. Everything is kept in one arena.
#pragma once

#include "runtime/classfile/opcodes.h"

typedef struct {
  uint8_t *data;
  size_t size, capacity;
  uint16_t count; // Of the table's entries.
} BuilderTable;

typedef struct {
  Arena *arena;
  const char *name;
  BuilderTable constants, interfaces, fields, methods, code;
  struct BuiltConstant *known_constants;
  unsigned local_count; // Of the method being written.
  bool is_too_large;    // Something has passed a limit of the format.
} ClassBuilder;

// The target of forward branches. It starts zeroed.
typedef struct {
  uint16_t last_use; // The operand of the latest branch, which holds the place of the one before until it is bound.
} Label;

// A final, synthetic subclass of Object.
ClassBuilder class_builder_new(Arena *arena, const char *name);
// Absent if the class is too large.
Bytes class_builder_finish(ClassBuilder *builder);

void class_builder_add_interface(ClassBuilder *builder, const char *name);
void class_builder_add_field(ClassBuilder *builder, uint16_t access, const char *name, const char *descriptor);
void class_builder_begin_method(ClassBuilder *builder, uint16_t access, const char *name, const char *descriptor);
void class_builder_end_method(ClassBuilder *builder, unsigned max_stack);

// These append instructions to the open method. A kind is a descriptor letter.
void emit(ClassBuilder *builder, uint8_t opcode);
void emit_int(ClassBuilder *builder, jint value);
void emit_long(ClassBuilder *builder, jlong value);
void emit_string(ClassBuilder *builder, const char *text);
void emit_load(ClassBuilder *builder, char kind, unsigned local);
// Stores the top of the stack in a new local variable, and returns that.
unsigned emit_store(ClassBuilder *builder, char kind);
void emit_return(ClassBuilder *builder, char kind);
// For new, checkcast, instanceof, anewarray and ldc_w.
void emit_with_class(ClassBuilder *builder, uint8_t opcode, const char *name);
// A field access, or a call of a class's method.
void emit_member(ClassBuilder *builder, uint8_t opcode, const char *owner, const char *name, const char *descriptor);
void emit_interface_call(ClassBuilder *builder, uint8_t opcode, const char *owner, const char *name,
                         const char *descriptor);

void emit_branch(ClassBuilder *builder, uint8_t opcode, Label *label);
void bind_label(ClassBuilder *builder, Label *label);
// A tableswitch over 0 to `count` - 1. Case `count` is the default.
size_t emit_table_switch(ClassBuilder *builder, unsigned count);
void bind_case(ClassBuilder *builder, size_t table_switch, unsigned index);
