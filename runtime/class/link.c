// Linking (JVMS 5.4): verification, the loader constraints of overriding, and the constant values of static fields.
#include "runtime/class/internal.h"
#include "runtime/class/names.h"
#include "runtime/class/native.h"
#include "runtime/class/resolve.h"
#include "runtime/classfile/verifier.h"

typedef struct {
  ClassOracle questions;
  Class *class;
} Oracle;

static Class *class_named(ClassOracle *oracle, const char *name) {
  Class *verified = ((Oracle *)oracle)->class;
  if (same_text(name, class_members(verified)->file->name)) return verified;
  return class_load(verified->loader, name);
}

static bool is_interface(ClassOracle *oracle, const char *name) {
  return class_is_interface(class_named(oracle, name));
}

static const char *super_name(ClassOracle *oracle, const char *name) {
  const Class *super = class_named(oracle, name)->super;
  return super ? super->name : NULL;
}

static bool is_subclass(ClassOracle *oracle, const char *name, const char *ancestor) {
  const Class *target = class_named(oracle, ancestor);
  return !class_is_interface(target) && class_is_subtype(class_named(oracle, name), target);
}

static bool is_protected_elsewhere(ClassOracle *oracle, const char *name, const char *member, const char *descriptor) {
  Class *verified = ((Oracle *)oracle)->class, *named = verified->super;
  while (named && !same_text(named->name, name)) named = named->super;
  if (!named) return false;
  if (descriptor[0] == '(') {
    const Method *method = lookup_method(named, member, descriptor);
    return method && method->access & ACC_PROTECTED && !class_same_package(verified, method->owner);
  }
  const Field *field = lookup_field(named, member, descriptor);
  return field && field->access & ACC_PROTECTED && !class_same_package(verified, field->owner);
}

static void verify(Class *class) {
  SCOPED_ARENA(arena);
  Oracle oracle = {.questions = {is_interface, super_name, is_subclass, is_protected_elsewhere}, .class = class};
  ClassError error;
  if (!verify_class(&arena, class_members(class)->file, &oracle.questions, &error))
    throw_new(error.type, "%s", error.message);
}

static void constrain_override(const Class *class, const Method *selected, const Method *inherited) {
  if (selected->owner->loader == inherited->owner->loader) return;
  SCOPED_ARENA(arena);
  const char *type =
      constraints_impose(&arena, selected->owner->loader, inherited->owner->loader, selected->descriptor);
  if (!type) return;
  throw_new("java/lang/LinkageError",
            "loader constraint violation for class %s: when selecting overriding method '%s' the class loader %s of "
            "the selected method's type %s and the class loader %s for its super type %s have different Class objects "
            "for the type %s used in the signature",
            class_external_name(&arena, class), method_describe(&arena, selected),
            loader_describe(&arena, selected->owner->loader), class_external_name(&arena, selected->owner),
            loader_describe(&arena, inherited->owner->loader), class_external_name(&arena, inherited->owner),
            dotted_name(&arena, type));
}

static void constrain_overrides(Class *class) {
  const Metadata *metadata = class_metadata(class);
  const ClassMembers *super = class_members(class->super);
  for (uint32_t slot = 0; slot < super->slot_count; slot++)
    constrain_override(class, metadata->members.vtable[slot], super->vtable[slot]);
  for (uint32_t i = 0; i < metadata->implementation_count; i++) {
    const ClassMembers *interface = class_members(metadata->implementations[i].interface);
    for (uint32_t slot = 0; slot < interface->slot_count; slot++)
      constrain_override(class, method_select(class, interface->vtable[slot]), interface->vtable[slot]);
  }
}

static void load_replacements(const Class *class) {
  for (const NativeBinding *binding = NULL; (binding = native_next_of_class(class->name, binding));)
    if (binding->replacement_class) class_load(loader_builtin(LOADER_BOOT), binding->replacement_class);
}

static uint16_t constant_value_of(const Field *field) {
  return field->access & ACC_STATIC ? field->info->constant_value : 0;
}

static void store_constant(Class *class, const Field *field, uint16_t index) {
  Object *mirror = class_mirror(class);
  Value number = class_members(class)->file->constants[index].number;
  switch (field->kind) {
  case 'L': set_ref(mirror, field->offset, resolve_string(class, index)); break;
  case 'J':
  case 'D': FIELD_AT(jlong, mirror, field->offset) = number.j; break;
  case 'S':
  case 'C': FIELD_AT(jshort, mirror, field->offset) = (jshort)number.i; break;
  case 'B': FIELD_AT(jbyte, mirror, field->offset) = (jbyte)number.i; break;
  case 'Z': FIELD_AT(jboolean, mirror, field->offset) = number.i & 1; break;
  default: FIELD_AT(jint, mirror, field->offset) = number.i;
  }
}

// Several threads may get here. Only the first stores, since an initialiser may change these fields afterwards.
static void prepare(Class *class) {
  const ClassMembers *members = class_members(class);
  for (uint32_t i = 0; i < members->field_count; i++)
    if (members->fields[i].kind == 'L' && constant_value_of(&members->fields[i]))
      resolve_string(class, constant_value_of(&members->fields[i]));
  HOLD_METADATA_LOCK();
  if (__atomic_load_n(&class->state, __ATOMIC_RELAXED) != CLASS_LOADED) return;
  for (uint32_t i = 0; i < members->field_count; i++)
    if (constant_value_of(&members->fields[i]))
      store_constant(class, &members->fields[i], constant_value_of(&members->fields[i]));
  __atomic_store_n(&class->state, CLASS_LINKED, __ATOMIC_RELEASE);
}

void class_link(Class *class) {
  if (__atomic_load_n(&class->state, __ATOMIC_ACQUIRE) != CLASS_LOADED) return;
  Object *mirror = class_mirror(class);
  ROOT(mirror);
  if (class->super) class_link(class->super);
  for (uint32_t i = 0; i < class->interface_count; i++) class_link(class->interfaces[i]);
  if (!(class->flags & CLASS_TRUSTED)) verify(class);
  if (!loader_is_builtin(class->loader) && !class_is_interface(class)) constrain_overrides(class);
  if (class->flags & CLASS_HAS_BINDINGS) load_replacements(class);
  prepare(class);
}
