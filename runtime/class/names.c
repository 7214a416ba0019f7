#include "runtime/class/names.h"

#include "runtime/class/internal.h"
#include "runtime/class/module.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"

const char *primitive_name(char kind) {
  switch (kind) {
  case 'Z': return "boolean";
  case 'B': return "byte";
  case 'C': return "char";
  case 'S': return "short";
  case 'I': return "int";
  case 'J': return "long";
  case 'F': return "float";
  case 'D': return "double";
  case 'V': return "void";
  default: return NULL;
  }
}

static char *replace_all(char *text, char from, char to) {
  for (char *at = text; (at = strchr(at, from));) *at = to;
  return text;
}

char *dotted_name(Arena *arena, const char *name) { return replace_all(arena_text(arena, name), '/', '.'); }
char *slashed_name(Arena *arena, const char *name) { return replace_all(arena_text(arena, name), '.', '/'); }

const char *class_external_name(Arena *arena, const Class *class) {
  char *name = dotted_name(arena, class->name);
  char *suffix = class_base_element(class)->flags & CLASS_HIDDEN ? strrchr(name, '+') : NULL;
  if (suffix) *suffix = '/';
  return name;
}

const char *type_external_name(Arena *arena, const char *type) {
  size_t dimensions = strspn(type, "[");
  type += dimensions;
  const char *name = primitive_name(*type);
  if (!name) name = replace_all(arena_copy(arena, type + 1, strcspn(type, ";") - 1), '/', '.');
  while (dimensions--) name = arena_format(arena, "%s[]", name);
  return name;
}

const char *class_array_name(Arena *arena, const Class *element) {
  if (element->primitive) return arena_format(arena, "[%c", element->primitive);
  return arena_format(arena, class_is_array(element) ? "[%s" : "[L%s;", element->name);
}

const char *class_package_name(Arena *arena, const Class *class) {
  const char *name = class_base_element(class)->name;
  return replace_all(arena_copy(arena, name, package_length(name)), '/', '.');
}

const char *class_kind_name(const Class *class) {
  if (class_is_interface(class)) return "interface";
  return class->access & ACC_ABSTRACT && !class_is_array(class) ? "abstract class" : "class";
}

const char *signature_describe(Arena *arena, const Class *owner, const char *name, const char *descriptor) {
  const char *parameters = "";
  EACH_PARAMETER (type, descriptor)
    parameters = arena_format(arena, "%s%s%s", parameters, *parameters ? ", " : "", type_external_name(arena, type));
  return arena_format(arena, "%s %s%s%s(%s)", type_external_name(arena, descriptor_result(descriptor)),
                      owner ? class_external_name(arena, owner) : "", owner ? "." : "", name, parameters);
}

const char *loader_describe(Arena *arena, const Loader *loader) {
  const Object *object = loader_object(loader);
  if (!object) return "'bootstrap'";
  const Object *text = get_ref(object, FIELD("java/lang/ClassLoader", "nameAndId"));
  return text ? string_to_utf8(arena, text) : class_external_name(arena, object_class(object));
}

const char *module_describe(Arena *arena, Object *module) {
  if (module_name(module)) return arena_format(arena, "module %s", string_to_utf8(arena, module_name(module)));
  return arena_format(arena, "unnamed module @0x%x", (unsigned)object_identity_hash(module));
}

const char *class_describe_place(Arena *arena, const Class *class) {
  Object *module = class_module(class);
  const char *place = "module java.base";
  if (module) place = module_name(module) ? module_describe(arena, module) : "unnamed module";
  return arena_format(arena, "%s of loader %s", place, loader_describe(arena, class->loader));
}

const char *class_describe_pair(Arena *arena, const Class *a, const Class *b) {
  const char *first = class_external_name(arena, a), *second = class_external_name(arena, b);
  if (class_module(a) == class_module(b))
    return arena_format(arena, "%s and %s are in %s", first, second, class_describe_place(arena, a));
  return arena_format(arena, "%s is in %s; %s is in %s", first, class_describe_place(arena, a), second,
                      class_describe_place(arena, b));
}

const char *exception_describe(Arena *arena, const Object *exception) {
  const Object *message = get_ref(exception, FIELD("java/lang/Throwable", "detailMessage"));
  return arena_format(arena, "%s%s%s", class_external_name(arena, object_class(exception)), message ? ": " : "",
                      message ? string_to_utf8(arena, message) : "");
}
