// The natives of java.lang.Class that relate a class to others: inner, enclosing, nested and permitted classes.
#include "runtime/class/known.h"
#include "runtime/class/native.h"
#include "runtime/class/resolve.h"
#include "runtime/heap/heap.h"
#include "runtime/stack/throw.h"
#include "stdlib/java/lang/class.h"
#include "stdlib/java/lang/reflect/attributes.h"

#include <string.h>

#define OWNER "java/lang/Class"

// A row of the InnerClasses attribute, as constant indexes. `outer` and `name` may be 0.
typedef struct {
  uint16_t inner, outer, name;
} InnerClass;

enum { INNER_CLASS_SIZE = 8 };

static InnerClass inner_class_at(Bytes table, unsigned index) {
  const uint8_t *row = table.data + 2 + (size_t)index * INNER_CLASS_SIZE;
  return (InnerClass){read_u16(row), read_u16(row + 2), read_u16(row + 4)};
}

// Whether a class constant of `from` has the name of `class`.
static bool constant_names(Class *from, uint16_t index, const Class *class) {
  return index && strcmp(constant_text(class_members(from)->file, index), class->name) == 0;
}

// The row of `from` that describes `class`, or a row of zeroes.
static InnerClass find_inner_class(Class *from, const Class *class) {
  Bytes table = class_attribute(from, "InnerClasses");
  for (unsigned i = 0; i < table_length(table); i++) {
    InnerClass row = inner_class_at(table, i);
    if (constant_names(from, row.inner, class)) return row;
  }
  return (InnerClass){0};
}

static void require_inner_class(Class *outer, Class *inner) {
  InnerClass row = find_inner_class(outer, inner);
  if (row.inner && resolve_class(outer, row.inner) == inner) return;
  SCOPED_ARENA(arena);
  throw_new("java/lang/IncompatibleClassChangeError", "%s and %s disagree on InnerClasses attribute",
            class_external_name(&arena, outer), class_external_name(&arena, inner));
}

static Object *get_declaring_class(Mirror *self) {
  Class *class = mirror_class(self);
  uint16_t index = find_inner_class(class, class).outer;
  if (!index) return NULL;
  Class *outer = resolve_class(class, index);
  require_inner_class(outer, class);
  return class_mirror(outer);
}
NATIVE(OWNER, "getDeclaringClass0", "()L" OWNER ";", get_declaring_class, NATIVE_PURE);

static Object *get_simple_binary_name(Mirror *self) {
  Class *class = mirror_class(self);
  return constant_string(class, find_inner_class(class, class).name);
}
NATIVE(OWNER, "getSimpleBinaryName0", "()Ljava/lang/String;", get_simple_binary_name, NATIVE_PURE);

static RefArray *get_declared_classes(Mirror *self) {
  Class *class = mirror_class(self);
  Bytes table = class_attribute(class, "InnerClasses");
  SCOPED_ARENA(arena);
  Class **members = ARENA_NEW(&arena, Class *, table_length(table));
  jint count = 0;
  for (unsigned i = 0; i < table_length(table); i++) {
    InnerClass row = inner_class_at(table, i);
    if (!row.inner || !constant_names(class, row.outer, class)) continue;
    members[count++] = resolve_class(class, row.inner);
  }
  return class_mirror_array(members, count);
}
NATIVE(OWNER, "getDeclaredClasses0", "()[L" OWNER ";", get_declared_classes, NATIVE_PURE);

// The enclosing class, then the method's name and descriptor, which are null in an initialiser.
static RefArray *get_enclosing_method(Mirror *self) {
  Class *class = mirror_class(self);
  Bytes attribute = class_attribute(class, "EnclosingMethod");
  if (!attribute.data) return NULL;
  Class *enclosing = resolve_class(class, read_u16(attribute.data));
  RefArray *result = heap_new_array(CLASS("[Ljava/lang/Object;"), 3);
  array_set(result, 0, class_mirror(enclosing));
  uint16_t method = read_u16(attribute.data + 2);
  if (!method) return result;
  ROOT(result);
  const Constant *name_and_type = &class_members(class)->file->constants[method];
  Object *text = constant_string(class, name_and_type->first);
  array_set(result, 1, text);
  text = constant_string(class, name_and_type->second);
  array_set(result, 2, text);
  return result;
}
NATIVE(OWNER, "getEnclosingMethod0", "()[Ljava/lang/Object;", get_enclosing_method, NATIVE_PURE);

typedef struct {
  Class *from;
  uint16_t index;
  Class *resolved;
} Resolution;

static void run_resolution(void *context) {
  Resolution *resolution = context;
  resolution->resolved = resolve_class(resolution->from, resolution->index);
}

// Entry `index` of a table of class constants, or null if it is an array class or does not resolve.
static Class *listed_class(Class *from, Bytes table, unsigned index) {
  Resolution resolution = {from, table_entry(table, index), NULL};
  Object *thrown = try_call(run_resolution, &resolution);
  if (object_is_instance(thrown, CLASS("java/lang/VirtualMachineError"))) throw_object(thrown);
  return thrown || class_is_array(resolution.resolved) ? NULL : resolution.resolved;
}

static Object *get_nest_host(Mirror *self) { return class_mirror(class_nest_host(mirror_class(self))); }
NATIVE(OWNER, "getNestHost0", "()L" OWNER ";", get_nest_host, NATIVE_PURE);

static RefArray *get_nest_members(Mirror *self) {
  Class *host = class_nest_host(mirror_class(self));
  Bytes table = host->flags & CLASS_HIDDEN ? (Bytes){0} : class_attribute(host, "NestMembers");
  SCOPED_ARENA(arena);
  Class **members = ARENA_NEW(&arena, Class *, 1 + table_length(table));
  jint count = 0;
  members[count++] = host;
  for (unsigned i = 0; i < table_length(table); i++) {
    Class *member = listed_class(host, table, i);
    if (member && class_nest_host(member) == host) members[count++] = member;
  }
  return class_mirror_array(members, count);
}
NATIVE(OWNER, "getNestMembers0", "()[L" OWNER ";", get_nest_members, NATIVE_PURE);

static RefArray *get_permitted_subclasses(Mirror *self) {
  enum { FIRST_SEALED_VERSION = 61 };
  Class *class = mirror_class(self);
  Bytes table = class_attribute(class, "PermittedSubclasses");
  if (!table.data || class_members(class)->file->major_version < FIRST_SEALED_VERSION) return NULL;
  SCOPED_ARENA(arena);
  Class **permitted = ARENA_NEW(&arena, Class *, table_length(table));
  jint count = 0;
  for (unsigned i = 0; i < table_length(table); i++) {
    Class *subclass = listed_class(class, table, i);
    if (subclass) permitted[count++] = subclass;
  }
  return class_mirror_array(permitted, count);
}
NATIVE(OWNER, "getPermittedSubclasses0", "()[L" OWNER ";", get_permitted_subclasses, NATIVE_PURE);
