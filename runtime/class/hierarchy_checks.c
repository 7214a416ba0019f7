// Whether a new class may extend and implement what it names (JVMS 5.3.5), and override what it declares.
#include "runtime/class/internal.h"
#include "runtime/class/module.h"
#include "runtime/class/names.h"
#include "runtime/heap/strings.h"

#define INCOMPATIBLE "java/lang/IncompatibleClassChangeError"

static const char *module_and_loader(Arena *arena, const Class *class) {
  const Object *name = module_name(class_module(class));
  return arena_format(arena, "module '%s' with loader %s", name ? string_to_utf8(arena, name) : "unnamed module",
                      loader_describe(arena, class->loader));
}

// Null if `super` is not sealed, or permits the class.
static const char *sealing_refusal(Arena *arena, const Class *class, Class *super) {
  const ClassFile *file = class_members(super)->file;
  Bytes permitted = classfile_attribute(file, file->attributes, "PermittedSubclasses");
  if (!permitted.data) return NULL;
  const char *name = class_external_name(arena, class), *super_name = class_external_name(arena, super);
  if (class_module(class) != class_module(super))
    return arena_format(arena, "Failed same module check: subclass %s is in %s, and sealed class %s is in %s", name,
                        module_and_loader(arena, class), super_name, module_and_loader(arena, super));
  if (!(class->access & ACC_PUBLIC) && !class_same_package(class, super))
    return arena_format(arena,
                        "Failed same package check: non-public subclass %s is in package '%s', and sealed class %s is "
                        "in package '%s'",
                        name, class_package_name(arena, class), super_name, class_package_name(arena, super));
  if (class_list_contains(file, permitted, class->name)) return NULL;
  return arena_format(arena, "Failed listed permitted subclass check: class %s is not a permitted subclass of %s", name,
                      super_name);
}

static void check_supertype(Arena *arena, const Class *class, Class *super) {
  const char *refusal = sealing_refusal(arena, class, super);
  if (refusal) throw_new(INCOMPATIBLE, "%s", refusal);
  refusal = class_access_refusal(arena, class, super);
  if (!refusal) return;
  const char *relation = class_is_interface(super) ? "superinterface" : "superclass";
  if (*refusal) throw_new("java/lang/IllegalAccessError", "%s access check failed: %s", relation, refusal);
  throw_new("java/lang/IllegalAccessError", "class %s cannot access its %s%s %s (%s)",
            class_external_name(arena, class),
            !class_is_interface(super) && super->access & ACC_ABSTRACT ? "abstract " : "", relation,
            class_external_name(arena, super), class_describe_pair(arena, class, super));
}

static void check_overrides_no_final(Arena *arena, Class *class, const MemberInfo *info) {
  Method method = {.owner = class, .name = info->name, .descriptor = info->descriptor, .access = info->access};
  if (!method_is_virtual(&method)) return;
  method.hash = signature_hash(method.name, method.descriptor);
  for (Class *super = class->super; super; super = super->super) {
    const Method *inherited = members_find_method(class_members(super), &method);
    if (inherited && inherited->access & ACC_FINAL && method_is_virtual(inherited) &&
        method_overrides(&method, inherited))
      throw_new(INCOMPATIBLE, "class %s overrides final method %s.%s%s", class_external_name(arena, class),
                class_external_name(arena, super), method.name, method.descriptor);
  }
}

void check_supertypes(Class *class) {
  SCOPED_ARENA(arena);
  const char *name = class_external_name(&arena, class);
  for (uint32_t i = 0; i < class->interface_count; i++)
    if (!class_is_interface(class->interfaces[i]))
      throw_new(INCOMPATIBLE, "class %s can not implement %s, because it is not an interface (%s is in %s)", name,
                class_external_name(&arena, class->interfaces[i]), class_external_name(&arena, class->interfaces[i]),
                class_describe_place(&arena, class->interfaces[i]));
  Class *super = class->super;
  if (!super) throw_new("java/lang/ClassFormatError", "Invalid superclass index 0 in class file %s", class->name);
  if (class_is_interface(super))
    throw_new(INCOMPATIBLE, "class %s has interface %s as super class", name, class_external_name(&arena, super));
  if (super->access & ACC_FINAL)
    throw_new(INCOMPATIBLE, "class %s cannot inherit from final class %s", name, class_external_name(&arena, super));
  check_supertype(&arena, class, super);
  for (uint32_t i = 0; i < class->interface_count; i++) check_supertype(&arena, class, class->interfaces[i]);
  const ClassFile *file = class->members->file;
  for (uint32_t i = 0; i < file->method_count; i++) check_overrides_no_final(&arena, class, &file->methods[i]);
}
