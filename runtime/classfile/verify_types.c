// The verifier's types and their order (JVMS 4.10.1.2). Classes are known by name, and the oracle is asked only when
// names cannot decide, since each question may load a class.
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/verification.h"

#define SIMPLE_TYPE(kind_name, text) [TYPE_##kind_name] = {.kind = TYPE_##kind_name, .name = (text)}
const struct TypeInfo simple_types[TYPE_KIND_COUNT] = {
    SIMPLE_TYPE(TOP, "top"),
    SIMPLE_TYPE(INT, "integer"),
    SIMPLE_TYPE(FLOAT, "float"),
    SIMPLE_TYPE(DOUBLE, "double"),
    SIMPLE_TYPE(LONG, "long"),
    SIMPLE_TYPE(NULL, "null"),
    SIMPLE_TYPE(UNINITIALIZED_THIS, "uninitializedThis"),
    SIMPLE_TYPE(SECOND_HALF, "half of a long or double"),
};

static Type intern(Verifier *verifier, const char *name, size_t length) {
  uint32_t hash = (uint32_t)length;
  for (size_t i = 0; i < length; i++) hash = (hash * 31) + (uint8_t)name[i];
  Type *bucket = &verifier->buckets[hash % TYPE_BUCKETS];
  for (Type type = *bucket; type; type = type->next_in_bucket)
    if (!strncmp(type->name, name, length) && !type->name[length]) return type;
  struct TypeInfo type = {
      .kind = TYPE_OBJECT, .name = arena_copy(verifier->arena, name, length), .next_in_bucket = *bucket};
  return *bucket = arena_copy(verifier->arena, &type, sizeof type);
}

Type named_type(Verifier *verifier, const char *name) { return intern(verifier, name, strlen(name)); }

Type class_constant_type(Verifier *verifier, uint16_t index) {
  return named_type(verifier, constant_text(verifier->file, index));
}

Type descriptor_type(Verifier *verifier, const char *descriptor) {
  switch (*descriptor) {
  case 'L': return intern(verifier, descriptor + 1, (size_t)(descriptor_skip(descriptor) - descriptor - 2));
  case '[': return intern(verifier, descriptor, (size_t)(descriptor_skip(descriptor) - descriptor));
  case 'J': return SIMPLE(LONG);
  case 'F': return SIMPLE(FLOAT);
  case 'D': return SIMPLE(DOUBLE);
  default: return SIMPLE(INT);
  }
}

// A subroutine may begin with `new`, so each bci has room for both kinds.
Type bci_type(Verifier *verifier, TypeKind kind, uint32_t bci) {
  if (!verifier->bci_types) verifier->bci_types = frame_memory(verifier, sizeof(Type) * 2 * verifier->code->length);
  bool is_address = kind == TYPE_RETURN_ADDRESS;
  Type *known = &verifier->bci_types[(2 * bci) + is_address];
  struct TypeInfo type = {.kind = kind, .bci = (uint16_t)bci, .name = is_address ? "return address" : "uninitialized"};
  if (!*known) *known = arena_copy(verifier->arena, &type, sizeof type);
  return *known;
}

Type array_type(Verifier *verifier, Type element) {
  return named_type(verifier, arena_format(verifier->arena, is_array_type(element) ? "[%s" : "[L%s;", element->name));
}

static Type element_type(Verifier *verifier, Type array) { return descriptor_type(verifier, array->name + 1); }

static bool is_interface_type(Verifier *verifier, Type type) {
  return verifier->oracle->is_interface(verifier->oracle, type->name);
}

static bool is_array_interface(Type type) {
  return !strcmp(type->name, "java/lang/Cloneable") || !strcmp(type->name, "java/io/Serializable");
}

bool is_subclass_type(Verifier *verifier, Type from, Type to) {
  return from == to || (!is_array_type(from) && verifier->oracle->is_subclass(verifier->oracle, from->name, to->name));
}

bool is_assignable_type(Verifier *verifier, Type from, Type to) {
  if (from == to || to->kind == TYPE_TOP) return true;
  if (to->kind != TYPE_OBJECT || from->kind != TYPE_OBJECT) return to->kind == TYPE_OBJECT && from->kind == TYPE_NULL;
  if (to == verifier->object_type || verifier->visit) return true;
  if (is_array_type(to))
    return is_reference_array_type(from) && is_reference_array_type(to) &&
           is_assignable_type(verifier, element_type(verifier, from), element_type(verifier, to));
  // Any class passes for any interface: invokeinterface checks at run time. HotSpot's inference also lets arrays of
  // primitives pass.
  bool counts_as_class = verifier->infers ? !is_reference_array_type(from) : !is_array_type(from);
  if (is_interface_type(verifier, to)) return counts_as_class || is_array_interface(to);
  return is_subclass_type(verifier, from, to);
}

static Type merge_classes(Verifier *verifier, Type a, Type b) {
  if (is_interface_type(verifier, a) || is_interface_type(verifier, b)) return verifier->object_type;
  while (a != verifier->object_type && !is_subclass_type(verifier, b, a))
    a = named_type(verifier, verifier->oracle->super_name(verifier->oracle, a->name));
  return a;
}

Type merge_types(Verifier *verifier, Type a, Type b) {
  if (a == b || (a->kind == TYPE_OBJECT && b->kind == TYPE_NULL)) return a;
  if (a->kind == TYPE_NULL && b->kind == TYPE_OBJECT) return b;
  if (a->kind != TYPE_OBJECT || b->kind != TYPE_OBJECT) return SIMPLE(TOP);
  if (is_reference_array_type(a) && is_reference_array_type(b))
    return array_type(verifier, merge_types(verifier, element_type(verifier, a), element_type(verifier, b)));
  if (is_array_type(a) || is_array_type(b) || a == verifier->object_type || b == verifier->object_type)
    return verifier->object_type;
  return merge_classes(verifier, a, b);
}
