// The natives of java.lang.Class that need no class file.
#include "stdlib/java/lang/class.h"

#include "runtime/class/known.h"
#include "runtime/class/loader.h"
#include "runtime/class/native.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/stack/throw.h"
#include "runtime/vm/options.h"

#include <string.h>

#define OWNER "java/lang/Class"

NATIVE_NOTHING(OWNER, "registerNatives");

static jboolean is_instance(Mirror *self, Object *object) { return object_is_instance(object, mirror_class(self)); }
NATIVE(OWNER, "isInstance", "(Ljava/lang/Object;)Z", is_instance, NATIVE_LEAF | NATIVE_PURE);

static jboolean is_assignable_from(Mirror *self, Mirror *other) {
  REQUIRE_NON_NULL(other);
  const Class *target = mirror_class(self);
  const Class *class = mirror_class(other);
  return class == target || (!class->primitive && !target->primitive && class_is_subtype(class, target));
}
NATIVE(OWNER, "isAssignableFrom", "(L" OWNER ";)Z", is_assignable_from, NATIVE_PURE);

static jboolean is_hidden(Mirror *self) { return (mirror_class(self)->flags & CLASS_HIDDEN) != 0; }
NATIVE(OWNER, "isHidden", "()Z", is_hidden, NATIVE_LEAF | NATIVE_PURE);

static Object *get_superclass(Mirror *self) {
  const Class *class = mirror_class(self);
  return class->super && !class_is_interface(class) ? class_mirror(class->super) : NULL;
}
NATIVE(OWNER, "getSuperclass", "()L" OWNER ";", get_superclass, NATIVE_LEAF | NATIVE_PURE);

static jint raw_access_flags(Mirror *self) {
  const Class *class = mirror_class(self);
  if (class->primitive) return ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT;
  return class_is_array(class) ? 0 : class->access;
}
NATIVE(OWNER, "getClassAccessFlagsRaw0", "()I", raw_access_flags, NATIVE_LEAF | NATIVE_PURE);

Object *class_name_string(Class *class) {
  Object *name = get_ref(class_mirror(class), FIELD(OWNER, "name"));
  if (name) return name;
  SCOPED_ARENA(arena);
  name = string_intern_utf8(class_external_name(&arena, class));
  set_ref(class_mirror(class), FIELD(OWNER, "name"), name);
  return name;
}

static Object *init_class_name(Mirror *self) { return class_name_string(mirror_class(self)); }
NATIVE(OWNER, "initClassName", "()Ljava/lang/String;", init_class_name, NATIVE_PURE);

RefArray *class_mirror_array(Class *const *classes, jint count) {
  RefArray *mirrors = heap_new_array(CLASS("[L" OWNER ";"), count);
  for (jint i = 0; i < count; i++) array_set(mirrors, i, class_mirror(classes[i]));
  return mirrors;
}

static RefArray *get_interfaces(Mirror *self) {
  const Class *class = mirror_class(self);
  if (!class_is_array(class)) return class_mirror_array(class->interfaces, class->interface_count);
  return class_mirror_array((Class *[]){CLASS("java/lang/Cloneable"), CLASS("java/io/Serializable")}, 2);
}
NATIVE(OWNER, "getInterfaces0", "()[L" OWNER ";", get_interfaces, NATIVE_PURE);

static Object *get_primitive_class(Object *name) {
  SCOPED_ARENA(arena);
  const char *text = string_to_utf8(&arena, name);
  for (const char *kind = "ZBCSIJFDV"; *kind; kind++)
    if (strcmp(class_primitive(*kind)->name, text) == 0) return class_mirror(class_primitive(*kind));
  throw_new("java/lang/ClassNotFoundException", "%s", text);
}
NATIVE(OWNER, "getPrimitiveClass", "(Ljava/lang/String;)L" OWNER ";", get_primitive_class, NATIVE_PURE);

Object *class_allocate_instance(Class *class) {
  if (UNLIKELY(class->primitive)) throw_new("java/lang/InstantiationException", NULL);
  if (UNLIKELY(class->access & (ACC_ABSTRACT | ACC_INTERFACE) || class_is_array(class) ||
               class->layout == LAYOUT_MIRROR)) {
    SCOPED_ARENA(arena);
    throw_new(class->layout == LAYOUT_MIRROR ? "java/lang/IllegalAccessException" : "java/lang/InstantiationException",
              "%s", class_external_name(&arena, class));
  }
  class_initialize(class);
  return heap_new(class);
}

// How closely an assertion option fits a class. Of the options that fit best, the last one decides.
enum { FITS_NOT, FITS_ANY, FITS_PACKAGE, FITS_CLASS = INT32_MAX };

static bool starts_with_dotted(const char *name, const char *dotted, size_t length) {
  for (size_t i = 0; i < length; i++)
    if (name[i] != (dotted[i] == '.' ? '/' : dotted[i])) return false;
  return true;
}

static size_t assertion_fit(const char *option, const Class *class) {
  const char *colon = strchr(option, ':');
  if (!colon) {
    bool for_system = strcmp(option + 2, "sa") == 0 || strstr(option, "system");
    return for_system == (loader_kind(class->loader) == LOADER_BOOT) ? FITS_ANY : FITS_NOT;
  }
  const char *target = colon + 1;
  size_t length = strlen(target);
  if (length < 3 || strcmp(target + length - 3, "...") != 0)
    return starts_with_dotted(class->name, target, length) && !class->name[length] ? FITS_CLASS : FITS_NOT;
  length -= 3;
  if (length == 0) return strchr(class->name, '/') ? FITS_NOT : FITS_PACKAGE;
  return starts_with_dotted(class->name, target, length + 1) ? FITS_PACKAGE + length : FITS_NOT;
}

static jboolean desired_assertion_status(Mirror *mirror) {
  const Class *class = mirror_class(mirror);
  if (class->primitive || class_is_array(class)) return false;
  bool enabled = false;
  size_t best = FITS_ANY;
  VECTOR_EACH (option, &vm_options.assertions) {
    size_t fit = assertion_fit(*option, class);
    if (fit < best) continue;
    best = fit;
    enabled = (*option)[1] == 'e';
  }
  return enabled;
}
NATIVE(OWNER, "desiredAssertionStatus0", "(L" OWNER ";)Z", desired_assertion_status, NATIVE_LEAF);
