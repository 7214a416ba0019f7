// Assigns vtable slots, and selects the method for each (JVMS 5.4.5, 5.4.6).
// - A slot keeps its name and descriptor in all subclasses.
// - Every method of every superinterface has a slot. Where a call through it must fail, it holds a stand-in.
#include "runtime/class/internal.h"

#include <stdlib.h>

typedef struct {
  Metadata *metadata;
  Class *class;
  VECTOR(Method *) slots;
  bool hides_public_method; // Then the superclass's choice of slots for interfaces is not to be trusted.
} Builder;

bool method_overrides(const Method *method, const Method *inherited) {
  return inherited->access & (ACC_PUBLIC | ACC_PROTECTED) || class_same_package(method->owner, inherited->owner);
}

static void add_implementation(Metadata *metadata, Class *interface) {
  for (uint32_t i = 0; i < metadata->implementation_count; i++)
    if (metadata->implementations[i].interface == interface) return;
  metadata->implementations[metadata->implementation_count++].interface = interface;
}

// Returns how many come from the superclass.
static uint32_t list_superinterfaces(Metadata *metadata, const Class *class) {
  const Metadata *super = class->super ? class_metadata(class->super) : NULL;
  uint32_t inherited = super ? super->implementation_count : 0, bound = inherited;
  for (uint32_t i = 0; i < class->interface_count; i++)
    bound += 1 + class_metadata(class->interfaces[i])->implementation_count;
  metadata->implementations = ARENA_NEW(&metadata->arena, Implementation, bound);
  for (uint32_t i = 0; i < inherited; i++) metadata->implementations[i].interface = super->implementations[i].interface;
  metadata->implementation_count = inherited;
  for (uint32_t i = 0; i < class->interface_count; i++) {
    const Metadata *direct = class_metadata(class->interfaces[i]);
    add_implementation(metadata, class->interfaces[i]);
    for (uint32_t k = 0; k < direct->implementation_count; k++)
      add_implementation(metadata, direct->implementations[k].interface);
  }
  return inherited;
}

static Method *declared_virtual(const ClassMembers *members, const Method *like) {
  Method *method = members_find_method(members, like);
  return method && method_is_virtual(method) ? method : NULL;
}

static bool is_redeclared_below(const Metadata *metadata, const Method *method) {
  for (uint32_t i = 0; i < metadata->implementation_count; i++) {
    Class *other = metadata->implementations[i].interface;
    if (other != method->owner && class_interface_slots(other, method->owner) &&
        declared_virtual(class_members(other), method))
      return true;
  }
  return false;
}

Method *most_specific_method(const Metadata *metadata, const Method *like, Method **rival) {
  Method *best = *rival = NULL;
  for (uint32_t i = 0; i < metadata->implementation_count; i++) {
    Method *method = declared_virtual(class_members(metadata->implementations[i].interface), like);
    if (!method || is_redeclared_below(metadata, method)) continue;
    if (!best || (best->access & ACC_ABSTRACT && !(method->access & ACC_ABSTRACT)))
      best = method;
    else if (!(method->access & ACC_ABSTRACT))
      *rival = method;
  }
  return best;
}

static int32_t append_slot(Builder *builder, Method *method) {
  VECTOR_PUSH(&builder->slots, method);
  return (int32_t)builder->slots.count - 1;
}

// Overriding is transitive, so any method that the slot has held in a superclass will do.
static bool overrides_slot(const Method *method, uint32_t slot) {
  for (Class *super = method->owner->super; super && slot < super->vtable_length; super = super->super)
    if (method_overrides(method, class_members(super)->vtable[slot])) return true;
  return false;
}

// Calls of a method may go through an inherited slot if whatever overrides that slot overrides the method too.
static bool can_share_slot(const Method *method, const Method *inherited, uint32_t slot) {
  if (method->access & (ACC_PUBLIC | ACC_PROTECTED)) return true;
  return !(inherited->access & (ACC_PUBLIC | ACC_PROTECTED)) && inherited->slot == (int32_t)slot &&
         class_same_package(method->owner, inherited->owner);
}

static void place_declared_method(Builder *builder, Method *method, uint32_t inherited_count) {
  for (uint32_t slot = 0; slot < inherited_count; slot++) {
    Method *inherited = builder->slots.items[slot];
    if (!same_signature(method, inherited) || !overrides_slot(method, slot)) continue;
    builder->slots.items[slot] = method;
    if (inherited->access & ~method->access & ACC_PUBLIC) builder->hides_public_method = true;
    if (method->slot == NO_SLOT && can_share_slot(method, inherited, slot)) method->slot = (int32_t)slot;
  }
  if (method->slot == NO_SLOT && !((method->access | builder->class->access) & ACC_FINAL))
    method->slot = append_slot(builder, method);
}

static Method *stand_in(Builder *builder, const Method *method, uint16_t failure) {
  Method *copy = ARENA_NEW(&builder->metadata->arena, Method, 1);
  *copy = *method;
  copy->code = NULL;
  copy->binding = NULL;
  copy->interpreter_data = NULL;
  copy->machine_code = 0;
  copy->access = ACC_PUBLIC | ACC_ABSTRACT;
  copy->flags = failure;
  return copy;
}

static Method *select_for_interface(Builder *builder, const Method *wanted) {
  Method *method = declared_virtual(&builder->metadata->members, wanted);
  for (Class *super = builder->class->super; super && !method; super = super->super)
    method = declared_virtual(class_members(super), wanted);
  if (method) return method->access & ACC_PUBLIC ? method : stand_in(builder, method, METHOD_INACCESSIBLE);
  Method *rival;
  method = most_specific_method(builder->metadata, wanted, &rival);
  return rival ? stand_in(builder, method, METHOD_CONFLICT) : method;
}

// Whether it is in a vtable only for the sake of interfaces.
static bool is_borrowed(const Method *method) {
  return method->flags & METHOD_INACCESSIBLE || class_is_interface(method->owner);
}

static int32_t slot_for_interface_method(Builder *builder, const Method *wanted) {
  Method *selected = select_for_interface(builder, wanted);
  if (!is_borrowed(selected) && selected->slot != NO_SLOT) return selected->slot;
  for (uint32_t slot = 0; slot < builder->slots.count; slot++) {
    Method *held = builder->slots.items[slot];
    if (held != selected && !(same_signature(held, selected) && is_borrowed(held))) continue;
    builder->slots.items[slot] = selected;
    return (int32_t)slot;
  }
  int32_t slot = append_slot(builder, selected);
  if (selected->owner == builder->class && !is_borrowed(selected)) selected->slot = slot;
  return slot;
}

static void implement(Builder *builder, Implementation *implementation) {
  const ClassMembers *interface = class_members(implementation->interface);
  implementation->slots = ARENA_NEW(&builder->metadata->arena, uint16_t, interface->slot_count);
  for (uint32_t i = 0; i < interface->slot_count; i++)
    implementation->slots[i] = (uint16_t)slot_for_interface_method(builder, interface->vtable[i]);
}

static void build_for_class(Builder *builder, uint32_t inherited_interfaces) {
  Metadata *metadata = builder->metadata;
  if (builder->class->super) {
    const ClassMembers *super = class_members(builder->class->super);
    for (uint32_t slot = 0; slot < super->slot_count; slot++) append_slot(builder, super->vtable[slot]);
  }
  uint32_t inherited_count = builder->slots.count;
  for (uint32_t i = 0; i < metadata->members.method_count; i++)
    if (method_is_virtual(&metadata->members.methods[i]))
      place_declared_method(builder, &metadata->members.methods[i], inherited_count);
  // A new interface can change the default method for an old one only by declaring it too, and then they share a slot.
  for (uint32_t i = builder->hides_public_method ? 0 : inherited_interfaces; i < metadata->implementation_count; i++)
    implement(builder, &metadata->implementations[i]);
}

void vtable_derive(Metadata *metadata, Class *class) {
  ClassMembers *members = &metadata->members;
  Builder builder = {.metadata = metadata, .class = class};
  uint32_t inherited_interfaces = list_superinterfaces(metadata, class);
  if (class_is_interface(class)) {
    for (uint32_t i = 0; i < members->method_count; i++)
      if (method_is_virtual(&members->methods[i]))
        members->methods[i].slot = append_slot(&builder, &members->methods[i]);
  } else {
    build_for_class(&builder, inherited_interfaces);
  }
  members->slot_count = builder.slots.count;
  members->vtable = arena_copy(&metadata->arena, builder.slots.items, builder.slots.count * sizeof(Method *));
  free(builder.slots.items);
}
