// Describes Java's types as C++'s. A reference in a frame is a pointer. One in the heap is a four-byte pointer to a
// subclass whose data lies elsewhere: at the address that the reference decodes to.
#include "compiler/debug/writer.h"
#include "runtime/class/loader.h"
#include "runtime/class/names.h"
#include "runtime/classfile/descriptor.h"

#include <stdlib.h>

enum { BOOLEAN = 2, FLOATING = 4, SIGNED = 5, SIGNED_CHARACTER = 6, UNICODE = 0x10 };
enum {
  SUBTRACT = 0x1C,
  ADD_CONSTANT = 0x23,
  SHIFT_LEFT = 0x24,
  LITERAL = 0x30,
  LOAD_SIZED = 0x94,
  OBJECT_ADDRESS = 0x97
};

// Not a descriptor, but the same with this in front: the object itself, and not a reference to it.
#define BODY "*"

void dwarf_put_type(Dwarf *dwarf, const char *descriptor, bool is_field) {
  const char *last = descriptor + strspn(descriptor, BODY "[");
  size_t length = (*last == 'L' ? strchr(last, ';') : last) + 1 - descriptor;
  VECTOR_PUSH(&dwarf->type_uses, (TypeUse){arena_copy(&dwarf->arena, descriptor, length), is_field && length > 1,
                                           put_number(&dwarf->parts[DEBUG_INFO], 4, 0)});
}

static void put_body(Dwarf *dwarf, const char *descriptor) {
  dwarf_put_type(dwarf, arena_format(&dwarf->arena, BODY "%s", descriptor), false);
}

static uint32_t open_entry(DebugSection *out, DebugEntry entry, const char *name, uint32_t size) {
  uint32_t at = put_number(out, 1, entry);
  put_text(out, name);
  put_number(out, 4, size);
  return at;
}

static void write_superclass(Dwarf *dwarf, const char *descriptor) {
  put_number(&dwarf->parts[DEBUG_INFO], 1, DIE_SUPERCLASS);
  put_body(dwarf, descriptor);
  put_number(&dwarf->parts[DEBUG_INFO], 4, 0);
}

static void write_field(Dwarf *dwarf, const char *name, const char *descriptor, uint32_t offset) {
  DebugSection *out = &dwarf->parts[DEBUG_INFO];
  put_number(out, 1, DIE_FIELD);
  put_text(out, name);
  dwarf_put_type(dwarf, descriptor, true);
  put_number(out, 4, offset);
}

// Null for a class that the build had no use for.
static Class *loaded_class(Dwarf *dwarf, const char *descriptor) {
  const char *name = arena_copy(&dwarf->arena, descriptor + 1, strlen(descriptor) - 2);
  Class *class = NULL;
  for (BuiltinLoader loader = 0; loader < BUILTIN_LOADER_COUNT && !class; loader++)
    class = class_find_loaded(loader_builtin(loader), name);
  return class;
}

static uint32_t body_size(Dwarf *dwarf, const char *descriptor) {
  if (*descriptor == '[') return array_base_offset(kind_shift(descriptor[1]));
  const Class *class = loaded_class(dwarf, descriptor);
  return class && !class_is_interface(class) ? class->instance_size : sizeof(Object);
}

static uint32_t write_class(Dwarf *dwarf, const char *descriptor) {
  DebugSection *out = &dwarf->parts[DEBUG_INFO];
  uint32_t at = open_entry(out, DIE_CLASS, type_external_name(&dwarf->arena, descriptor), body_size(dwarf, descriptor));
  Class *class = loaded_class(dwarf, descriptor);
  if (class && class->super && class->super->super)
    write_superclass(dwarf, arena_format(&dwarf->arena, "L%s;", class->super->name));
  const ClassMembers *members = class ? class_members(class) : NULL;
  for (uint32_t i = 0; members && i < members->field_count; i++) {
    const Field *field = &members->fields[i];
    if (field->info && !(field->access & ACC_STATIC)) write_field(dwarf, field->name, field->descriptor, field->offset);
  }
  put_number(out, 1, DIE_END);
  return at;
}

static uint32_t open_compressed(Dwarf *dwarf, const char *descriptor) {
  DebugSection *out = &dwarf->parts[DEBUG_INFO];
  const char *name = arena_format(&dwarf->arena, "ref<%s>", type_external_name(&dwarf->arena, descriptor));
  uint32_t at = open_entry(out, DIE_COMPRESSED_CLASS, name, body_size(dwarf, descriptor));
  PUT_BYTES(out, 3, OBJECT_ADDRESS, LITERAL + REF_SHIFT, SHIFT_LEFT);
  return at;
}

// gdb works out the length from the address of the elements, before it decodes the address of the array.
static uint32_t write_array(Dwarf *dwarf, const char *descriptor, bool is_compressed) {
  DebugSection *out = &dwarf->parts[DEBUG_INFO];
  uint32_t base = body_size(dwarf, descriptor), elements = put_number(out, 1, DIE_ARRAY);
  dwarf_put_type(dwarf, descriptor + 1, true);
  PUT_BYTES(out, DIE_ARRAY_LENGTH, 9, OBJECT_ADDRESS, LITERAL + base, SUBTRACT, LITERAL + is_compressed * REF_SHIFT,
            SHIFT_LEFT, ADD_CONSTANT, ARRAY_LENGTH_OFFSET, LOAD_SIZED, sizeof(jint), DIE_END);
  uint32_t at = is_compressed ? open_compressed(dwarf, descriptor)
                              : open_entry(out, DIE_CLASS, type_external_name(&dwarf->arena, descriptor), base);
  write_field(dwarf, "length", "I", ARRAY_LENGTH_OFFSET);
  put_number(out, 1, DIE_FIELD);
  put_text(out, "data");
  put_number(out, 4, elements);
  put_number(out, 4, base);
  put_number(out, 1, DIE_END);
  return at;
}

static uint32_t write_compressed(Dwarf *dwarf, const char *descriptor) {
  if (*descriptor == '[') return write_array(dwarf, descriptor, true);
  uint32_t at = open_compressed(dwarf, descriptor);
  write_superclass(dwarf, descriptor);
  put_number(&dwarf->parts[DEBUG_INFO], 1, DIE_END);
  return at;
}

static uint32_t write_reference(Dwarf *dwarf, const TypeUse *use) {
  DebugSection *out = &dwarf->parts[DEBUG_INFO];
  uint32_t compressed = use->is_field ? write_compressed(dwarf, use->descriptor) : 0;
  uint32_t at = put_number(out, 1, DIE_POINTER);
  put_number(out, 4, use->is_field ? sizeof(Ref) : sizeof(void *));
  if (use->is_field)
    put_number(out, 4, compressed);
  else
    put_body(dwarf, use->descriptor);
  return at;
}

static uint32_t write_primitive(DebugSection *out, char kind) {
  uint32_t at = open_entry(out, DIE_PRIMITIVE, primitive_name(kind), 1U << kind_shift(kind));
  put_number(out, 1,
             kind == 'Z'                  ? BOOLEAN
             : kind == 'C'                ? UNICODE
             : kind == 'B'                ? SIGNED_CHARACTER
             : kind == 'F' || kind == 'D' ? FLOATING
                                          : SIGNED);
  return at;
}

static uint32_t write_type(Dwarf *dwarf, const TypeUse *use) {
  const char *descriptor = use->descriptor;
  if (*descriptor == *BODY)
    return descriptor[1] == '[' ? write_array(dwarf, descriptor + 1, false) : write_class(dwarf, descriptor + 1);
  return descriptor[1] ? write_reference(dwarf, use) : write_primitive(&dwarf->parts[DEBUG_INFO], *descriptor);
}

// Writing a type adds uses of others.
void dwarf_write_types(Dwarf *dwarf) {
  for (uint32_t i = 0; i < dwarf->type_uses.count; i++) {
    TypeUse use = dwarf->type_uses.items[i];
    const char *key = arena_format(&dwarf->arena, "%d%s", use.is_field, use.descriptor);
    uint32_t at = (uintptr_t)map_get(&dwarf->types, key);
    if (!at) map_put(&dwarf->types, key, (void *)(uintptr_t)(at = write_type(dwarf, &use)));
    memcpy(dwarf->parts[DEBUG_INFO].bytes.data + use.at, &at, sizeof at);
  }
  free(dwarf->type_uses.items);
}
