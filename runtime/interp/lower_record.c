// Lowers ObjectMethods: the toString, hashCode and equals of a record.
#include "runtime/class/resolve.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/interp/lower_site.h"

#define OBJECT "Ljava/lang/Object;"

enum { RECORD_STACK = 4 };

typedef struct {
  Site *site;
  ClassBuilder *builder;
  const char *names; // Of the components, between semicolons.
  const Field **fields;
  unsigned count;
} Record;

static void emit_component(const Record *record, unsigned local, const Field *field) {
  emit_load(record->builder, 'L', local);
  emit_member(record->builder, OP_GETFIELD, record->site->host->name, field->name, field->descriptor);
}

// As Class.getSimpleName has it.
static const char *simple_name(const ClassFile *file) {
  Bytes inner_classes = classfile_attribute(file, file->attributes, "InnerClasses");
  for (size_t at = 2; at + 8 <= inner_classes.size; at += 8) {
    const uint8_t *row = inner_classes.data + at;
    if (strcmp(constant_text(file, read_u16(row)), file->name) != 0) continue;
    if (!read_u16(row + 2) && !classfile_attribute(file, file->attributes, "EnclosingMethod").data) break;
    return read_u16(row + 4) ? constant_utf8(file, read_u16(row + 4)) : "";
  }
  const char *slash = strrchr(file->name, '/');
  return slash ? slash + 1 : file->name;
}

static bool write_to_string(const Record *record) {
  Arena *arena = record->builder->arena;
  const char *opening = arena_format(arena, "%s[", simple_name(record->site->file)), *names = record->names;
  ConcatPart *parts = ARENA_NEW(arena, ConcatPart, record->count);
  for (unsigned i = 0; i < record->count; i++) {
    int length = (int)strcspn(names, ";");
    if (!length) return false;
    char kind = record->fields[i]->kind;
    emit_component(record, 0, record->fields[i]);
    parts[i] = (ConcatPart){arena_format(arena, "%s%.*s=", i ? ", " : opening, length, names), kind,
                            emit_store(record->builder, kind)};
    names += length + (names[length] == ';');
  }
  end_with_concat(record->builder, parts, record->count, record->count ? "]" : arena_format(arena, "%s]", opening));
  return !*names;
}

static void emit_hash(ClassBuilder *builder, char kind) {
  if (kind == 'L')
    emit_member(builder, OP_INVOKESTATIC, "java/util/Objects", "hashCode", "(" OBJECT ")I");
  else if (strchr("ZJFD", kind))
    emit_member(builder, OP_INVOKESTATIC, box_class_name(kind), "hashCode",
                arena_format(builder->arena, "(%c)I", kind));
}

static bool write_hash_code(const Record *record) {
  ClassBuilder *builder = record->builder;
  emit(builder, OP_ICONST_0);
  for (unsigned i = 0; i < record->count; i++) {
    emit_int(builder, 31);
    emit(builder, OP_IMUL);
    emit_component(record, 0, record->fields[i]);
    emit_hash(builder, record->fields[i]->kind);
    emit(builder, OP_IADD);
  }
  emit(builder, OP_IRETURN);
  class_builder_end_method(builder, RECORD_STACK);
  return true;
}

static void emit_branch_if_different(ClassBuilder *builder, char kind, Label *label) {
  switch (kind) {
  case 'L':
    emit_member(builder, OP_INVOKESTATIC, "java/util/Objects", "equals", "(" OBJECT OBJECT ")Z");
    emit_branch(builder, OP_IFEQ, label);
    return;
  case 'J': emit(builder, OP_LCMP); break;
  case 'F': emit_member(builder, OP_INVOKESTATIC, "java/lang/Float", "compare", "(FF)I"); break;
  case 'D': emit_member(builder, OP_INVOKESTATIC, "java/lang/Double", "compare", "(DD)I"); break;
  default: emit_branch(builder, OP_IF_ICMPNE, label); return;
  }
  emit_branch(builder, OP_IFNE, label);
}

// The JDK compares the last component first, which a component's own equals can observe.
static bool write_equals(const Record *record) {
  ClassBuilder *builder = record->builder;
  Label same = {0}, different = {0};
  emit(builder, OP_ALOAD_0);
  emit(builder, OP_ALOAD_1);
  emit_branch(builder, OP_IF_ACMPEQ, &same);
  emit(builder, OP_ALOAD_1);
  emit_with_class(builder, OP_INSTANCEOF, record->site->host->name);
  emit_branch(builder, OP_IFEQ, &different);
  emit(builder, OP_ALOAD_1);
  emit_with_class(builder, OP_CHECKCAST, record->site->host->name);
  unsigned other = emit_store(builder, 'L');
  for (unsigned i = record->count; i-- > 0;) {
    emit_component(record, 0, record->fields[i]);
    emit_component(record, other, record->fields[i]);
    emit_branch_if_different(builder, record->fields[i]->kind, &different);
  }
  bind_label(builder, &same);
  emit(builder, OP_ICONST_1);
  emit(builder, OP_IRETURN);
  bind_label(builder, &different);
  emit(builder, OP_ICONST_0);
  emit(builder, OP_IRETURN);
  class_builder_end_method(builder, RECORD_STACK);
  return true;
}

static bool take_components(Record *record) {
  Site *site = record->site;
  uint16_t class = site_take(site, CONSTANT_CLASS), names = site_take(site, CONSTANT_STRING);
  if (!class || !names || resolve_class(site->host, class) != site->host) return false;
  record->names = constant_text(site->file, names);
  record->fields = ARENA_NEW(record->builder->arena, const Field *, site->argument_count);
  for (uint16_t getter; (getter = site_take(site, CONSTANT_METHOD_HANDLE));) {
    const Constant *handle = &site->file->constants[getter];
    if (handle->first != REF_GET_FIELD) return false;
    const Field *field = resolve_field(site_origin(site), handle->second, OP_GETFIELD);
    if (field->owner != site->host) return false;
    record->fields[record->count++] = field;
  }
  return true;
}

bool lower_record_method(Site *site) {
  static const struct {
    const char *name, *after_receiver;
    bool (*write)(const Record *record);
  } methods[] = {
      {"toString", ")Ljava/lang/String;", write_to_string},
      {"hashCode", ")I", write_hash_code},
      {"equals", OBJECT ")Z", write_equals},
  };
  Signature signature = site_signature(site, site->descriptor);
  Record record = {.site = site, .builder = site->builder};
  if (!signature.count || signature.parameters[0] != site->host || !take_components(&record)) return false;
  const char *after_receiver = descriptor_skip(site->descriptor + 1);
  for (size_t i = 0; i < COUNT_OF(methods); i++) {
    if (strcmp(site->name, methods[i].name) != 0 || strcmp(after_receiver, methods[i].after_receiver) != 0) continue;
    site_begin_entry(site);
    return methods[i].write(&record);
  }
  return false;
}
