// Questions about loaded classes: subtypes, packages, members and method selection.
#include "runtime/class/internal.h"
#include "runtime/class/resolve.h"

bool class_is_subtype(const Class *class, const Class *target) {
  while (class != target && class->layout == LAYOUT_REF_ARRAY && target->layout == LAYOUT_REF_ARRAY) {
    class = class_element(class);
    target = class_element(target);
  }
  if (class == target) return true;
  if (class_is_interface(target)) return class_interface_slots(class, target) != NULL;
  if (target->depth < DISPLAY_SIZE) return class->display[target->depth] == low_address(target);
  return class->depth > target->depth && class->deep_display[target->depth] == low_address(target);
}

Class *class_base_element(const Class *class) {
  while (class_is_array(class)) class = class_element(class);
  return (Class *)class;
}

size_t package_length(const char *class_name) {
  const char *slash = strrchr(class_name, '/');
  return slash ? (size_t)(slash - class_name) : 0;
}

bool class_same_package(const Class *a, const Class *b) {
  if (a->loader != b->loader) return false;
  const char *first = class_base_element(a)->name, *second = class_base_element(b)->name;
  size_t length = package_length(first);
  return length == package_length(second) && memcmp(first, second, length) == 0;
}

Field *class_declared_field(Class *class, const char *name, const char *descriptor) {
  ClassMembers *members = class_members(class);
  for (uint32_t i = 0; i < members->field_count; i++) {
    Field *field = &members->fields[i];
    if (field->name[0] == name[0] && same_text(field->name, name) &&
        (!descriptor || same_text(field->descriptor, descriptor)))
      return field;
  }
  return NULL;
}

Method *members_find_method(const ClassMembers *members, const Method *like) {
  for (uint32_t i = 0; i < members->method_count; i++)
    if (same_signature(&members->methods[i], like)) return &members->methods[i];
  return NULL;
}

static Method method_key(const char *name, const char *descriptor) {
  return (Method){.name = name, .descriptor = descriptor, .hash = signature_hash(name, descriptor)};
}

Method *class_declared_method(Class *class, const char *name, const char *descriptor) {
  ClassMembers *members = class_members(class);
  if (descriptor) {
    Method key = method_key(name, descriptor);
    return members_find_method(members, &key);
  }
  for (uint32_t i = 0; i < members->method_count; i++)
    if (same_text(members->methods[i].name, name)) return &members->methods[i];
  return NULL;
}

Field *lookup_field(Class *class, const char *name, const char *descriptor) {
  for (; class; class = class->super) {
    Field *field = class_declared_field(class, name, descriptor);
    if (field && field->info) return field;
    for (uint32_t i = 0; i < class->interface_count; i++) {
      field = lookup_field(class->interfaces[i], name, descriptor);
      if (field) return field;
    }
  }
  return NULL;
}

static Method *find_polymorphic(Class *class, const char *name) {
  if (!class_declares_polymorphic_methods(class)) return NULL;
  Method *method = class_declared_method(class, name, NULL);
  return method && method->flags & METHOD_POLYMORPHIC ? method : NULL;
}

Method *lookup_method(Class *class, const char *name, const char *descriptor) {
  Method key = method_key(name, descriptor);
  if (name[0] == '<') return members_find_method(class_members(class), &key);
  for (Class *owner = class; owner; owner = owner->super) {
    Method *method = members_find_method(class_members(owner), &key);
    if (!method) method = find_polymorphic(owner, name);
    if (!method) continue;
    // An interface has only the public instance methods of Object.
    if (owner == class || !class_is_interface(class) || (method->access & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC)
      return method;
  }
  Method *rival;
  return most_specific_method(class_metadata(class), &key, &rival);
}

Method *method_select(Class *receiver, Method *resolved) {
  if (!class_is_interface(resolved->owner))
    return resolved->slot == NO_SLOT ? resolved : class_members(receiver)->vtable[resolved->slot];
  const uint16_t *slots = class_interface_slots(receiver, resolved->owner);
  if (!slots) return NULL;
  return resolved->slot == NO_SLOT ? resolved : class_members(receiver)->vtable[slots[resolved->slot]];
}
